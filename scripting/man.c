#include "scripting/man.h"

#include "sessions/fields.h"

/* Writes the macros, and then a line of text in which nothing is markup. */
static void write_line(GString *page, const char *macros, const char *text)
{
    if (!*text)
        return;
    g_string_append_printf(page, "%s\\&", macros);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '-')
            g_string_append(page, "\\-");
        else if (character > '~' || strchr("\\\"'`^~", *at))
            g_string_append_printf(page, character > '~' ? "\\[u%04X]" : "\\N'%d'", character);
        else
            g_string_append_c(page, *at);
    }
    g_string_append_c(page, '\n');
}

static void write_entry(GString *page, const char *name, const char *text)
{
    write_line(page, ".TP\n.B\n", name);
    write_line(page, "", text);
}

GString *man_begin(const char *synopsis, const char *description)
{
    GString *page = g_string_new(".TH DYMEM 1 \"\" \"dymem " DYMEM_VERSION "\"\n.nh\n.ad l\n"
                                 ".SH NAME\ndymem \\- a terminal workbench for sentiment models\n");
    write_line(page, ".SH SYNOPSIS\n", synopsis);
    write_line(page, ".SH DESCRIPTION\n", description);
    return page;
}

void man_write_section(GString *page, const char *heading, json_t *help)
{
    g_autofree char *capitals = g_ascii_strup(heading ?: "", -1);
    write_line(page, ".SH ", capitals);
    write_line(page, ".SS ", text_at(help, "usage"));
    write_line(page, "", text_at(help, "text"));
    write_line(page, ".IP\n", text_at(help, "example"));
    /* The list of commands is left out, as each of them follows in full. */
    for (const char *const *list = (const char *[]){"options", "settings", "keys", NULL}; *list;
         list++) {
        json_t *entry;
        size_t i;
        json_array_foreach (json_object_get(help, *list), i, entry) {
            g_autofree char *name =
                g_strconcat(text_at(entry, "name"), g_str_equal(*list, "keys") ? NULL : "=",
                            text_at(entry, "default"), NULL);
            write_entry(page, name, text_at(entry, "help"));
        }
    }
}

void man_end(GString *page)
{
    g_string_append(page, ".SH FILES\n");
    write_entry(page, "~/.local/share/dymem",
                "The workspace, which holds runs, sweeps and downloads, unless DYMEM_WORKSPACE "
                "names another.");
    write_entry(page, "~/.config/dymem/init.lua",
                "Your own defaults, keys and commands, unless DYMEM_INIT names another file.");
}

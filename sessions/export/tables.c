#include "sessions/export/formats.h"

#include "datasets/writer.h"

/* Appends `text`, with each of `specials` replaced by the escape of the same index, and control
 * characters by U+FFFD. */
static void escape_into(GString *out, const char *text, const gunichar *specials,
                        const char *const *escapes)
{
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar glyph = g_utf8_get_char(text);
        int index = 0;
        while (specials[index] && specials[index] != glyph)
            index++;
        if (specials[index])
            g_string_append(out, escapes[index]);
        else /* XML allows neither controls nor these two */
            g_string_append_unichar(out, g_unichar_iscntrl(glyph) || (glyph | 1) == 0xffff ? 0xfffd
                                                                                           : glyph);
    }
}

void escape_xml(GString *out, const char *text)
{
    escape_into(out, text, U"<>&", (const char *[]){"&lt;", "&gt;", "&amp;"});
}

void table_write_csv(const Tabular *table, GString *out)
{
    Writer writer = {.format = WRITER_CSV, .out = out};
    for (int row = 0; row < tabular_rows(table); row++) {
        for (int column = 0; column < table->columns; column++)
            writer_text(&writer, NULL, tabular_cell(table, row, column)->text);
        writer_end_row(&writer);
    }
}

void markdown_escape_into(GString *out, const char *text)
{
    static const char *const escapes[] = {"\\\\", "\\`", "\\*",  "\\_",  "\\[",  "\\]",
                                          "\\~",  "\\$", "&lt;", "&gt;", "&amp;"};
    escape_into(out, text, U"\\`*_[]~$<>&", escapes);
}

static void write_markdown(const Tabular *table, bool manual, GString *out)
{
    for (int row = 0; row < tabular_rows(table); row++) {
        for (int column = 0; column < table->columns; column++) {
            const TabularCell *cell = tabular_cell(table, row, column);
            g_autoptr(GString) text = g_string_new(manual ? cell->text : "");
            if (!manual)
                markdown_escape_into(text, cell->text);
            g_string_replace(text, "|", "\\|", 0);
            g_string_append_printf(out, manual && cell->ink == INK_ACCENT ? "| `%s` " : "| %s ",
                                   text->str);
        }
        g_string_append(out, "|\n");
        for (int column = 0; !row && column < table->columns; column++)
            g_string_append(out, table->numeric[column] ? "| ---: " : "| --- ");
        g_string_append(out, row ? "" : "|\n");
    }
}

void table_write_markdown(const Tabular *table, GString *out)
{
    write_markdown(table, false, out);
}

void table_write_manual(const Tabular *table, GString *out)
{
    write_markdown(table, true, out);
}

/* Braces keep a row's first [ or * from being read as an argument of the \\ before it. */
void escape_latex(GString *out, const char *text)
{
    static const char *const escapes[] = {"\\textbackslash{}",
                                          "\\textasciitilde{}",
                                          "\\textasciicircum{}",
                                          "\\textless{}",
                                          "\\textgreater{}",
                                          "\\textbar{}",
                                          "\\&",
                                          "\\%",
                                          "\\$",
                                          "\\#",
                                          "\\_",
                                          "\\{",
                                          "\\}",
                                          "{[}",
                                          "{*}",
                                          "$\\pm$",
                                          "$\\to$",
                                          "--"};
    escape_into(out, text, U"\\~^<>|&%$#_{}[*±→–", escapes);
}

void table_write_latex(const Tabular *table, GString *out)
{
    g_string_append(out, "% Needs \\usepackage{booktabs}.\n\\begin{tabular}{");
    for (int column = 0; column < table->columns; column++)
        g_string_append_c(out, table->numeric[column] ? 'r' : 'l');
    g_string_append(out, "}\n\\toprule\n");
    for (int row = 0; row < tabular_rows(table); row++) {
        for (int column = 0; column < table->columns; column++)
            escape_latex(g_string_append(out, column ? " & " : ""),
                         tabular_cell(table, row, column)->text);
        g_string_append(out, row ? " \\\\\n" : " \\\\\n\\midrule\n");
    }
    g_string_append(out, "\\bottomrule\n\\end{tabular}\n");
}

#include "sessions/workspace.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

/* Relative to the program's own folder. */
#ifndef SHARE_FOLDER
#define SHARE_FOLDER "share"
#endif

enum { LONGEST_NAME = 100 };

static char *share_folder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(program ? program : ".");
    return g_canonicalize_filename(SHARE_FOLDER, program ? beside : NULL);
}

Workspace *workspace_open(const char *folder, GError **error)
{
    g_autofree char *usual = g_build_filename(g_get_user_data_dir(), "dymem", NULL);
    if (!folder || !*folder)
        folder = g_getenv("DYMEM_WORKSPACE");
    if (!folder || !*folder)
        folder = usual;
    Workspace *workspace = g_new(Workspace, 1);
    workspace->folder = g_canonicalize_filename(folder, NULL);
    workspace->runs = g_build_filename(workspace->folder, "runs", NULL);
    workspace->vectors = g_build_filename(workspace->folder, "vectors", NULL);
    workspace->places =
        (Places){.share = share_folder(),
                 .downloads = g_build_filename(workspace->folder, "downloads", NULL)};
    if (g_mkdir_with_parents(workspace->runs, 0777) == 0)
        return workspace;
    (void)FAIL(error, "cannot make the workspace %s: %s", workspace->folder, g_strerror(errno));
    workspace_free(workspace);
    return NULL;
}

void workspace_free(Workspace *workspace)
{
    g_free(workspace->folder);
    g_free(workspace->runs);
    g_free(workspace->vectors);
    g_free((char *)workspace->places.share);
    g_free((char *)workspace->places.downloads);
    g_free(workspace);
}

/* ---- Runs ---- */

char *workspace_run_file(const Workspace *workspace, const char *run, const char *file)
{
    return g_build_filename(workspace->runs, run, file, NULL);
}

bool workspace_check_name(const char *name, GError **error)
{
    bool good = g_utf8_validate(name, -1, NULL) && strlen(name) <= LONGEST_NAME &&
                g_unichar_isalnum(g_utf8_get_char(name));
    for (const char *at = name; good && *at; at = g_utf8_next_char(at))
        good = g_unichar_isalnum(g_utf8_get_char(at)) || strchr("._-+", *at);
    return good || FAIL_USAGE(error,
                              "a run's name is letters, digits and . _ - +, starting with a "
                              "letter or digit; \"%s\" is not",
                              name);
}

GStrv workspace_run_names(const Workspace *workspace)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GDir) folder = g_dir_open(workspace->runs, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (workspace_check_name(name, NULL))
            g_strv_builder_add(names, name);
    return g_strv_builder_end(names);
}

static guint64 highest_number(const Workspace *workspace)
{
    g_auto(GStrv) names = workspace_run_names(workspace);
    guint64 highest = 0;
    for (char **name = names; *name; name++) {
        const char *dash = strrchr(*name, '-');
        guint64 number;
        /* A longer number is a date or the like, and no part of the count. */
        if (dash && g_ascii_string_to_unsigned(dash + 1, 10, 0, 999999, &number, NULL))
            highest = MAX(highest, number);
    }
    return highest;
}

char *workspace_claim(const Workspace *workspace, const char *name, const char *stem,
                      GError **error)
{
    if (name && !workspace_check_name(name, error))
        return NULL;
    for (guint64 number = name ? 0 : highest_number(workspace) + 1;; number++) {
        g_autofree char *tried =
            name ? g_strdup(name) : g_strdup_printf("%s-%" G_GUINT64_FORMAT, stem, number);
        g_autofree char *folder = workspace_run_file(workspace, tried, NULL);
        if (g_mkdir(folder, 0777) == 0)
            return g_steal_pointer(&tried);
        if (errno != EEXIST)
            (void)FAIL(error, "cannot make %s: %s", folder, g_strerror(errno));
        else if (name)
            (void)FAIL(error, "a run named %s exists already; choose another name", name);
        else
            continue;
        return NULL;
    }
}

void workspace_release(const Workspace *workspace, const char *name)
{
    for (const char *const *file =
             (const char *[]){RUN_MODEL, RUN_ORIGIN, RUN_DEV, RUN_METRICS, RUN_RECORD, "", NULL};
         *file; file++) {
        g_autofree char *path = workspace_run_file(workspace, name, *file);
        g_remove(path);
    }
}

/* ---- Files ---- */

bool store_bytes(const char *path, const void *bytes, size_t size, GError **error)
{
    return g_file_set_contents_full(path, bytes, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    0666, error);
}

bool store_json(const char *path, json_t *object, GError **error)
{
    json_auto_t *versioned = json_pack("{si}", "format", WORKSPACE_FORMAT);
    json_object_update(versioned, object);
    g_autofree char *text = json_dumps(versioned, JSON_INDENT(2));
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return store_bytes(path, line, strlen(line), error);
}

json_t *load_json(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    json_auto_t *object = json_loadb(text, size, 0, NULL);
    if (!check_format(object, path, error))
        return NULL;
    json_object_del(object, "format");
    return json_incref(object);
}

bool check_format(json_t *object, const char *path, GError **error)
{
    json_int_t format = json_integer_value(json_object_get(object, "format"));
    if (format < 1)
        return FAIL(error, "%s is damaged", path);
    return format <= WORKSPACE_FORMAT || FAIL(error, "%s was written by a newer dymem", path);
}

bool is_missing(const GError *error)
{
    return g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT) ||
           g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOTDIR);
}

GString *lines_new(void)
{
    GString *lines = g_string_new(NULL);
    g_string_printf(lines, "{\"format\":%d}\n", WORKSPACE_FORMAT);
    return lines;
}

void lines_add(GString *lines, json_t *object)
{
    g_autofree char *text = json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(8));
    g_string_append_c(g_string_append(lines, text), '\n');
}

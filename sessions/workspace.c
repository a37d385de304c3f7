#include "sessions/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_NAME = 100 };

/* Built or installed, the program has a link to it beside itself. */
static char *share_folder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *beside = g_path_get_dirname(program ? program : ".");
    return g_canonicalize_filename("share", program ? beside : NULL);
}

Workspace *workspace_new(const char *folder)
{
    g_autofree char *usual = g_build_filename(g_get_user_data_dir(), "dymem", NULL);
    if (!folder || !*folder)
        folder = g_getenv("DYMEM_WORKSPACE");
    if (!folder || !*folder)
        folder = usual;
    Workspace *workspace = g_new(Workspace, 1);
    workspace->folder = g_canonicalize_filename(folder, NULL);
    workspace->runs = workspace_file(workspace, "runs");
    workspace->vectors = workspace_file(workspace, "vectors");
    workspace->places =
        (Places){.share = share_folder(), .downloads = workspace_file(workspace, "downloads")};
    return workspace;
}

bool workspace_make(const Workspace *workspace, GError **error)
{
    return g_mkdir_with_parents(workspace->runs, 0777) == 0 ||
           FAIL(error, "cannot make the workspace %s: %s", workspace->folder, g_strerror(errno));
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

char *workspace_file(const Workspace *workspace, const char *file)
{
    return g_build_filename(workspace->folder, file, NULL);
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
    return names_in_folder(workspace->runs);
}

GStrv names_in_folder(const char *path)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (workspace_check_name(name, NULL))
            g_strv_builder_add(names, name);
    return g_strv_builder_end(names);
}

bool fail_name_taken(const char *name, GError **error)
{
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                "a run named %s exists already; choose another name", name);
    return false;
}

guint64 workspace_next_number(const Workspace *workspace)
{
    g_auto(GStrv) names = workspace_run_names(workspace);
    return next_number_among(names);
}

guint64 next_number_among(GStrv names)
{
    guint64 highest = 0;
    for (char **name = names; *name; name++) {
        char *dash = strrchr(*name, '-');
        guint64 number;
        /* A longer number is a date or the like, and no part of the count. */
        if (dash && g_ascii_string_to_unsigned(g_strdelimit(dash + 1, ".", '\0'), 10, 0, 999999,
                                               &number, NULL))
            highest = MAX(highest, number);
    }
    return highest + 1;
}

void record_set_name(json_t *record, const char *name)
{
    json_object_set_new(record, "run", json_string(name));
    json_object_set_new(json_object_get(record, "settings"), "name", json_string(name));
}

char *workspace_time_now(void)
{
    g_autoptr(GDateTime) time = g_date_time_new_now_utc();
    return g_date_time_format(time, "%Y-%m-%dT%H:%M:%S.%fZ");
}

void workspace_touch(const Workspace *workspace)
{
    utimensat(AT_FDCWD, workspace->runs, NULL, 0);
}

Stamp stamp_of_run(const Workspace *workspace, const char *run, bool fresh)
{
    g_autofree char *folder = g_strconcat(workspace->runs, "/", run, NULL);
    g_autofree char *record = g_strconcat(folder, "/" RUN_RECORD, NULL);
    Stamp first = stamp_of_file(folder, fresh), second = stamp_of_file(record, fresh);
    return MIN(first, second) > STAMP_MISSING ? first / 2 + second / 2 : MIN(first, second);
}

#include "sessions/workspace.h"

#include "datasets/partial.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/random.h>
#include <xxhash.h>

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
    workspace->runs = g_build_filename(workspace->folder, "runs", NULL);
    workspace->vectors = g_build_filename(workspace->folder, "vectors", NULL);
    workspace->places =
        (Places){.share = share_folder(),
                 .downloads = g_build_filename(workspace->folder, "downloads", NULL)};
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

char *workspace_time_now(void)
{
    g_autoptr(GDateTime) time = g_date_time_new_now_utc();
    return g_date_time_format(time, "%Y-%m-%dT%H:%M:%S.%fZ");
}

void workspace_touch(const Workspace *workspace)
{
    utimensat(AT_FDCWD, workspace->runs, NULL, 0);
}

/* ---- Files ---- */

Stamp stamp_of_file(const char *path, bool fresh)
{
    enum { TICK_US = 20000 };
    struct statx status;
    if (statx(AT_FDCWD, path, fresh ? AT_STATX_FORCE_SYNC : 0, STATX_BASIC_STATS, &status) != 0)
        return STAMP_MISSING;
    int64_t changed = status.stx_ctime.tv_sec * G_USEC_PER_SEC + status.stx_ctime.tv_nsec / 1000;
    if (llabs(g_get_real_time() - changed) < TICK_US)
        return STAMP_UNSURE;
    int64_t facts[] = {changed, (int64_t)status.stx_ino, (int64_t)status.stx_size};
    return (Stamp)(XXH3_64bits(facts, sizeof facts) >> 2) + STAMP_MISSING + 1;
}

Stamp stamp_of_run(const Workspace *workspace, const char *run, bool fresh)
{
    g_autofree char *folder = g_strconcat(workspace->runs, "/", run, NULL);
    g_autofree char *record = g_strconcat(folder, "/" RUN_RECORD, NULL);
    Stamp first = stamp_of_file(folder, fresh), second = stamp_of_file(record, fresh);
    return MIN(first, second) > STAMP_MISSING ? first / 2 + second / 2 : MIN(first, second);
}

char *unique_name(void)
{
    uint64_t random = 0;
    (void)!getrandom(&random, sizeof random, 0);
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x-%016" G_GINT64_MODIFIER "x",
                           g_get_real_time(), random);
}

static int delete_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
    (void)remove(path);
    return 0;
}

void delete_tree(const char *path)
{
    enum { OPEN_FOLDERS = 4 };
    nftw(path, delete_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

bool store_bytes(const char *path, const void *bytes, size_t size, GError **error)
{
    return g_file_set_contents_full(path, bytes, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    0666, error);
}

static char *versioned_text(json_t *object, size_t flags)
{
    json_auto_t *versioned = json_pack("{si}", "format", WORKSPACE_FORMAT);
    json_object_update(versioned, object);
    g_autofree char *text = json_dumps(versioned, flags);
    return g_strconcat(text, "\n", NULL);
}

bool store_json(const char *path, json_t *object, GError **error)
{
    g_autofree char *text = versioned_text(object, JSON_INDENT(2));
    return store_bytes(path, text, strlen(text), error);
}

bool store_json_lightly(const char *path, json_t *object, GError **error)
{
    g_autofree char *text = versioned_text(object, JSON_COMPACT);
    g_autofree char *name = g_strconcat(path, ".XXXXXX", NULL);
    Partial next = {name, g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, 0666), false};
    bool stored = next.fd >= 0 && partial_write(&next, 0, text, strlen(text), NULL);
    stored = next.fd >= 0 && close(next.fd) == 0 && stored && rename(name, path) == 0;
    if (stored)
        return true;
    (void)FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    g_remove(name);
    return false;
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

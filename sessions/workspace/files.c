#include "sessions/workspace/files.h"

#include "datasets/lexicon/tagged.h"
#include "datasets/partial.h"
#include "datasets/source.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <xxhash.h>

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

char *unique_name(void)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x-%08x%08x", g_get_real_time(), g_random_int(),
                           g_random_int());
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

void delete_stale(const char *folder, int seconds)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) == 0 && time(NULL) - status.st_mtime > seconds)
            delete_tree(path);
    }
}

char *file_of_input(const char *path)
{
    g_auto(Tagged) tagged = tagged_parse(path, NULL);
    return source_file(tagged.path);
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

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

enum { DRAFT_BUFFER = 256 << 10 };

struct Draft {
    char *path;
    Partial file; /* under a name of its own */
    off_t written;
    GString *pending;
    int failure; /* the first errno */
};

static bool fail_writing(const char *path, int cause, GError **error)
{
    return FAIL(error, "cannot write %s: %s", path, g_strerror(cause));
}

Draft *draft_open(const char *path, GError **error)
{
    g_autofree char *name = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail_writing(path, errno, error), NULL;
    Draft draft = {
        g_strdup(path), {g_steal_pointer(&name), fd, false}, .pending = g_string_new(NULL)};
    return g_memdup2(&draft, sizeof draft);
}

static void drain(Draft *draft)
{
    GString *pending = draft->pending;
    if (!draft->failure &&
        !partial_write(&draft->file, draft->written, pending->str, pending->len, NULL))
        draft->failure = errno;
    draft->written += (off_t)pending->len;
    g_string_truncate(pending, 0);
}

static void put(void *to, const void *bytes, size_t size)
{
    Draft *draft = to;
    if (g_string_append_len(draft->pending, bytes, (gssize)size)->len >= DRAFT_BUFFER)
        drain(draft);
}

Outlet draft_outlet(Draft *draft)
{
    return (Outlet){put, draft};
}

static bool put_in_place(Draft *draft, bool synced, GError **error)
{
    Partial *file = &draft->file;
    drain(draft);
    if (!draft->failure && ((synced && fsync(file->fd)) || close(g_steal_fd(&file->fd)) ||
                            rename(file->path, draft->path)))
        draft->failure = errno;
    file->settled = !draft->failure;
    return file->settled || fail_writing(draft->path, draft->failure, error);
}

bool draft_commit(Draft *draft, GError **error)
{
    if (!put_in_place(draft, true, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(draft->path);
    int fd = open(folder, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) { /* so that the new name lasts too, where the file system can promise that */
        fsync(fd);
        close(fd);
    }
    return true;
}

void draft_free(Draft *draft)
{
    if (draft->file.fd >= 0)
        close(draft->file.fd);
    if (!draft->file.settled)
        g_remove(draft->file.path);
    g_free(draft->file.path);
    g_free(draft->path);
    g_string_free(draft->pending, true);
    g_free(draft);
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
    g_autoptr(Draft) draft = draft_open(path, error);
    if (draft)
        put(draft, text, strlen(text));
    return draft && put_in_place(draft, false, error);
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

/* Importing a file once. A store is named by its source's content, but hashing gigabytes to find it
 * would take seconds. So each import leaves a note, STAMP.seen, that holds the store's id, where
 * STAMP is a hash of the file's path, inode, size and times. A note is only ever a short cut. */
#include "datasets/vectors/builder.h"
#include "datasets/vectors/parser.h"
#include "datasets/vectors/store.h"

#include <sys/stat.h>

typedef struct {
    char *path; /* of the note, without its suffix */
    bool reliable;
} Stamp;

static void stamp_clear(Stamp *stamp)
{
    g_free(stamp->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stamp, stamp_clear)

static Stamp stamp_of(const char *path, const char *folder)
{
    /* File times are coarse: a file this fresh could change again and keep them. */
    enum { TICK_MICROSECONDS = 20000 };
    g_autofree char *file = source_file(path), *absolute = g_canonicalize_filename(path, NULL);
    struct stat status = {0};
    bool regular = !stat(file, &status) && S_ISREG(status.st_mode);
    int64_t changed = status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000;
    int64_t facts[] = {status.st_ino, status.st_size, status.st_mtime, changed};
    g_autoptr(Checksum) checksum = checksum_new();
    checksum_add(checksum, absolute, strlen(absolute));
    checksum_add(checksum, facts, sizeof facts);
    g_autofree char *name = checksum_text(checksum);
    return (Stamp){g_build_filename(folder, name, NULL),
                   regular && ABS(g_get_real_time() - changed) > TICK_MICROSECONDS};
}

static Vectors *open_seen(const Stamp *stamp, const char *folder)
{
    g_autofree char *note = g_strconcat(stamp->path, ".seen", NULL), *id = NULL;
    return g_file_get_contents(note, &id, NULL, NULL) ? vectors_open(id, folder, NULL) : NULL;
}

static void note_seen(const Stamp *before, const char *path, const char *folder, const char *id)
{
    g_auto(Stamp) after = stamp_of(path, folder);
    g_autofree char *note = g_strconcat(before->path, ".seen", NULL);
    if (after.reliable && g_str_equal(before->path, after.path))
        g_file_set_contents(note, id, -1, NULL);
}

static bool convert(Source *source, Input *input, Partial *file, Progress *progress, GError **error)
{
    enum { WORDS_PER_REPORT = 1024 };
    VectorParser parser;
    if (!parser_start(&parser, input, error) || !partial_clear(file, error))
        return false;
    g_autoptr(Builder) builder = builder_new(file, parser.dim);
    for (Span word;;) {
        if (parser.seen % WORDS_PER_REPORT == 0 &&
            !progress_report(progress, "importing vectors", source_fraction(source), error))
            return false;
        if (!parser_next(&parser, &word, builder_row(builder), error))
            return false;
        if (!word.begin)
            break;
        if (!builder_add(builder, word, error))
            return false;
    }
    if (!parser.seen)
        return FAIL(error, "%s: it has a header, but no vectors", source_name(source));
    return builder_finish(builder, MAX(0, parser.announced - parser.seen), error);
}

/* Gives the new store's id. */
static char *import(Source *source, Partial *file, const char *folder, Progress *progress,
                    GError **error)
{
    g_autoptr(Input) input = input_new(source, NULL, error);
    if (!convert(source, input, file, progress, error)) {
        source_explain(source, error);
        return NULL;
    }
    g_autofree char *id = input_checksum(input), *path = store_path(folder, id);
    /* Replacing a sound store would pull it from under its readers on other NFS clients. */
    g_autoptr(Vectors) twin = vectors_open(id, folder, NULL);
    if (!(twin && vectors_verify(twin, NULL)) && !partial_commit(file, path, error))
        return NULL;
    return g_steal_pointer(&id);
}

Vectors *vectors_import(const char *path, const char *folder, Progress *progress, GError **error)
{
    g_auto(Stamp) stamp = stamp_of(path, folder);
    Vectors *vectors = open_seen(&stamp, folder);
    if (vectors)
        return vectors;

    g_autoptr(Source) source = source_open(path, progress, error);
    g_autoptr(Partial) file = source ? partial_claim(stamp.path, progress, error) : NULL;
    if (!file)
        return NULL;
    if ((vectors = open_seen(&stamp, folder))) /* by the process that we waited for */
        return vectors;
    g_autofree char *id = import(source, file, folder, progress, error);
    if (!id)
        return NULL;
    note_seen(&stamp, path, folder, id);
    return vectors_open(id, folder, error);
}

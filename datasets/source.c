#include "datasets/source.h"

#include "datasets/feed.h"
#include "datasets/unicode.h"

#include <archive.h>
#include <archive_entry.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>

enum { MOST_BYTES_TO_EXPLAIN = 256 << 20 }; /* so that a refusal stays quick */

struct Source {
    char *name, *sheet;
    Feed feed;
    char *damage;               /* what is wrong with its compression, once that is known */
    struct inflate_state *gzip; /* ISA-L: faster than zlib, and unlike libarchive checks the CRC */
    struct archive *archive;
    GPtrArray *members; /* the names in a zip */
    bool selected;
};

static bool fail_unpacking(Source *source, const char *cause, GError **error)
{
    source->damage = source->damage ?: unicode_excerpt(cause ?: "it cannot be unpacked");
    return FAIL(error, "%s: the compressed data is damaged (%s)", source->name, source->damage);
}

/* Inflates what has been read, and says why not if it cannot. */
static const char *inflate_block(Source *source)
{
    struct inflate_state *gzip = source->gzip;
    gzip->next_in = source->feed.next;
    gzip->avail_in = source->feed.left;
    int status = isal_inflate(gzip);
    source->feed.next = gzip->next_in;
    source->feed.left = gzip->avail_in;
    if (status == ISAL_INCORRECT_CHECKSUM)
        return "gzip's checksum does not match";
    return status == ISAL_DECOMP_OK ? NULL : "it is not valid gzip";
}

static ssize_t read_gzip(Source *source, char *buffer, size_t size, GError **error)
{
    struct inflate_state *gzip = source->gzip;
    for (bool starved = false;; starved = !source->feed.left) {
        bool finished = gzip->block_state == ISAL_BLOCK_FINISH;
        if ((starved || finished) && !feed_refill(&source->feed, error))
            return -1;
        if (finished && !source->feed.left)
            return 0;
        if (finished) /* files joined by cat are one stream */
            isal_inflate_reset(gzip);
        gzip->next_out = (uint8_t *)buffer;
        gzip->avail_out = size;
        const char *cause =
            starved && !source->feed.left ? "it is cut short" : inflate_block(source);
        if (cause) {
            fail_unpacking(source, cause, error);
            return -1;
        }
        if (gzip->avail_out < size)
            return size - gzip->avail_out;
    }
}

ssize_t source_read(Source *source, char *buffer, size_t size, GError **error)
{
    if (source->damage) {
        fail_unpacking(source, NULL, error);
        return -1;
    }
    if (source->members && !source->selected)
        return 0;
    if (source->gzip)
        return read_gzip(source, buffer, size, error);
    if (!source->archive)
        return feed_read(&source->feed, buffer, size, error);
    ssize_t count = archive_read_data(source->archive, buffer, size);
    if (count < 0)
        fail_unpacking(source, archive_error_string(source->archive), error);
    return MAX(count, -1);
}

void source_explain(Source *source, GError **error)
{
    if (!error || !g_error_matches(*error, DYMEM_ERROR, ERROR_FAILED) || source_is_live(source) ||
        !(source->gzip || source->archive))
        return;
    g_autofree char *block = g_malloc(FEED_BLOCK_BYTES);
    GError *damage = NULL;
    for (int64_t done = 0, count = 1; count > 0 && done < MOST_BYTES_TO_EXPLAIN; done += count)
        count = source_read(source, block, FEED_BLOCK_BYTES, &damage);
    if (damage) {
        g_clear_error(error);
        g_propagate_error(error, damage);
    }
}

static bool open_gzip(Source *source, GError **error G_GNUC_UNUSED)
{
    source->gzip = g_new0(struct inflate_state, 1);
    isal_inflate_init(source->gzip);
    source->gzip->crc_flag = ISAL_GZIP;
    return true;
}

static la_ssize_t give_block(struct archive *archive G_GNUC_UNUSED, void *data, const void **block)
{
    Source *source = data;
    if (!feed_refill(&source->feed, NULL))
        return -1;
    size_t size = source->feed.left;
    source->feed.left = 0;
    *block = source->feed.next;
    return size;
}

static bool open_filtered(Source *source, GError **error)
{
    struct archive *archive = source->archive = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    if (archive_read_open(archive, source, NULL, give_block, NULL) ||
        archive_read_next_header(archive, &entry))
        return fail_unpacking(source, archive_error_string(archive), error);
    return true;
}

/* Stops at `member`. When that is NULL, lists them all. */
static bool walk_zip(Source *source, const char *member, GError **error)
{
    archive_read_free(source->archive);
    struct archive *archive = source->archive = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_format_zip_seekable(archive);
    lseek(source->feed.fd, 0, SEEK_SET);
    int status = archive_read_open_fd(archive, source->feed.fd, FEED_BLOCK_BYTES);
    while (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        status = archive_read_next_header(archive, &entry);
        if ((status != ARCHIVE_OK && status != ARCHIVE_WARN) ||
            archive_entry_filetype(entry) == AE_IFDIR)
            continue;
        /* It has no name when the locale cannot spell it. */
        const char *name = archive_entry_pathname(entry) ?: "?";
        if (!member)
            g_ptr_array_add(source->members, g_strdup(name));
        else if (g_str_equal(name, member))
            return true;
    }
    if (status != ARCHIVE_EOF)
        return fail_unpacking(source, archive_error_string(archive), error);
    g_autofree char *shown = member ? unicode_excerpt(member) : NULL;
    return !member || FAIL(error, "%s: the archive holds no %s", source->name, shown);
}

bool source_select(Source *source, const char *member, GError **error)
{
    return source->selected = walk_zip(source, member, error);
}

bool source_is_workbook(const Source *source)
{
    return source->members &&
           g_ptr_array_find_with_equal_func(source->members, "xl/workbook.xml", g_str_equal, NULL);
}

static bool select_only_member(Source *source, GError **error)
{
    g_autoptr(GRegex) packaging = g_regex_new("(^|/)(__MACOSX/|\\.[^./]|readme|licen[cs]e)",
                                              G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    const char *last = NULL;
    int count = 0;
    for (guint i = 0; i < source->members->len; i++)
        if (!g_regex_match(packaging, source->members->pdata[i], 0, NULL)) {
            last = source->members->pdata[i];
            g_string_append_printf(names, "%s%s", count++ ? ", " : "", last);
        }
    if (!last)
        return FAIL(error, "%s: the archive holds no data file", source->name);
    if (count == 1)
        return source_select(source, last, error);
    g_autofree char *shown = unicode_excerpt(names->str), *example = unicode_excerpt(last);
    return FAIL(error, "%s: the archive holds %d files (%s); name one, as in %s:%s", source->name,
                count, shown, source->name, example);
}

static bool open_zip(Source *source, GError **error)
{
    source->members = g_ptr_array_new_with_free_func(g_free);
    /* A zip's table of contents is at its end. */
    return feed_make_seekable(&source->feed, error) && walk_zip(source, NULL, error);
}

static bool refuse_old_workbook(Source *source, GError **error)
{
    return FAIL(error, "%s: an .xls or password-protected workbook; save it as plain .xlsx or CSV",
                source->name);
}

static bool unpack(Source *source, GError **error)
{
    static const struct {
        const char *magic;
        bool (*open)(Source *source, GError **error);
    } kinds[] = {
        {"\x1f\x8b", open_gzip},
        {"PK\x03\x04", open_zip},
        {"BZh?1AY", open_filtered},
        {"\3757zXZ", open_filtered},
        {"\x28\xb5\x2f\xfd", open_filtered},
        {"\xd0\xcf\x11\xe0", refuse_old_workbook},
    };
    if (!feed_refill(&source->feed, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *magic = kinds[i].magic;
        size_t at = 0;
        while (at < source->feed.left && magic[at] &&
               (magic[at] == '?' || (uint8_t)magic[at] == source->feed.next[at]))
            at++;
        if (!magic[at])
            return kinds[i].open(source, error);
    }
    return true;
}

char *source_file(const char *path)
{
    const char *colon = strrchr(path, ':');
    if (!colon || g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(path);
    g_autofree char *archive = g_strndup(path, colon - path);
    return g_strdup(g_file_test(archive, G_FILE_TEST_IS_REGULAR) ? archive : path);
}

static bool open_source(Source *source, const char *path, Progress *progress, GError **error)
{
    g_autofree char *file = source_file(path);
    const char *member = path[strlen(file)] ? path + strlen(file) + 1 : NULL;
    source->name = g_strdup(g_str_equal(path, "-") ? "standard input" : path);
    if (!feed_open(&source->feed, file, source->name, progress, error) || !unpack(source, error))
        return false;
    if (!source->members)
        return !member || FAIL(error, "%s is not a zip, so it holds no %s", file, member);
    if (!source_is_workbook(source))
        return member ? source_select(source, member, error) : select_only_member(source, error);
    source->sheet = g_strdup(member);
    return true;
}

Source *source_open(const char *path, Progress *progress, GError **error)
{
    g_autoptr(Source) source = g_new0(Source, 1);
    return open_source(source, path, progress, error) ? g_steal_pointer(&source) : NULL;
}

void source_free(Source *source)
{
    if (!source)
        return;
    archive_read_free(source->archive);
    feed_close(&source->feed);
    g_clear_pointer(&source->members, g_ptr_array_unref);
    g_free(source->gzip);
    g_free(source->name);
    g_free(source->sheet);
    g_free(source->damage);
    g_free(source);
}

const char *source_name(const Source *source)
{
    return source->name;
}

const char *source_sheet(const Source *source)
{
    return source->sheet;
}

bool source_is_live(const Source *source)
{
    return feed_is_live(&source->feed);
}

bool source_ready(const Source *source)
{
    /* What has come of a compressed stream may unpack to nothing. */
    return source->gzip || source->archive ? !source_is_live(source) : feed_ready(&source->feed);
}

double source_fraction(const Source *source)
{
    return feed_fraction(&source->feed);
}

#include "datasets/catalogue.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CATALOGUE_VERSION = 1 };

/* The object of entries by name. */
static json_t *load_entries(const Places *places, GError **error)
{
    const char *chosen = g_getenv("DYMEM_CATALOGUE");
    g_autofree char *path = chosen && *chosen
                                ? g_strdup(chosen)
                                : g_build_filename(places->share, "catalogue.json", NULL);
    json_error_t fault;
    json_auto_t *root = json_load_file(path, JSON_REJECT_DUPLICATES, &fault);
    json_t *entries = json_object_get(root, "entries");
    if (!root)
        (void)FAIL(error, "%s: %s", path, fault.text);
    else if (json_integer_value(json_object_get(root, "version")) != CATALOGUE_VERSION || !entries)
        (void)FAIL(error, "%s: not a catalogue of version %d", path, CATALOGUE_VERSION);
    else
        return json_incref(entries);
    return NULL;
}

static bool has_part(const json_t *entry, const char *part)
{
    size_t index;
    const json_t *file;
    json_array_foreach (json_object_get(entry, "files"), index, file)
        if (!g_strcmp0(json_string_value(json_object_get(file, "part")), part))
            return true;
    return false;
}

GStrv catalogue_names(const Places *places, const char *part)
{
    json_auto_t *entries = load_entries(places, NULL);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const char *name;
    json_t *entry;
    json_object_foreach (entries, name, entry)
        if (!part || has_part(entry, part))
            g_strv_builder_add(names, name);
    return g_strv_builder_end(names);
}

/* The message of an error does not name the entry. */
static bool unpack_entry(CatalogueEntry *entry, GError **error)
{
    json_error_t fault;
    json_t *files, *source;
    size_t index;
    if (json_unpack_ex(entry->source, &fault, 0, "{s:s, s:s, s:s, s?s, s?s, s:o}", "title",
                       &entry->title, "credit", &entry->credit, "terms", &entry->terms, "note",
                       &entry->note, "encoding", &entry->encoding, "files", &files))
        return FAIL(error, "%s", fault.text);
    json_array_foreach (files, index, source) {
        CatalogueFile file = {0};
        json_int_t bytes = 0;
        int supplied = false;
        if (json_unpack_ex(source, &fault, 0, "{s:s, s?s, s?s, s?s, s?I, s?b}", "path", &file.path,
                           "part", &file.part, "url", &file.url, "sha256", &file.sha256, "bytes",
                           &bytes, "supplied", &supplied))
            return FAIL(error, "%s", fault.text);
        if (file.url && (!file.sha256 || bytes <= 0))
            return FAIL(error, "%s has an address, so it needs sha256 and bytes", file.path);
        if (strstr(file.path, ".."))
            return FAIL(error, "%s would lie outside the folder for downloads", file.path);
        file.bytes = bytes;
        file.supplied = supplied;
        g_array_append_val(entry->files, file);
    }
    return true;
}

CatalogueEntry *catalogue_entry(const Places *places, const char *name, GError **error)
{
    json_auto_t *entries = load_entries(places, error);
    if (!entries)
        return NULL;
    g_autoptr(CatalogueEntry) entry = g_new0(CatalogueEntry, 1);
    entry->files = g_array_new(false, false, sizeof(CatalogueFile));
    entry->source = json_incref(json_object_get(entries, name));
    if (!entry->source) {
        g_auto(GStrv) names = catalogue_names(places, NULL);
        g_autofree char *list = g_strjoinv(", ", names);
        (void)FAIL_USAGE(error, "the catalogue has no \"%s\"; it has %s", name, list);
        return NULL;
    }
    if (unpack_entry(entry, error))
        return g_steal_pointer(&entry);
    g_prefix_error(error, "the catalogue's entry for %s is wrong: ", name);
    return NULL;
}

void catalogue_entry_free(CatalogueEntry *entry)
{
    if (!entry)
        return;
    g_array_unref(entry->files);
    json_decref(entry->source);
    g_free(entry);
}

/* Only a hash can tell that a file with the bare name is the right one. */
static char *find_in(const char *folder, const CatalogueFile *file)
{
    g_autofree char *bare = g_path_get_basename(file->path);
    const char *names[] = {file->path, file->sha256 ? bare : NULL, NULL};
    for (size_t i = 0; folder && *folder && names[i]; i++) {
        g_autofree char *found = g_build_filename(folder, names[i], NULL);
        if (g_file_test(found, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&found);
    }
    return NULL;
}

char *catalogue_locate(const Places *places, const CatalogueFile *file)
{
    if (!file->url && !file->supplied)
        return g_build_filename(places->share, file->path, NULL);
    return find_in(g_getenv("DYMEM_DATA"), file) ?: find_in(places->downloads, file);
}

bool catalogue_check(const CatalogueFile *file, const char *path, bool *sound, Progress *progress,
                     GError **error)
{
    enum { BLOCK_BYTES = 1 << 20 };
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree guchar *block = g_malloc(BLOCK_BYTES);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FAIL(error, "%s: %s", path, g_strerror(errno));
    bool ok = true;
    for (int64_t done = 0, count; ok && (count = read(fd, block, BLOCK_BYTES)); done += count) {
        ok = count > 0
                 ? progress_report(progress, "checking", MIN((double)done / file->bytes, 1), error)
                 : FAIL(error, "%s: %s", path, g_strerror(errno));
        g_checksum_update(checksum, block, MAX(count, 0));
    }
    close(fd);
    *sound = !g_ascii_strcasecmp(g_checksum_get_string(checksum), file->sha256);
    return ok;
}

static bool check_quickly(const char *name, const CatalogueFile *file, const char *path,
                          GError **error)
{
    enum { MOST_HASHED_BYTES = 16 << 20 };
    struct stat status;
    bool sound = stat(path, &status) == 0 && status.st_size == file->bytes;
    if (sound && file->bytes <= MOST_HASHED_BYTES &&
        !catalogue_check(file, path, &sound, NULL, error))
        return false;
    return sound || FAIL(error,
                         "%s is not the file that %s stands for: remove it and run \"dymem fetch "
                         "%s\", or give its path to use it as it is",
                         path, name, name);
}

char *catalogue_require(const Places *places, const char *name, const CatalogueFile *file,
                        GError **error)
{
    g_autofree char *path = catalogue_locate(places, file);
    if (path)
        return !file->url || check_quickly(name, file, path, error) ? g_steal_pointer(&path) : NULL;
    if (file->supplied)
        (void)FAIL(error, "%s has no download; make %s in %s, as \"dymem fetch %s\" describes",
                   name, file->path, places->downloads, name);
    else
        (void)FAIL(error, "%s is not here yet: run \"dymem fetch %s\", or save %s in %s", name,
                   name, file->url, places->downloads);
    return NULL;
}

bool catalogue_find(const Places *places, const char *name, const char *part, char **path,
                    GError **error)
{
    g_autoptr(CatalogueEntry) entry = catalogue_entry(places, name, error);
    *path = NULL;
    for (guint i = 0; entry && i < entry->files->len; i++) {
        const CatalogueFile *file = &g_array_index(entry->files, CatalogueFile, i);
        if (!g_strcmp0(file->part, part))
            return (*path = catalogue_require(places, name, file, error));
    }
    return entry;
}

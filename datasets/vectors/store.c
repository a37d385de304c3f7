#include "datasets/vectors/store.h"

#include "datasets/bounds.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

struct Vectors {
    char *id, *path;
    int fd;
    StoreHeader header;
    char *mapping;
    size_t size;
    WordIndex index;
};

int64_t store_probe(const WordIndex *index, const char *word)
{
    uint64_t hash = XXH3_64bits(word, strlen(word));
    for (uint32_t step = 0; step < index->slot_count; step++) {
        uint32_t slot = (hash + step) & (index->slot_count - 1), entry = index->slots[slot];
        if (!entry)
            return slot;
        if (entry > index->count || index->starts[entry - 1] >= index->word_bytes)
            break;
        if (!strcmp(index->words + index->starts[entry - 1], word))
            return slot;
    }
    return -1;
}

#define EXTENSION ".vectors"

char *store_path(const char *folder, const char *id)
{
    return g_strdup_printf("%s/%s" EXTENSION, folder, id);
}

GStrv vectors_stores(const char *folder)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *id = g_strndup(name, strcspn(name, "."));
        if (g_str_equal(name + strlen(id), EXTENSION))
            g_strv_builder_add(ids, id);
    }
    return g_strv_builder_end(ids);
}

bool vectors_remove(const char *id, const char *folder, GError **error)
{
    g_autofree char *path = store_path(folder, id);
    return unlink(path) == 0 || FAIL(error, "cannot delete %s: %s", path, g_strerror(errno));
}

uint64_t store_header_checksum(const StoreHeader *header)
{
    return XXH3_64bits(header, offsetof(StoreHeader, header_checksum));
}

/* It reads, where the mapping would do, so that the pages do not count as this process's memory. */
char *store_body_checksum(int fd)
{
    enum { BLOCK_BYTES = 256 << 10 };
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    g_autoptr(Checksum) checksum = checksum_new();
    ssize_t count;
    for (off_t at = STORE_ROWS_AT; (count = pread(fd, block, BLOCK_BYTES, at)) > 0; at += count)
        checksum_add(checksum, block, count);
    return count ? NULL : checksum_text(checksum);
}

/* Where the time cannot be set, the store is merely checked at each opening. */
void store_seal(int fd, const StoreHeader *header)
{
    futimens(fd, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {.tv_sec = header->sealed}});
}

static bool fail_system(const Vectors *vectors, GError **error)
{
    return FAIL(error, "%s: %s", vectors->path, g_strerror(errno));
}

static bool fail_damaged(const Vectors *vectors, const char *sign, GError **error)
{
    return FAIL(error, "%s: the vector store is damaged (%s); import its vector file again",
                vectors->path, sign);
}

bool vectors_verify(const Vectors *vectors, GError **error)
{
    g_autofree char *checksum = store_body_checksum(vectors->fd);
    if (!checksum)
        return fail_system(vectors, error);
    return !memcmp(checksum, vectors->header.body_checksum, CHECKSUM_DIGITS) ||
           fail_damaged(vectors, "its checksum does not match", error);
}

static bool read_header(Vectors *vectors, GError **error)
{
    StoreHeader *header = &vectors->header;
    if (pread(vectors->fd, header, sizeof *header, 0) != sizeof *header ||
        memcmp(header->magic, STORE_MAGIC, sizeof header->magic) != 0)
        return fail_damaged(vectors, "it has no header", error);
    if (header->version != STORE_VERSION)
        return FAIL(error, "%s: a vector store of version %u, where this dymem reads version %d",
                    vectors->path, header->version, STORE_VERSION);
    if (header->header_checksum != store_header_checksum(header) || !header->dim ||
        header->dim > MAX_VECTOR_DIM || header->count > MAX_VECTOR_WORDS || !header->word_bytes ||
        header->word_bytes > UINT32_MAX)
        return fail_damaged(vectors, "its header is wrong", error);
    return true;
}

static size_t store_size(const StoreHeader *header)
{
    return STORE_ROWS_AT + sizeof(float) * header->count * row_padded(header->dim) +
           sizeof(uint32_t) * ((size_t)header->slot_count + header->count) + header->word_bytes;
}

/* Without a file, the memory is blank and can be written. */
static bool map(Vectors *vectors, size_t size, GError **error)
{
    const StoreHeader *header = &vectors->header;
    size_t words_at = size - header->word_bytes;
    size_t starts_at = words_at - sizeof(uint32_t) * header->count;
    size_t slots_at = starts_at - sizeof(uint32_t) * header->slot_count;
    if (size != store_size(header))
        return fail_damaged(vectors, "its size is wrong", error);
    char *mapping = vectors->fd >= 0 ? mmap(NULL, size, PROT_READ, MAP_SHARED, vectors->fd, 0)
                                     : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return fail_system(vectors, error);
    vectors->mapping = mapping;
    vectors->size = size;
    vectors->index = (WordIndex){
        .slots = (uint32_t *)(mapping + slots_at),
        .starts = (uint32_t *)(mapping + starts_at),
        .words = mapping + words_at,
        .slot_count = header->slot_count,
        .count = header->count,
        .word_bytes = header->word_bytes,
    };
    return !mapping[size - 1] || fail_damaged(vectors, "its last word has no end", error);
}

static bool open_store(Vectors *vectors, GError **error)
{
    struct stat status;
    vectors->fd = open(vectors->path, O_RDONLY | O_CLOEXEC);
    if (vectors->fd < 0 && errno == ENOENT)
        return FAIL(error, "%s: the vector store is missing; import its vector file again",
                    vectors->path);
    if (vectors->fd < 0 || fstat(vectors->fd, &status))
        return fail_system(vectors, error);
    if (!read_header(vectors, error) || !map(vectors, status.st_size, error))
        return false;
    if (status.st_mtime == vectors->header.sealed)
        return true;
    if (!vectors_verify(vectors, error))
        return false;
    store_seal(vectors->fd, &vectors->header);
    return true;
}

Vectors *vectors_open(const char *id, const char *folder, GError **error)
{
    g_autoptr(Vectors) vectors = g_new0(Vectors, 1);
    vectors->id = g_strdup(id);
    vectors->path = store_path(folder, id);
    return open_store(vectors, error) ? g_steal_pointer(&vectors) : NULL;
}

GBytes *vectors_words(const Vectors *vectors, int count)
{
    const WordIndex *index = &vectors->index;
    uint64_t end = (uint32_t)count < index->count ? index->starts[count] : index->word_bytes;
    return g_bytes_new(index->words, MIN(end, index->word_bytes));
}

static void index_words(const WordIndex *index)
{
    for (uint32_t row = 0, start = 0; row < index->count; row++) {
        ((uint32_t *)index->starts)[row] = start;
        ((uint32_t *)index->slots)[store_probe(index, index->words + start)] = row + 1;
        start += strlen(index->words + start) + 1;
    }
}

Vectors *vectors_restore(const char *id, GBytes *words, int dim, float **rows, GError **error)
{
    size_t size, count = 0;
    const char *text = g_bytes_get_data(words, &size);
    for (size_t i = 0; i < size; i++)
        count += !text[i];
    if (!size || text[size - 1] || size > UINT32_MAX || count > MAX_VECTOR_WORDS) {
        (void)FAIL(error, "its vectors' words are damaged");
        return NULL;
    }
    g_autoptr(Vectors) vectors = g_new(Vectors, 1);
    *vectors = (Vectors){g_strdup(id), g_strdup("its vectors"), .fd = -1,
                         .header = {.dim = dim,
                                    .count = count,
                                    .word_bytes = size,
                                    .slot_count = 2u << g_bit_storage(count)}};
    if (!map(vectors, store_size(&vectors->header), error))
        return NULL;
    memcpy((char *)vectors->index.words, text, size);
    index_words(&vectors->index);
    *rows = (float *)vectors_rows(vectors);
    return g_steal_pointer(&vectors);
}

void vectors_free(Vectors *vectors)
{
    if (!vectors)
        return;
    if (vectors->mapping)
        munmap(vectors->mapping, vectors->size);
    if (vectors->fd >= 0)
        close(vectors->fd);
    g_free(vectors->id);
    g_free(vectors->path);
    g_free(vectors);
}

const char *vectors_id(const Vectors *vectors)
{
    return vectors->id;
}

int vectors_dim(const Vectors *vectors)
{
    return vectors->header.dim;
}

int vectors_count(const Vectors *vectors)
{
    return vectors->header.count;
}

int64_t vectors_missing(const Vectors *vectors)
{
    return vectors->header.missing;
}

const float *vectors_rows(const Vectors *vectors)
{
    return (const float *)(vectors->mapping + STORE_ROWS_AT);
}

void vectors_copy(const Vectors *vectors, const float *row, float *to)
{
    ssize_t size = sizeof(float) * vectors->header.dim;
    if (vectors->fd < 0 || pread(vectors->fd, to, size, (char *)row - vectors->mapping) != size)
        memcpy(to, row, size);
}

int32_t vectors_find(const Vectors *vectors, const char *word)
{
    int64_t slot = store_probe(&vectors->index, word);
    return slot < 0 ? -1 : (int32_t)vectors->index.slots[slot] - 1;
}

#include "datasets/vectors/builder.h"

#include "datasets/vectors/store.h"

#include <errno.h>
#include <fcntl.h>

enum { BLOCK_BYTES = 1 << 20, FIRST_SLOTS = 1024 };

struct Builder {
    Partial *file;
    int dim;
    size_t row_bytes;
    char *block;      /* the rows from `written` on */
    uint32_t written; /* rows */
    uint32_t *slots, slot_count;
    GArray *starts;
    GString *words;
    GByteArray *exact; /* for each row, whether the file spelled its word as it folds */
};

static WordIndex index_of(const Builder *builder)
{
    return (WordIndex){
        .slots = builder->slots,
        .starts = (uint32_t *)builder->starts->data,
        .words = builder->words->str,
        .slot_count = builder->slot_count,
        .count = builder->starts->len,
        .word_bytes = builder->words->len,
    };
}

static void grow_slots(Builder *builder)
{
    g_free(builder->slots);
    builder->slot_count = MAX(FIRST_SLOTS, builder->slot_count * 2);
    builder->slots = g_new0(uint32_t, builder->slot_count);
    WordIndex index = index_of(builder);
    for (uint32_t row = 0; row < index.count; row++)
        builder->slots[store_probe(&index, index.words + index.starts[row])] = row + 1;
}

static off_t offset_of(const Builder *builder, uint32_t row)
{
    return STORE_ROWS_AT + row * builder->row_bytes;
}

static size_t bytes_held(const Builder *builder)
{
    return (builder->starts->len - builder->written) * builder->row_bytes;
}

static bool flush(Builder *builder, GError **error)
{
    off_t offset = offset_of(builder, builder->written);
    size_t size = bytes_held(builder);
    builder->written = builder->starts->len;
    if (!partial_write(builder->file, offset, builder->block, size, error))
        return false;
    /* The disk works while we parse, so that little is left for the final fsync. */
    sync_file_range(builder->file->fd, offset, size, SYNC_FILE_RANGE_WRITE);
    return true;
}

float *builder_row(Builder *builder)
{
    return (float *)(builder->block + bytes_held(builder));
}

static bool replace_row(Builder *builder, uint32_t row, GError **error)
{
    const float *fresh = builder_row(builder);
    size_t size = builder->row_bytes;
    builder->exact->data[row] = true;
    if (row < builder->written)
        return partial_write(builder->file, offset_of(builder, row), fresh, size, error);
    memcpy(builder->block + (row - builder->written) * size, fresh, size);
    return true;
}

/* Files list the commonest words first. So the first spelling keeps the row's place, and its
 * vector too, unless the folded spelling itself comes later. */
bool builder_add(Builder *builder, Span word, GError **error)
{
    GString *words = builder->words;
    size_t length = span_length(word);
    if (words->len > UINT32_MAX / 2)
        return FAIL(error, "the vectors' words take more than the limit of 2 GiB");
    uint32_t start = words->len;
    if (g_utf8_validate_len(word.begin, length, NULL))
        unicode_fold(words, word);
    else /* word2vec cuts long words in mid-character; they keep a row that no token finds */
        g_string_append_len(words, word.begin, length);
    guint8 exact = words->len - start == length && !memcmp(words->str + start, word.begin, length);
    g_string_append_c(words, '\0');

    WordIndex index = index_of(builder);
    uint32_t *slot = &builder->slots[store_probe(&index, words->str + start)];
    if (*slot) {
        g_string_truncate(words, start);
        return !exact || builder->exact->data[*slot - 1] || replace_row(builder, *slot - 1, error);
    }
    g_array_append_val(builder->starts, start);
    g_byte_array_append(builder->exact, &exact, 1);
    *slot = builder->starts->len;
    if (builder->starts->len > builder->slot_count / 8 * 5)
        grow_slots(builder);
    return bytes_held(builder) < BLOCK_BYTES || flush(builder, error);
}

static bool write_index(Builder *builder, GError **error)
{
    WordIndex index = index_of(builder);
    off_t slots_at = offset_of(builder, index.count);
    off_t starts_at = slots_at + sizeof(uint32_t) * index.slot_count;
    off_t words_at = starts_at + sizeof(uint32_t) * index.count;
    return partial_write(builder->file, slots_at, index.slots, starts_at - slots_at, error) &&
           partial_write(builder->file, starts_at, index.starts, words_at - starts_at, error) &&
           partial_write(builder->file, words_at, index.words, index.word_bytes, error);
}

bool builder_finish(Builder *builder, int64_t missing, GError **error)
{
    enum { SEAL_AGE = 60 }; /* seconds: no later write can land on the same time */
    if (!flush(builder, error) || !write_index(builder, error))
        return false;
    g_autofree char *checksum = store_body_checksum(builder->file->fd);
    if (!checksum)
        return FAIL(error, "%s: %s", builder->file->path, g_strerror(errno));
    StoreHeader header = {
        .magic = STORE_MAGIC,
        .version = STORE_VERSION,
        .dim = builder->dim,
        .count = builder->starts->len,
        .slot_count = builder->slot_count,
        .word_bytes = builder->words->len,
        .missing = missing,
        .sealed = g_get_real_time() / G_USEC_PER_SEC - SEAL_AGE,
    };
    memcpy(header.body_checksum, checksum, CHECKSUM_DIGITS);
    header.header_checksum = store_header_checksum(&header);
    if (!partial_write(builder->file, 0, &header, sizeof header, error))
        return false;
    store_seal(builder->file->fd, &header);
    return true;
}

Builder *builder_new(Partial *file, int dim)
{
    size_t row_bytes = sizeof(float) * row_padded(dim);
    Builder *builder = g_new(Builder, 1);
    *builder = (Builder){
        .file = file,
        .dim = dim,
        .row_bytes = row_bytes,
        .block = g_malloc0(BLOCK_BYTES + row_bytes),
        .starts = g_array_new(false, false, sizeof(uint32_t)),
        .words = g_string_new(NULL),
        .exact = g_byte_array_new(),
    };
    grow_slots(builder);
    return builder;
}

void builder_free(Builder *builder)
{
    if (!builder)
        return;
    g_free(builder->block);
    g_free(builder->slots);
    g_array_unref(builder->starts);
    g_string_free(builder->words, true);
    g_byte_array_unref(builder->exact);
    g_free(builder);
}

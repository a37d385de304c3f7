#include "engine/safetensors.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define OPENING "{\"__metadata__\":{\"checksum\":\""

enum {
    HEADER_AT = sizeof(uint64_t),
    DIGITS = 16,
    DIGITS_AT = HEADER_AT + sizeof OPENING - 1,
    HASHED_FROM = DIGITS_AT + DIGITS,
};

struct Safetensors {
    GMappedFile *mapping;
    json_t *header;
    const char *data;
    size_t data_size;
};

static size_t row_size(const Tensor *tensor)
{
    return tensor->shape[tensor->rank - 1] * (tensor->bytes ? 1 : sizeof(float));
}

static size_t row_count(const Tensor *tensor)
{
    size_t rows = 1;
    for (int axis = 0; axis < tensor->rank - 1; axis++)
        rows *= tensor->shape[axis];
    return rows;
}

static char *row_at(const Tensor *tensor, size_t row)
{
    return (char *)tensor->data + row * tensor->stride;
}

/* Of a file that has these bytes, and then these tensors' rows. */
static void checksum(const char *start, size_t size, const Tensor *tensors, int count,
                     char digits[DIGITS + 1])
{
    XXH3_state_t *state = XXH3_createState();
    XXH3_64bits_reset_withSeed(state, XXH3_64bits(start, DIGITS_AT));
    XXH3_64bits_update(state, start + HASHED_FROM, size - HASHED_FROM);
    for (int i = 0; i < count; i++)
        for (size_t row = 0; row < row_count(&tensors[i]); row++)
            XXH3_64bits_update(state, row_at(&tensors[i], row), row_size(&tensors[i]));
    snprintf(digits, DIGITS + 1, "%016" PRIx64, XXH3_64bits_digest(state));
    XXH3_freeState(state);
}

static json_t *entry_for(const Tensor *tensor, size_t offset)
{
    json_t *shape = json_array();
    for (int axis = 0; axis < tensor->rank; axis++)
        json_array_append_new(shape, json_integer(tensor->shape[axis]));
    size_t end = offset + row_count(tensor) * row_size(tensor);
    return json_pack("{ss so s[II]}", "dtype", tensor->bytes ? "U8" : "F32", "shape", shape,
                     "data_offsets", (json_int_t)offset, (json_int_t)end);
}

void safetensors_write(Outlet out, json_t *metadata, const Tensor *tensors, int count)
{
    json_auto_t *header = json_pack("{s{ss}}", "__metadata__", "checksum", "0123456789abcdef");
    json_object_update(json_object_get(header, "__metadata__"), metadata);
    size_t data_size = 0;
    for (const Tensor *tensor = tensors; tensor < tensors + count; tensor++) {
        json_object_set_new(header, tensor->name, entry_for(tensor, data_size));
        data_size += row_count(tensor) * row_size(tensor);
    }
    size_t text_size = json_dumpb(header, NULL, 0, JSON_COMPACT);
    uint64_t header_size = (text_size + 7) / 8 * 8; /* spaces align the data */
    size_t size = HEADER_AT + header_size;
    g_autofree char *start = g_malloc(size);
    memcpy(start, &header_size, sizeof header_size);
    memset(start + HEADER_AT, ' ', header_size);
    json_dumpb(header, start + HEADER_AT, text_size, JSON_COMPACT);
    char digits[DIGITS + 1];
    checksum(start, size, tensors, count, digits);
    memcpy(start + DIGITS_AT, digits, DIGITS);

    out.put(out.to, start, size);
    for (const Tensor *tensor = tensors; tensor < tensors + count; tensor++)
        for (size_t row = 0; row < row_count(tensor); row++)
            out.put(out.to, row_at(tensor, row), row_size(tensor));
}

static bool verify(Safetensors *file)
{
    const char *start = g_mapped_file_get_contents(file->mapping);
    size_t size = g_mapped_file_get_length(file->mapping);
    if (size < HASHED_FROM)
        return false;
    uint64_t header_size;
    memcpy(&header_size, start, sizeof header_size);
    char digits[DIGITS + 1];
    checksum(start, size, NULL, 0, digits);
    if (memcmp(start + DIGITS_AT, digits, DIGITS) != 0 || header_size > size - HEADER_AT)
        return false;
    file->header = json_loadb(start + HEADER_AT, header_size, 0, NULL);
    file->data = start + HEADER_AT + header_size;
    file->data_size = size - HEADER_AT - header_size;
    return file->header != NULL;
}

Safetensors *safetensors_open(const char *path, GError **error)
{
    g_autoptr(Safetensors) file = g_new0(Safetensors, 1);
    file->mapping = g_mapped_file_new(path, false, error);
    if (!file->mapping)
        return NULL;
    if (!verify(file)) {
        (void)FAIL(error, "%s is damaged or cut short: its checksum does not match", path);
        return NULL;
    }
    return g_steal_pointer(&file);
}

void safetensors_close(Safetensors *file)
{
    g_clear_pointer(&file->mapping, g_mapped_file_unref);
    json_decref(file->header);
    g_free(file);
}

const char *safetensors_metadata(const Safetensors *file, const char *key)
{
    return json_string_value(json_object_get(json_object_get(file->header, "__metadata__"), key));
}

static bool locate(const Safetensors *file, const char *name, json_int_t *begin, json_int_t *end)
{
    return json_unpack(file->header, "{s{s[II]}}", name, "data_offsets", begin, end) == 0 &&
           *begin >= 0 && *begin <= *end && (size_t)*end <= file->data_size;
}

GBytes *safetensors_bytes(const Safetensors *file, const char *name)
{
    json_int_t begin;
    json_int_t end;
    return locate(file, name, &begin, &end) ? g_bytes_new(file->data + begin, end - begin) : NULL;
}

char *safetensors_text(const Safetensors *file, const char *name)
{
    json_int_t begin;
    json_int_t end;
    return locate(file, name, &begin, &end) ? g_strndup(file->data + begin, end - begin) : NULL;
}

bool safetensors_read(const Safetensors *file, const Tensor *tensor)
{
    json_int_t begin;
    json_int_t end;
    if (!locate(file, tensor->name, &begin, &end))
        return false;
    json_auto_t *expected = entry_for(tensor, begin);
    if (!json_equal(expected, json_object_get(file->header, tensor->name)))
        return false;
    for (size_t row = 0; row < row_count(tensor); row++)
        memcpy(row_at(tensor, row), file->data + begin + row * row_size(tensor), row_size(tensor));
    return true;
}

bool safetensors_read_all(const Safetensors *file, const GArray *tensors, GError **error)
{
    for (guint i = 0; i < tensors->len; i++)
        if (!safetensors_read(file, &g_array_index(tensors, Tensor, i)))
            return FAIL(error, "its weights %s are missing or misshapen",
                        g_array_index(tensors, Tensor, i).name);
    return true;
}

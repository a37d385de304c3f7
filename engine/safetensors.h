/* The safetensors container: a little-endian u64, a JSON header of that many bytes, then each
 * tensor's row-major data. The format has no checksum, so ours begin their metadata with
 * "checksum": 16 hex digits, the XXH3 hash of the bytes after them, seeded with that of the bytes
 * before. */
#pragma once

#include "datasets/error.h"
#include "engine/outlet.h"

#include <jansson.h>

typedef struct {
    const char *name;
    bool bytes; /* U8; otherwise F32 */
    int rank;
    int64_t shape[4];
    size_t stride; /* bytes from one row to the next in memory; a file's rows have no padding */
    void *data;
} Tensor;

/* `metadata` is an object of strings. */
void safetensors_write(Outlet out, json_t *metadata, const Tensor *tensors, int count);

typedef struct Safetensors Safetensors;

/* Maps a file and verifies its checksum. */
Safetensors *safetensors_open(const char *path, GError **error);
void safetensors_close(Safetensors *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Safetensors, safetensors_close)

/* A value of the metadata, or NULL. */
const char *safetensors_metadata(const Safetensors *file, const char *key);

/* A copy of a tensor's bytes, or NULL if there is no such tensor. */
GBytes *safetensors_bytes(const Safetensors *file, const char *name);

/* The same with a NUL after them. */
char *safetensors_text(const Safetensors *file, const char *name);

/* Fills tensor->data. False if the file lacks a tensor of that name, type and shape. */
bool safetensors_read(const Safetensors *file, const Tensor *tensor);

/* The same for an array of Tensor, with an error that names the one at fault. */
bool safetensors_read_all(const Safetensors *file, const GArray *tensors, GError **error);

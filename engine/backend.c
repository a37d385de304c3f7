#include "engine/backend.h"

void *backend_allocate(const Backend *backend, size_t size, GError **error)
{
    void *block = backend->allocate(size);
    if (!block) {
        g_autofree char *amount = g_format_size(size);
        (void)FAIL(error, "no room for %s: lower dim, slices or batch", amount);
    }
    return block;
}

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

bool backend_move(const Backend *backend, void *host, void *remote, size_t size,
                  Direction direction, GError **error)
{
    return direction == TO_HOST ? backend->remote->copy(host, remote, size, error)
                                : backend->remote->copy(remote, host, size, error);
}

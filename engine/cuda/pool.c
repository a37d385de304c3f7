#include "engine/cuda/plan.h"

/* Chunks grow with the plan, because each costs a wait for the whole card when it is freed. */
enum { LEAST_CHUNK = 256 << 10, MOST_CHUNK = 64 << 20, CACHE_LINE = 128 };

Pool pool_start(const Driver *driver)
{
    return (Pool){.driver = driver,
                  .chunks = g_ptr_array_new_with_free_func(driver->release),
                  .apart = g_getenv("DYMEM_CUDA_APART") != NULL};
}

void pool_clear(Pool *pool)
{
    g_ptr_array_unref(pool->chunks);
}

static void *take_chunk(Pool *pool, size_t size)
{
    void *chunk = NULL;
    pool->problem = pool->driver->allocate(&chunk, size);
    if (chunk)
        g_ptr_array_add(pool->chunks, chunk);
    return pool->problem ? NULL : chunk;
}

void *pool_take(Pool *pool, size_t size)
{
    pool->total += size;
    if (pool->problem || size == 0)
        return NULL;
    if (pool->apart || size > MOST_CHUNK / 2)
        return take_chunk(pool, size);
    size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    if (size > pool->left) {
        pool->left = CLAMP(pool->total + CACHE_LINE, LEAST_CHUNK, MOST_CHUNK);
        if (!(pool->next = take_chunk(pool, pool->left)))
            return NULL;
    }
    pool->left -= size;
    pool->next += size;
    return pool->next - size;
}

void *pool_upload(Pool *pool, const GArray *items)
{
    size_t size = (size_t)items->len * g_array_get_element_size((GArray *)items);
    void *copy = pool_take(pool, size);
    if (copy)
        pool->problem = pool->driver->copy(copy, items->data, size);
    return copy;
}

/* Where a file's bytes go, piece by piece. Whoever made it learns afterwards whether they arrived.
 */
#pragma once

#include <glib.h>

typedef struct {
    void (*put)(void *to, const void *bytes, size_t size);
    void *to;
} Outlet;

static inline void outlet_append(void *string, const void *bytes, size_t size)
{
    g_string_append_len(string, bytes, (gssize)size);
}

static inline Outlet outlet_to_memory(GString *string)
{
    return (Outlet){outlet_append, string};
}

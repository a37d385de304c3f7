/* How slow work tells another thread how far it is, and learns that it should give up. */
#pragma once

#include "datasets/error.h"

#include <stdatomic.h>

typedef struct {
    _Atomic(const char *) stage; /* a string literal, such as "importing vectors", or NULL */
    _Atomic double fraction;     /* of that stage; negative when it cannot be known */
    atomic_bool cancelled;
} Progress;

/* Records how far the work is. False, with ERROR_CANCELLED, once it should stop.
 * `progress` may be NULL. */
static inline bool progress_report(Progress *progress, const char *stage, double fraction,
                                   GError **error)
{
    if (!progress)
        return true;
    progress->stage = stage;
    progress->fraction = fraction;
    if (!progress->cancelled)
        return true;
    g_set_error_literal(error, DYMEM_ERROR, ERROR_CANCELLED, "cancelled");
    return false;
}

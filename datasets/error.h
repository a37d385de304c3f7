/* The one error domain. A message is a single line that names the cause and, where there is one,
 * the fix; it starts in lower case or with a file's name, and has no full stop. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define DYMEM_ERROR g_quark_from_static_string("dymem")

typedef enum {
    ERROR_FAILED = 1, /* the request made sense, but could not be met; exit status 1 */
    ERROR_USAGE = 2,  /* a wrong command, argument or setting; exit status 2 */
    ERROR_CANCELLED = 3,
} ErrorCode;

/* GLib's errors of files pass through as they are, and number their codes in another way. */
static inline bool error_is_cancellation(const GError *error)
{
    return g_error_matches(error, DYMEM_ERROR, ERROR_CANCELLED);
}

/* Sets `error` and is false, so that a function can end with `return FAIL(error, ...)`. */
#define FAIL(error, ...) (g_set_error(error, DYMEM_ERROR, ERROR_FAILED, __VA_ARGS__), false)
#define FAIL_USAGE(error, ...) (g_set_error(error, DYMEM_ERROR, ERROR_USAGE, __VA_ARGS__), false)

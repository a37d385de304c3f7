/* A window on a source, in UTF-8, read by lines with any line end. It holds everything since the
 * last mark, so that a reader can look ahead and come back. Reading moves the window: a pointer
 * into it lasts until the next call. */
#pragma once

#include "datasets/source.h"
#include "datasets/unicode.h"

#include <stdint.h>

typedef struct Input Input;

/* `encoding` is an iconv name, or NULL to take the bytes as they are. It borrows `source`. */
Input *input_new(Source *source, const char *encoding, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* The next line without its end; `line->begin` is NULL when there are no more. */
bool input_raw_line(Input *input, Span *line, GError **error);

/* The same, but once `size` bytes have come it gives those, without waiting for the end. */
bool input_glance(Input *input, size_t size, Span *line, GError **error);

/* The next line, where one that is not UTF-8 is an error. */
bool input_line(Input *input, Span *line, GError **error);

/* Passes over blank lines, and marks each in turn. */
bool input_filled_line(Input *input, Span *line, GError **error);

/* The bytes ahead: at least `size`, unless the source ends first. A NUL follows them. */
bool input_peek(Input *input, size_t size, Span *ahead, GError **error);
void input_skip(Input *input, size_t size);

/* All that is left, for a format that is held whole. */
bool input_rest(Input *input, Span *rest, GError **error);

/* Forgets all but the checksum, once the source has moved to another member of its archive. */
void input_restart(Input *input);

void input_mark(Input *input);
void input_rewind(Input *input);

/* Whether `count` more lines, or the end, can be had without waiting. Blank lines count only if
 * `blank_too`, and a line end between two `quote` characters does not, unless that is 0. */
bool input_ready(Input *input, int count, bool blank_too, char quote);

/* The number of the last line given, from 1. */
int64_t input_line_number(const Input *input);

/* A hash of the unpacked bytes so far: 32 hexadecimal digits. */
char *input_checksum(const Input *input);

/* Sets `error` to "FILE:LINE: message". */
void input_set_error(const Input *input, int64_t line, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
#define FAIL_AT(input, line, error, ...) (input_set_error(input, line, error, __VA_ARGS__), false)

#define NOT_UTF8 "this is not UTF-8 text; name its encoding, as in encoding=windows-1252 or utf-16"

/* Typed text to examples. Square brackets mark terms: "Nice [place] but awful [burgers]". */
#pragma once

#include "datasets/error.h"
#include "datasets/example.h"

typedef struct {
    char *text;       /* without its brackets */
    GArray *examples; /* of Example, which point into this struct; empty when nothing is asked */
    GStringChunk *store;
} Marked;

/* One example per bracketed term, then one for `aspect` if that is not NULL. For TASK_TERM,
 * `aspect` is looked for as whole words, and it is an error ("not in the text") if it is absent.
 * For TASK_CATEGORY it is taken as it is. TASK_MESSAGE gives one example, and leaves brackets
 * alone. */
Marked *marked_parse(const char *typed, const char *aspect, Task task, GError **error);
void marked_free(Marked *marked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Marked, marked_free)

/* An example's text as it would be typed, with its term in brackets. Where brackets are marks, the
 * text's own become parentheses. */
char *marks_write(const Example *example, Task task);

/* Where `term` stands in `text` as whole words, for the `ordinal`th time counting from 0. The exact
 * spelling is preferred; then any with the same tokens. False if there is no such place. */
bool marks_find(const char *text, const char *term, int ordinal, int32_t *begin, int32_t *end);

/* What every reader produces and every model answers: a text, and what is asked about it. */
#pragma once

#include <stdint.h>

typedef enum { TASK_AUTO, TASK_TERM, TASK_CATEGORY, TASK_MESSAGE } Task;

/* "auto", "term", "category", "message", NULL. */
extern const char *const task_names[];

typedef struct {
    const char *text;   /* valid UTF-8 */
    const char *aspect; /* the term or the category; NULL for a whole message */
    int32_t begin, end; /* a term's bytes in `text`; both 0 for any other aspect */
    const char *label;  /* NULL when there is none */
} Example;

/* Labelled examples, made ready to be answered and sliced. Immutable and counted; any thread may
 * call these. */
#pragma once

#include "sessions/material.h"

/* What is known of a text, which several examples may share. */
typedef struct {
    const char *words; /* see cases_fold() */
    int length;        /* in words */
    bool opposite;     /* see opposites.h */
} CaseText;

typedef struct {
    Dataset *file;
    bool dev;        /* so members that refit have seen them, and must not answer */
    Part part;       /* the examples whose label the model knows */
    json_t *skipped; /* {reason: count} */
    GArray *texts;   /* of CaseText */
    int *text_of;    /* by example */
} Cases;

/* Takes the file. An error if the model knows none of its labels. */
Cases *cases_new(Dataset *file, bool dev, const Model *model, GError **error);
Cases *cases_ref(Cases *cases);
void cases_unref(Cases *cases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cases, cases_unref)

static inline const Example *cases_example(const Cases *cases, int index)
{
    return &g_array_index(cases->part.examples, Example, index);
}

static inline CaseText *cases_text(const Cases *cases, int index)
{
    return &g_array_index(cases->texts, CaseText, cases->text_of[index]);
}

/* A text's folded words between line breaks, so that strstr() finds whole words and phrases. It
 * leaves the words in `tokens`. */
char *cases_fold(const char *text, Tokens *tokens);

/* One line of a lexicon, in each form that lexicons are published in. */
#pragma once

#include "datasets/unicode.h"

#include <stdint.h>

typedef enum {
    FORM_MPQA,     /* type=weaksubj len=1 word1=abandon priorpolarity=negative */
    FORM_COUNTED,  /* term, PMI, positive count, negative count: NRC's form */
    FORM_SCORED,   /* term, score, and anything else: VADER and AFINN */
    FORM_LABELLED, /* term, then positive, negative or neutral */
    FORM_WORDS,    /* a term alone: Hu and Liu */
} Form;

typedef struct {
    Form form;
    char separator;
    bool quoted;  /* a field may be in quotes, as in CSV */
    bool swapped; /* the score or polarity comes first, and then only the term */
} Layout;

typedef struct {
    GString *term;
    double score; /* on the file's own scale; 1 for a term alone */
    double seen;  /* both counts together, in FORM_COUNTED */
} Entry;

/* False if the line, which is UTF-8, does not fit the layout. */
bool entry_parse(Entry *entry, Span line, Layout layout);

/* The layout of the line. Any line that has no other is taken for a term alone. */
Layout entry_recognise(Entry *entry, Span line);

/* What a line of that layout holds, for messages. */
const char *entry_expected(Layout layout);

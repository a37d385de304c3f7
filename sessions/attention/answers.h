/* Puts sentences to several models at once, on a job's thread. */
#pragma once

#include "sessions/attention/reel.h"
#include "sessions/workbench.h"

typedef struct {
    const GPtrArray *runs;
    const Moment *moments; /* for each run, weights to use instead if it has any; or NULL */
    json_t *sentences;     /* which it takes */
    json_t *samples;       /* to explain if they give no rows, or NULL; it takes these too */
    Inquiry inquiry;
    bool lenient; /* it is no error if no model can answer */
} Asked;

/* The value has a row for each sentence, run and aspect. A run that cannot answer has its
 * "objection" in place of a label and weights. */
Job *answers_start(Workbench *workbench, Asked asked);

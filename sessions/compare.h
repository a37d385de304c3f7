/* Two runs side by side, on the same examples. */
#pragma once

#include "sessions/workbench.h"

typedef struct {
    Run *runs[2];
    const char *file; /* labelled, or a data set's name; NULL for the runs' saved answers on dev */
    json_t *options;  /* how to read it */
    int shown;        /* how many disagreements a report is to list */
} Comparison;

/* In the value, every pair is the first run's and then the second's:
 *   {"runs", "on" ("dev" or the file), "settings": {name: pair} of those that differ, "changes",
 *    "scores", "difference" (of F1, the first less the second), "p", "only_right" (counts),
 *    "accuracy_p", "shown", "disagreements": [{"text", "aspect", "from", "to", "label",
 *    "predicted"}]}
 * See significance.h for the tests. */
Job *compare_runs(Workbench *workbench, Comparison comparison);

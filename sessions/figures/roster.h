/* A list of runs as it is shown: a heading over each group, and a column for each setting that is
 * not the same in all, unless that is only because their defaults differ. */
#pragma once

#include "sessions/figures/tabular.h"

#include <jansson.h>

typedef struct {
    json_t *summary;  /* for a heading, its first member's */
    const char *name; /* of the run, or the group */
    int members;      /* of a heading, how many follow; otherwise 0 */
    bool grouped;     /* it is under a heading */
} RosterRow;

typedef struct {
    json_t *summaries;
    GStringChunk *names;  /* copied, since a rename changes a summary in place */
    GArray *rows;         /* of RosterRow */
    GPtrArray *differing; /* of const Setting */
    guint signature;      /* of the runs that those were found from */
    bool exact;           /* reals keep all their digits */
} Roster;

/* From what query_runs() gave. If the runs are those of `before`, which may be NULL, their settings
 * are not compared again. */
Roster *roster_new(json_t *summaries, const Roster *before);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

static inline const RosterRow *roster_row(const Roster *roster, int index)
{
    return &g_array_index(roster->rows, RosterRow, index);
}

/* The row of the run with that name, or -1. */
int roster_find(const Roster *roster, const char *name);

/* Of `count` rows from `first`. */
Tabular *roster_table(const Roster *roster, int first, int count);

/* The key that sorts by one of that table's columns; NULL beyond the last. */
const char *roster_key(const Roster *roster, int column);

/* For a paper: a row for each group or lone run, with all that differs, and its scores. With
 * `split`, a deviation has a column of its own, so that every score is a number. */
Tabular *roster_results(const Roster *roster, bool split);

/* Whether a setting can change what a run learns or how it is scored. */
bool roster_matters(const char *setting);

/* Paths with commas between, without their folders. */
char *roster_file_names(const char *paths);

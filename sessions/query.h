/* Choosing and ordering runs by their summaries. A key is a column of the list of runs (run, state,
 * dev, test, data, epoch, time, started, group, parent, notes) or a setting; the settings dev and
 * test go by dev_file and test_file. */
#pragma once

#include "datasets/error.h"

#include <jansson.h>

/* Those columns, then NULL. */
const char *query_column(int index);

/* A new array of the summaries that pass every term of `filter`, ordered by the key `sort`, with
 * each group's together at the place of its mean. Either may be NULL.
 *
 * Terms have spaces between. One is a word to look for, or a key, one of = != < <= > >=, and a
 * value; after = and != that may be a list of patterns, as in model=holo,*lstm. Scores sort from
 * the highest and all else from the lowest, unless the key starts with '-'. */
json_t *query_runs(json_t *summaries, const char *filter, const char *sort, GError **error);

/* Whether that sort puts the highest first. */
bool query_descends(const char *sort);

/* Counts the n-grams of positive and of negative texts, and scores them. */
#pragma once

#include "datasets/lexicon.h"

typedef struct Pmi Pmi;

Pmi *pmi_new(void);
void pmi_free(Pmi *pmi);

/* Before any text: no n-gram will hold this folded word, or reach across it. */
void pmi_exclude(Pmi *pmi, const char *word);

void pmi_add(Pmi *pmi, const Tokens *tokens, bool positive);

/* Appends a line in NRC's form for each n-gram seen more than TOO_RARE times, from the highest
 * score down and then by spelling. `written[n - 1]` goes up for each. */
bool pmi_write(Pmi *pmi, GString *out, int64_t written[LONGEST_NGRAM], Progress *progress,
               GError **error);

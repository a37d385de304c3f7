/* Sentiment lexicons: what is known of an n-gram before any training. Several files make one
 * lexicon, which is immutable, so any thread may read it. */
#pragma once

#include "datasets/catalogue.h"
#include "datasets/progress.h"
#include "datasets/tokens.h"

#include <jansson.h>

enum { LONGEST_NGRAM = 3, PMI_BINS = 5, MANUAL_SCORES = 5 };

/* An n-gram that was seen no more often than this has no PMI worth keeping. */
enum { TOO_RARE = 5 };

/* As DAG-LSTM takes it. Zero in a field means that no lexicon of that kind has the n-gram. */
typedef struct {
    uint8_t bin;    /* 1 to 5: a PMI in (-inf, -2], (-2, -1], (-1, 1), [1, 2) or [2, inf) */
    uint8_t manual; /* 1 to 5: a score by people of -1, -0.5, 0, 0.5 or 1 */
} Prior;

/* One for each length of n-gram that ends at a word. */
typedef Prior Priors[LONGEST_NGRAM];

typedef struct Lexicon Lexicon;

/* The paths that a list such as "mpqa,words.txt@negative" stands for. A name in the catalogue gives
 * each of its files, tagged with its encoding. */
GStrv lexicon_locate(const Places *places, const char *list, GError **error);

/* `paths` ends in NULL, and each may end in tags: @positive, @negative, @pmi, or an encoding, as in
 * words.txt@latin1. `encoding`, which may be NULL, is for those that name none. */
Lexicon *lexicon_read(const char *const *paths, const char *encoding, Progress *progress,
                      GError **error);
void lexicon_free(Lexicon *lexicon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lexicon, lexicon_free)

/* {"unigrams", "bigrams", "trigrams", "automatic", "manual"} count distinct n-grams, and "skipped":
 * {"too rare", "too long", "empty"} the entries left out, which a restored lexicon gives as 0. */
json_t *lexicon_facts(const Lexicon *lexicon);

/* For each token, the priors of the n-grams that end there: `priors[token][n - 1]`. */
void lexicon_match(const Lexicon *lexicon, const Tokens *tokens, Priors *priors);

/* The whole lexicon as bytes for a saved model, which the lexicon keeps; and the reverse. */
GBytes *lexicon_bytes(const Lexicon *lexicon);
Lexicon *lexicon_restore(GBytes *bytes, GError **error);

/* Sentiment lexicons: what is known of an n-gram before any training. Several files make one
 * lexicon, which is immutable, so any thread may read it. */
#pragma once

#include "datasets/progress.h"
#include "datasets/tokens.h"

enum { LONGEST_NGRAM = 3, PMI_BINS = 5 };

/* As DAG-LSTM takes it. Zero in a field means that no lexicon of that kind has the n-gram. */
typedef struct {
    uint8_t bin;    /* 1 to 5: a PMI in (-inf, -2], (-2, -1], (-1, 1), [1, 2) or [2, inf) */
    uint8_t manual; /* 1 to 5: a score by people of -1, -0.5, 0, 0.5 or 1 */
} Prior;

typedef struct Lexicon Lexicon;

/* `paths` ends in NULL. `encoding` may be NULL. */
Lexicon *lexicon_read(const char *const *paths, const char *encoding, Progress *progress,
                      GError **error);
void lexicon_free(Lexicon *lexicon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lexicon, lexicon_free)

/* For each token, the priors of the n-grams that end there: `priors[token][n - 1]`. */
void lexicon_match(const Lexicon *lexicon, const Tokens *tokens, Prior (*priors)[LONGEST_NGRAM]);

/* The whole lexicon as bytes for a saved model, which the lexicon keeps; and the reverse. */
GBytes *lexicon_bytes(const Lexicon *lexicon);
Lexicon *lexicon_restore(GBytes *bytes, GError **error);

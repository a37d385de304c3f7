#include "engine/sharing.h"

G_STATIC_ASSERT((int)SHARED_ROWS == PMI_BINS && (int)SHARED_ROWS == MANUAL_SCORES);

void sharing_apply(const Vocabulary *vocabulary, const Lexicon *lexicon, const Tokens *tokens,
                   int32_t *ids)
{
    int32_t before = vocabulary_shared(vocabulary) - 1; /* a Prior's fields count from 1 */
    int count = (int)tokens->list->len;
    g_autofree Priors *priors = g_new(Priors, count);
    lexicon_match(lexicon, tokens, priors);
    for (int t = 0; t < count; t++) {
        int score = priors[t][0].manual ?: priors[t][0].bin;
        if (score && (ids[t] == WORD_UNKNOWN || ids[t] > before))
            ids[t] = before + score;
    }
    /* A phrase that people scored, such as "not bad", overrules its words and any shorter phrase.
     * PMI lexicons hold nearly every common phrase, and would leave no word its own row. */
    for (int n = 2; n <= LONGEST_NGRAM; n++)
        for (int t = n - 1; t < count; t++)
            for (int back = 0; priors[t][n - 1].manual && back < n; back++)
                ids[t - back] = before + priors[t][n - 1].manual;
}

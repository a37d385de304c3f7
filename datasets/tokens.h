/* The tokeniser: a text to its words, case-folded and normalised.
 *
 * English splits as GloVe has it: do|n't, ca|n't, it|'s, well|-|known, but 3.5, 10,000, 7:30 and
 * o'clock whole. A hashtag, a mention, a URL, an emoticon, an emoji and a run of dots or dashes are
 * one token each. Words beyond ASCII follow Unicode's boundaries, by dictionary where a script has
 * no spaces. */
#pragma once

#include "datasets/example.h"

#include <glib.h>

/* Models record this. Raise it when any text would split or fold differently. */
enum { TOKENISER_VERSION = 1 };

typedef struct {
    int32_t begin, end; /* bytes in the text, as it was written */
    int32_t word;       /* where its folded form starts in Tokens.words */
} Token;

/* One text's tokens. It is reused from text to text, by one thread at a time. */
typedef struct {
    GArray *list;          /* of Token */
    GString *words;        /* the folded forms, each ending in NUL */
    int term, term_length; /* which tokens are the term; both 0 when there is none */
    struct UBreakIterator *word_breaks, *character_breaks; /* ICU's, opened when first needed */
} Tokens;

Tokens *tokens_new(void);
void tokens_free(Tokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tokens, tokens_free)

/* Replaces the content with the example's words. A term's two ends always split words. */
void tokens_split(Tokens *tokens, const Example *example);

static inline const char *tokens_word(const Tokens *tokens, int index)
{
    return tokens->words->str + g_array_index(tokens->list, Token, index).word;
}

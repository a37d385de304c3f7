/* Words to ids, fixed when a run starts. Id 0 is any unknown word; the training words follow, which
 * have rows of their own in a model; id vocabulary_own() + r is row r of the pretrained store.
 * Immutable and counted, so any thread may hold and read one. */
#pragma once

#include "datasets/example.h"
#include "datasets/vectors.h"

enum { WORD_UNKNOWN = 0, SHARED_ROWS = 5 };

typedef struct Vocabulary Vocabulary;

/* The words of `examples` (an array of Example), commonest first, plus the first `vector_words` of
 * `vectors`, which it takes and which may be NULL. Unless `most` is 0, only that many training
 * words are kept. Unless `rare` is 0, the words used fewer times
 * than that are preceded by SHARED_ROWS names that no text can spell. */
Vocabulary *vocabulary_build(const GArray *examples, int most, int rare, Vectors *vectors,
                             int vector_words);

/* The same vocabulary again, from what vocabulary_words() gave. It takes `vectors`. */
Vocabulary *vocabulary_restore(const char *words, Vectors *vectors, int vector_words);

Vocabulary *vocabulary_ref(Vocabulary *vocabulary);
void vocabulary_unref(Vocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vocabulary, vocabulary_unref)

/* The training words in the order of their ids, each followed by a newline. */
const char *vocabulary_words(const Vocabulary *vocabulary);

/* How many ids have rows of their own: the training words and WORD_UNKNOWN. */
int vocabulary_own(const Vocabulary *vocabulary);

/* The first of the shared ids, which all rare words' ids follow; or WORD_UNKNOWN if it has none. */
int32_t vocabulary_shared(const Vocabulary *vocabulary);

const Vectors *vocabulary_vectors(const Vocabulary *vocabulary);

/* The id of a folded word. */
int32_t vocabulary_find(const Vocabulary *vocabulary, const char *word);

/* The pretrained vector of any id, or NULL. A training word has one wherever it is in the file. */
const float *vocabulary_vector(const Vocabulary *vocabulary, int32_t id);

/* Copies that vector, or is false. */
bool vocabulary_copy_vector(const Vocabulary *vocabulary, int32_t id, float *to);

/* Keeps the training words' vectors at hand, for many models to start from. It is the one change
 * that a vocabulary allows, and only before another thread has it. */
void vocabulary_preload(Vocabulary *vocabulary);

#include "datasets/vocabulary.h"

#include "datasets/tokens.h"

/* No token has a space in it. */
static const char *const shared_names[SHARED_ROWS] = {"prior -2", "prior -1", "prior 0", "prior 1",
                                                      "prior 2"};

struct Vocabulary {
    atomic_int references;
    char *listing;    /* the training words, a line each */
    char *spellings;  /* the same, each ending in NUL */
    GPtrArray *words; /* into `spellings`, by id */
    GHashTable *ids;
    Vectors *vectors;
    int vector_words;
    float **preloaded; /* by id, for the training words; or NULL */
};

typedef struct {
    int64_t uses;
    char word[];
} Tally;

static void count_words(GHashTable *tallies, Tokens *tokens, const Example *example)
{
    tokens_split(tokens, example);
    for (guint i = 0; i < tokens->list->len; i++) {
        const char *word = tokens_word(tokens, i);
        Tally *tally = g_hash_table_lookup(tallies, word);
        if (!tally) {
            size_t size = strlen(word) + 1;
            tally = g_malloc0(sizeof(Tally) + size);
            g_hash_table_insert(tallies, memcpy(tally->word, word, size), tally);
        }
        tally->uses++;
    }
}

static int commonest_first(const void *left, const void *right)
{
    const Tally *a = left, *b = right;
    return a->uses == b->uses ? strcmp(a->word, b->word) : a->uses > b->uses ? -1 : 1;
}

static void list_word(GString *listing, const char *word)
{
    g_string_append_c(g_string_append(listing, word), '\n');
}

Vocabulary *vocabulary_build(const GArray *examples, int most, int rare, Vectors *vectors,
                             int vector_words)
{
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(Tokens) tokens = tokens_new();
    for (guint i = 0; i < examples->len; i++) {
        const Example *example = &g_array_index(examples, Example, i);
        count_words(tallies, tokens, example);
        if (example->aspect && !example->end) /* a category's words are not in the text */
            count_words(tallies, tokens, &(Example){.text = example->aspect});
    }

    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(tallies), commonest_first);
    g_autoptr(GString) listing = g_string_new(NULL);
    const GList *item = sorted;
    const GList *end = most ? g_list_nth(sorted, most) : NULL;
    for (; item != end && ((Tally *)item->data)->uses >= rare; item = item->next)
        list_word(listing, ((Tally *)item->data)->word);
    for (int i = 0; rare && i < SHARED_ROWS; i++)
        list_word(listing, shared_names[i]);
    for (; item != end; item = item->next)
        list_word(listing, ((Tally *)item->data)->word);
    return vocabulary_restore(listing->str, vectors, vector_words);
}

Vocabulary *vocabulary_restore(const char *words, Vectors *vectors, int vector_words)
{
    Vocabulary *vocabulary = g_new(Vocabulary, 1);
    *vocabulary = (Vocabulary){
        .references = 1,
        .listing = g_strdup(words),
        .spellings = g_strdup(words),
        .words = g_ptr_array_new(),
        .ids = g_hash_table_new(g_str_hash, g_str_equal),
        .vectors = vectors,
        .vector_words = vectors ? vector_words : 0,
    };
    g_ptr_array_add(vocabulary->words, NULL); /* WORD_UNKNOWN */
    for (char *word = vocabulary->spellings, *end; (end = strchr(word, '\n')); word = end + 1) {
        *end = '\0';
        g_hash_table_insert(vocabulary->ids, word, GUINT_TO_POINTER(vocabulary->words->len));
        g_ptr_array_add(vocabulary->words, word);
    }
    return vocabulary;
}

Vocabulary *vocabulary_ref(Vocabulary *vocabulary)
{
    vocabulary->references++;
    return vocabulary;
}

void vocabulary_unref(Vocabulary *vocabulary)
{
    if (!vocabulary || --vocabulary->references)
        return;
    for (int id = 0; vocabulary->preloaded && id < vocabulary_own(vocabulary); id++)
        g_free(vocabulary->preloaded[id]);
    g_free(vocabulary->preloaded);
    g_free(vocabulary->listing);
    g_free(vocabulary->spellings);
    g_ptr_array_unref(vocabulary->words);
    g_hash_table_unref(vocabulary->ids);
    vectors_free(vocabulary->vectors);
    g_free(vocabulary);
}

const char *vocabulary_words(const Vocabulary *vocabulary)
{
    return vocabulary->listing;
}

int vocabulary_own(const Vocabulary *vocabulary)
{
    return vocabulary->words->len;
}

int32_t vocabulary_shared(const Vocabulary *vocabulary)
{
    int32_t first = GPOINTER_TO_INT(g_hash_table_lookup(vocabulary->ids, shared_names[0]));
    return first + SHARED_ROWS <= vocabulary_own(vocabulary) ? first : WORD_UNKNOWN;
}

const Vectors *vocabulary_vectors(const Vocabulary *vocabulary)
{
    return vocabulary->vectors;
}

int32_t vocabulary_find(const Vocabulary *vocabulary, const char *word)
{
    int32_t id = GPOINTER_TO_INT(g_hash_table_lookup(vocabulary->ids, word));
    if (id != WORD_UNKNOWN || !vocabulary->vector_words)
        return id;
    int32_t row = vectors_find(vocabulary->vectors, word);
    return row >= 0 && row < vocabulary->vector_words ? vocabulary_own(vocabulary) + row : id;
}

const float *vocabulary_vector(const Vocabulary *vocabulary, int32_t id)
{
    const Vectors *vectors = vocabulary->vectors;
    if (!vectors || id == WORD_UNKNOWN)
        return NULL;
    int own = vocabulary_own(vocabulary);
    int32_t row = id < own ? vectors_find(vectors, vocabulary->words->pdata[id]) : id - own;
    return row < 0 ? NULL : vectors_rows(vectors) + (size_t)row * row_padded(vectors_dim(vectors));
}

bool vocabulary_copy_vector(const Vocabulary *vocabulary, int32_t id, float *to)
{
    bool at_hand = vocabulary->preloaded && id < vocabulary_own(vocabulary);
    const float *vector = at_hand ? vocabulary->preloaded[id] : vocabulary_vector(vocabulary, id);
    if (vector && at_hand)
        memcpy(to, vector, sizeof(float) * vectors_dim(vocabulary->vectors));
    else if (vector)
        vectors_copy(vocabulary->vectors, vector, to);
    return vector;
}

void vocabulary_preload(Vocabulary *vocabulary)
{
    float **preloaded = g_new0(float *, vocabulary_own(vocabulary));
    for (int id = 0; vocabulary->vectors && id < vocabulary_own(vocabulary); id++) {
        g_autofree float *vector = g_new(float, vectors_dim(vocabulary->vectors));
        if (vocabulary_copy_vector(vocabulary, id, vector))
            preloaded[id] = g_steal_pointer(&vector);
    }
    vocabulary->preloaded = preloaded;
}

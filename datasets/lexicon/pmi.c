/* Most distinct n-grams are seen once, so a table of them all would be large and nearly all waste.
 * Instead the corpus is kept as word ids. Each use of a common word is filed under that word, with
 * the two words that follow; once a word's uses are sorted, its bigrams and trigrams are runs. This
 * takes 12 bytes a token, however varied the texts. */
#include "datasets/lexicon/pmi.h"

#include <inttypes.h>
#include <math.h>

enum { BREAK = 0 }; /* the id of a text's end, and of a word that no n-gram may hold */

typedef struct {
    uint32_t id;
    uint32_t seen[2]; /* in negative texts, and in positive */
    char spelling[];
} Word;

struct Pmi {
    GHashTable *by_spelling;
    GPtrArray *words; /* by id */
    GArray *corpus;   /* of uint32_t: id << 1 | positive, with two breaks after each text */
    int64_t tokens[2];
};

/* One use of a word: the next word's id << 32 | the id after that << 1 | positive. */
typedef uint64_t Use;

/* An n-gram that is kept. */
typedef struct {
    int thousandths;
    uint32_t seen[2];
    char *term;
} Scored;

typedef struct {
    const Pmi *pmi;
    GArray *scored;
    int64_t *written;
} Harvest;

static Word *word_for(Pmi *pmi, const char *spelling)
{
    Word *word = g_hash_table_lookup(pmi->by_spelling, spelling);
    if (word)
        return word;
    size_t size = strlen(spelling) + 1;
    word = g_malloc0(sizeof *word + size);
    word->id = pmi->words->len;
    g_ptr_array_add(pmi->words, word);
    g_hash_table_insert(pmi->by_spelling, memcpy(word->spelling, spelling, size), word);
    return word;
}

Pmi *pmi_new(void)
{
    Pmi *pmi = g_new(Pmi, 1);
    *pmi = (Pmi){
        .by_spelling = g_hash_table_new(g_str_hash, g_str_equal),
        .words = g_ptr_array_new_with_free_func(g_free),
        .corpus = g_array_new(false, true, sizeof(uint32_t)),
    };
    word_for(pmi, ""); /* BREAK */
    return pmi;
}

void pmi_free(Pmi *pmi)
{
    if (!pmi)
        return;
    g_hash_table_unref(pmi->by_spelling);
    g_ptr_array_unref(pmi->words);
    g_array_unref(pmi->corpus);
    g_free(pmi);
}

void pmi_exclude(Pmi *pmi, const char *word)
{
    word_for(pmi, word)->id = BREAK;
}

void pmi_add(Pmi *pmi, const Tokens *tokens, bool positive)
{
    guint start = pmi->corpus->len;
    g_array_set_size(pmi->corpus, start + tokens->list->len + LONGEST_NGRAM - 1);
    for (guint i = 0; i < tokens->list->len; i++) {
        Word *word = word_for(pmi, tokens_word(tokens, i));
        if (word->id == BREAK)
            continue;
        word->seen[positive]++;
        pmi->tokens[positive]++;
        g_array_index(pmi->corpus, uint32_t, start + i) = word->id << 1 | positive;
    }
}

/* Eq. 6, PMI(w, positive) − PMI(w, negative), in which p(w) cancels. It is smoothed by one more
 * sighting, shared in proportion to the two sides' sizes: equal shares would push every rare n-gram
 * towards the smaller side. */
static double score_of(const Pmi *pmi, const uint32_t seen[2])
{
    double share = 1.0 / (pmi->tokens[true] + pmi->tokens[false]);
    return log((double)seen[true] / pmi->tokens[true] + share) -
           log((double)seen[false] / pmi->tokens[false] + share);
}

/* Folding can make a word that would be read back as others: ½ becomes 1⁄2. */
static bool reads_back(Tokens *tokens, const char *word)
{
    tokens_split(tokens, &(Example){.text = word});
    return tokens->list->len == 1 && g_str_equal(tokens_word(tokens, 0), word);
}

/* For each id, how often its word is used; 0 if that word can be in no n-gram that is kept. */
static uint32_t *count_uses(const Pmi *pmi)
{
    g_autoptr(Tokens) tokens = tokens_new();
    uint32_t *counts = g_new0(uint32_t, pmi->words->len);
    for (guint id = 0; id < pmi->words->len; id++) {
        const Word *word = pmi->words->pdata[id];
        uint32_t seen = word->seen[false] + word->seen[true];
        counts[id] = seen > TOO_RARE && reads_back(tokens, word->spelling) ? seen : 0;
    }
    return counts;
}

/* The uses of one word after those of another, in the order of their ids. */
static Use *file_uses(const Pmi *pmi, const uint32_t *counts)
{
    g_autofree uint32_t *next = g_new0(uint32_t, pmi->words->len + 1);
    for (guint id = 0; id < pmi->words->len; id++)
        next[id + 1] = next[id] + counts[id];
    Use *uses = g_new0(Use, next[pmi->words->len] + 1);
    const uint32_t *corpus = (const uint32_t *)pmi->corpus->data;
    for (guint i = 0; i < pmi->corpus->len; i++) {
        uint32_t first = corpus[i] >> 1;
        if (!counts[first])
            continue;
        Use second = corpus[i + 1] >> 1, third = corpus[i + 2] >> 1;
        second = counts[second] ? second : BREAK;
        third = second != BREAK && counts[third] ? third : BREAK;
        uses[next[first]++] = second << 32 | third << 1 | (corpus[i] & 1);
    }
    return uses;
}

/* The id of the word that follows the first `length`. */
static uint32_t word_after(Use use, int length)
{
    return length == 1 ? use >> 32 : (uint32_t)use >> 1;
}

/* Keeps the n-gram that has these uses, and then those that extend it. */
static void collect(Harvest *harvest, char *term, int length, const Use *begin, const Use *end)
{
    Scored scored = {.term = term};
    for (const Use *use = begin; use < end; use++)
        scored.seen[*use & 1]++;
    scored.thousandths = lrint(1000 * score_of(harvest->pmi, scored.seen));
    g_array_append_val(harvest->scored, scored);
    harvest->written[length - 1]++;
    for (const Use *stop = begin; length < LONGEST_NGRAM && begin < end; begin = stop) {
        uint32_t id = word_after(*begin, length);
        while (stop < end && word_after(*stop, length) == id)
            stop++;
        if (id == BREAK || stop - begin <= TOO_RARE)
            continue;
        const Word *word = harvest->pmi->words->pdata[id];
        collect(harvest, g_strconcat(term, " ", word->spelling, NULL), length + 1, begin, stop);
    }
}

static int by_words(const void *left, const void *right)
{
    Use a = *(const Use *)left, b = *(const Use *)right;
    return (a > b) - (a < b);
}

static bool collect_all(Harvest *harvest, Progress *progress, GError **error)
{
    const Pmi *pmi = harvest->pmi;
    g_autofree uint32_t *counts = count_uses(pmi);
    g_autofree Use *uses = file_uses(pmi, counts);
    Use *begin = uses;
    for (guint id = 0; id < pmi->words->len; begin += counts[id++]) {
        if (!counts[id])
            continue;
        double fraction = (double)(begin - uses) / (pmi->tokens[false] + pmi->tokens[true]);
        if (!progress_report(progress, "counting n-grams", fraction, error))
            return false;
        qsort(begin, counts[id], sizeof *begin, by_words);
        const Word *word = pmi->words->pdata[id];
        collect(harvest, g_strdup(word->spelling), 1, begin, begin + counts[id]);
    }
    return true;
}

static int by_score(const void *left, const void *right)
{
    const Scored *a = left, *b = right;
    return b->thousandths - a->thousandths ?: strcmp(a->term, b->term);
}

static void scored_clear(void *scored)
{
    g_free(((Scored *)scored)->term);
}

bool pmi_write(Pmi *pmi, GString *out, int64_t written[LONGEST_NGRAM], Progress *progress,
               GError **error)
{
    if (!pmi->tokens[false] || !pmi->tokens[true])
        return FAIL(error, "the %s texts hold no words but seeds",
                    pmi->tokens[true] ? "negative" : "positive");
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Scored));
    g_array_set_clear_func(all, scored_clear);
    if (!collect_all(&(Harvest){pmi, all, written}, progress, error))
        return false;
    if (!all->len)
        return FAIL(error, "no word was seen more than %d times; give more texts", TOO_RARE);
    g_array_sort(all, by_score);
    for (guint i = 0; i < all->len; i++) {
        const Scored *scored = &g_array_index(all, Scored, i);
        char score[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(score, sizeof score, "%.3f", scored->thousandths / 1000.0);
        g_string_append_printf(out, "%s\t%s\t%" PRIu32 "\t%" PRIu32 "\n", scored->term, score,
                               scored->seen[true], scored->seen[false]);
    }
    return true;
}

#include "engine/finder.h"

#include "engine/formulas.h"

/* ---- Terms ---- */

struct Terms {
    GString *text;
    GHashTable *starts; /* every term's first n words, to WHOLE if they are a term, else to PART */
};

enum { PART = 1, WHOLE = 2 };

Terms *terms_new(void)
{
    Terms terms = {g_string_new(NULL),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return g_memdup2(&terms, sizeof terms);
}

void terms_free(Terms *terms)
{
    g_string_free(terms->text, TRUE);
    g_hash_table_unref(terms->starts);
    g_free(terms);
}

static int kind_of(const Terms *terms, const char *words)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(terms->starts, words));
}

static void add_term(Terms *terms, const char *term)
{
    if (!*term || kind_of(terms, term) == WHOLE)
        return;
    g_string_append_c(g_string_append(terms->text, term), '\n');
    g_hash_table_insert(terms->starts, g_strdup(term), GINT_TO_POINTER(WHOLE));
    for (const char *space = term; (space = strchr(space, ' ')); space++) {
        char *start = g_strndup(term, space - term);
        g_hash_table_insert(terms->starts, start,
                            GINT_TO_POINTER(MAX(kind_of(terms, start), PART)));
    }
}

static GString *extend(GString *phrase, const char *word)
{
    return g_string_append(phrase->len ? g_string_append_c(phrase, ' ') : phrase, word);
}

void terms_add(Terms *terms, const Tokens *tokens)
{
    g_autoptr(GString) term = g_string_new(NULL);
    for (int i = 0; i < tokens->term_length; i++)
        extend(term, tokens_word(tokens, tokens->term + i));
    add_term(terms, term->str);
}

const char *terms_text(const Terms *terms)
{
    return terms->text->str;
}

void terms_restore(Terms *terms, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++)
        add_term(terms, *line);
}

/* How many words the longest term that starts at `first` has. */
static int longest_at(const Terms *terms, const Tokens *tokens, int first)
{
    if (!kind_of(terms, tokens_word(tokens, first)))
        return 0;
    g_autoptr(GString) phrase = g_string_sized_new(64);
    int longest = 0;
    for (int i = first, kind = PART; kind && i < (int)tokens->list->len; i++) {
        kind = kind_of(terms, extend(phrase, tokens_word(tokens, i))->str);
        longest = kind == WHOLE ? i + 1 - first : longest;
    }
    return longest;
}

static bool same_words(const Tokens *tokens, Found a, Found b)
{
    for (int i = 0; a.term_length == b.term_length && i < a.term_length; i++)
        if (strcmp(tokens_word(tokens, a.term + i), tokens_word(tokens, b.term + i)) != 0)
            return false;
    return a.term_length == b.term_length;
}

void terms_find(const Terms *terms, const Tokens *tokens, GArray *found)
{
    for (int i = 0; i < (int)tokens->list->len;) {
        Found term = {.term = i, .term_length = longest_at(terms, tokens, i)};
        bool wanted = term.term_length > 0;
        for (guint earlier = 0; wanted && earlier < found->len; earlier++)
            wanted = !same_words(tokens, term, g_array_index(found, Found, earlier));
        if (wanted)
            g_array_append_val(found, term);
        i += MAX(term.term_length, 1);
    }
}

/* ---- Categories ---- */

enum { MOST_WEIGHTS = 4 << 20, DETECTOR_EPOCHS = 12, AT_ONCE = 64 };

#define DETECTOR_RATE 0.3F

/* On the logit. It is below zero because a missed category costs more than a spare one. */
#define DETECTOR_THRESHOLD (-0.5F)

Detector *detector_new(int words, int categories)
{
    words = CLAMP(MOST_WEIGHTS / categories, 1, words);
    Detector detector = {words, categories, g_new0(float, (size_t)words *categories)};
    return g_memdup2(&detector, sizeof detector);
}

void detector_free(Detector *detector)
{
    g_free(detector->weights);
    g_free(detector);
}

/* The weights of word `i` of a text, from category `first` on; of the bias for i = -1; or NULL. */
static float *weights_of(const Detector *detector, const int32_t *words, int i, int first)
{
    if (i >= 0 && (words[i] == 0 || words[i] >= detector->words))
        return NULL;
    return detector->weights + (size_t)(i < 0 ? 0 : words[i]) * detector->categories + first;
}

/* The logits of up to AT_ONCE categories from `first` on; it returns how many. */
static int logits_from(const Detector *detector, const int32_t *words, int count, int first,
                       float *logit)
{
    int width = MIN(detector->categories - first, AT_ONCE);
    memset(logit, 0, width * sizeof *logit);
    for (int i = -1; i < count; i++) {
        const float *weight = weights_of(detector, words, i, first);
        for (int k = 0; weight && k < width; k++)
            logit[k] += weight[k];
    }
    return width;
}

void detector_find(const Detector *detector, const int32_t *words, int count, GArray *found)
{
    float logit[AT_ONCE];
    for (int first = 0; first < detector->categories; first += AT_ONCE)
        for (int k = 0, width = logits_from(detector, words, count, first, logit); k < width; k++)
            if (logit[k] > DETECTOR_THRESHOLD)
                g_array_append_val(found, ((Found){.category = 1 + first + k}));
}

int detector_strongest(const Detector *detector, const int32_t *words, int count, int category)
{
    int strongest = 0;
    float most = -INFINITY;
    for (int i = 0; i < count; i++) {
        const float *found = weights_of(detector, words, i, category - 1);
        float weight = found ? *found : 0;
        if (weight > most) {
            most = weight;
            strongest = i;
        }
    }
    return strongest;
}

/* A step of gradient descent on one text, whose samples are `own`. */
static void learn_text(Detector *detector, const Corpus *corpus, const Sample *own, int own_count,
                       float rate)
{
    const int32_t *words = corpus_words(corpus, own);
    rate /= sqrtf(1 + own->length / 16.0F); /* a long text moves its logits through more weights */
    float step[AT_ONCE];
    for (int first = 0; first < detector->categories; first += AT_ONCE) {
        int width = logits_from(detector, words, own->length, first, step);
        for (int k = 0; k < width; k++) {
            bool present = false;
            for (int s = 0; s < own_count; s++)
                present |= own[s].category == 1 + first + k;
            step[k] = rate * ((float)present - formula_sigmoid(step[k]));
        }
        for (int i = -1; i < own->length; i++) {
            float *weight = weights_of(detector, words, i, first);
            for (int k = 0; weight && k < width; k++)
                weight[k] += step[k];
        }
    }
}

void detector_learn(Detector *detector, const Corpus *corpus)
{
    g_autoptr(GArray) texts =
        g_array_new(FALSE, FALSE, sizeof(int)); /* where each starts, and the end */
    for (int i = 0; i <= corpus_size(corpus); i++)
        if (i == 0 || i == corpus_size(corpus) ||
            corpus_sample(corpus, i)->first != corpus_sample(corpus, i - 1)->first)
            g_array_append_val(texts, i);
    int count = (int)texts->len - 1;
    for (int epoch = 0; epoch < DETECTOR_EPOCHS; epoch++)
        for (int draw = 0; draw < count; draw++) {
            /* Drawn at random, because files are often sorted by category. */
            const int *text =
                &g_array_index(texts, int, random_below(random_key(epoch, draw), count));
            learn_text(detector, corpus, corpus_sample(corpus, text[0]), text[1] - text[0],
                       DETECTOR_RATE * (1 - (float)epoch / DETECTOR_EPOCHS));
        }
}

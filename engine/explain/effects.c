#include "engine/explain/effects.h"

#include "engine/inference.h"

#include <math.h>

/* The copies of one text have about BUDGET words between them. So a text of up to 128 words has
 * each left out in turn, and a longer one costs no more. */
enum { BUDGET = 128 * 128, FEWEST_COPIES = 8 };

/* An integral that misses its known total by more than TOLERANCE is taken again, with four times
 * the steps, for as long as their words fit in this much. */
enum { FIRST_STEPS = 16, MOST_STEPS = 256, RETRY_BUDGET = 2 * BUDGET };
static const float TOLERANCE = 0.002F;

/* What one changed copy of a text is for. */
typedef struct {
    Effects *effects;
    int word;     /* that it lacks */
    float weight; /* of its step in the integral; 0 for the baseline */
} Copy;

typedef struct {
    const Predictor *predictor;
    const Corpus *originals;
    Corpus *corpus;
    GArray *copies; /* of Copy, beside the corpus's samples */
} Copies;

static Copies copies_of(const Predictor *predictor, const Corpus *originals)
{
    return (Copies){predictor, originals, corpus_new(), g_array_new(false, false, sizeof(Copy))};
}

static void copies_clear(Copies *copies)
{
    corpus_free(copies->corpus);
    g_array_unref(copies->copies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Copies, copies_clear)

static Sample *add_copy(const Copies *copies, const Sample *original, Copy copy)
{
    const Corpus *from = copies->originals;
    Corpus *to = copies->corpus;
    Sample sample = *original;
    sample.first = to->words->len;
    sample.label = copy.effects->label;
    g_array_append_vals(to->words, corpus_words(from, original), sample.length);
    if (from->priors->len)
        g_array_append_vals(to->priors, corpus_priors(from, original), sample.length);
    g_array_append_val(to->samples, sample);
    g_array_append_val(copies->copies, copy);
    return corpus_sample(to, corpus_size(to) - 1);
}

static bool run_copies(Copies *copies, Purpose purpose, Answer *answer, GError **error)
{
    return inference_once(copies->predictor, purpose, copies->corpus, answer, copies, error);
}

/* ---- Integrated gradients ---- */

double effects_slope(const Reply *reply, int input, int word)
{
    double slope = 0;
    for (int i = 0; i < reply->members; i++) {
        const Program *program = reply->programs[i];
        const Buffer *buffer = program_tapped(program, TAP_INPUT, input);
        int row = program->batch->extent[EXTENT_TOKENS].first[reply->example] + word;
        const float *x = buffer->row[row], *gradient = buffer->gradient[row];
#pragma omp simd reduction(+ : slope)
        for (int k = 0; k < buffer->shape->columns; k++)
            slope += (double)x[k] * gradient[k];
    }
    return slope;
}

static void answer_step(const Reply *reply, void *data)
{
    const Copies *copies = data;
    const Copy *copy = &g_array_index(copies->copies, Copy, reply->index);
    const Sample *sample = reply->sample;
    float p = reply->probabilities[sample->label];
    if (copy->weight == 0) {
        copy->effects->baseline = p;
        return;
    }
    /* The loss is -log p, and the inputs that the programs hold are the faded ones. */
    double factor = -p * copy->weight / (1 - sample->fade);
    for (guint input = 0; input < copies->predictor->model->tape->taps[TAP_INPUT]->len; input++)
        for (int i = 0; i < sample->length; i++)
            copy->effects->by_word[i] += (float)(factor * effects_slope(reply, (int)input, i));
}

/* Fejér's first rule. Its steps crowd toward the ends, and a sure model makes up its mind while the
 * vectors are still short. */
static void add_steps(const Copies *copies, const Sample *sample, Effects *effects, int steps)
{
    for (int i = 0; i < sample->length; i++)
        effects->by_word[i] = 0;
    for (int step = 0; step < steps; step++) {
        double angle = (step + 0.5) * G_PI / steps, weight = 1;
        for (int j = 1; j <= steps / 2; j++)
            weight -= 2 * cos(2 * j * angle) / (4 * j * j - 1);
        Copy copy = {effects, .weight = (float)(weight / steps)};
        add_copy(copies, sample, copy)->fade = (float)(1 + cos(angle)) / 2;
    }
    add_copy(copies, sample, (Copy){.effects = effects})->fade = 1;
}

static void tally(Effects *effects, int length)
{
    double total = effects->baseline;
    for (int i = 0; i < length; i++)
        total += effects->by_word[i];
    effects->missed = (float)(effects->probability - total);
}

bool effects_integrate(const Predictor *predictor, const Corpus *corpus, Effects *effects,
                       GError **error)
{
    for (int steps = FIRST_STEPS; steps <= MOST_STEPS; steps *= 4) {
        g_auto(Copies) copies = copies_of(predictor, corpus);
        for (int i = 0; i < corpus_size(corpus); i++) {
            const Sample *sample = corpus_sample(corpus, i);
            if (steps == FIRST_STEPS ||
                (sample->length <= RETRY_BUDGET / steps && fabsf(effects[i].missed) > TOLERANCE))
                add_steps(&copies, sample, &effects[i], steps);
        }
        if (!run_copies(&copies, PURPOSE_SALIENCY, answer_step, error))
            return false;
        for (int i = 0; i < corpus_size(corpus); i++)
            tally(&effects[i], corpus_sample(corpus, i)->length);
    }
    return true;
}

/* ---- Leave-one-out ---- */

static int most_tried(const Sample *sample)
{
    return MAX(BUDGET / MAX(sample->length, 1), FEWEST_COPIES);
}

/* Puts gradient . input in place of the effects, for texts too long to have every word tried. */
static bool estimate(const Predictor *predictor, const Corpus *corpus, Effects *effects,
                     GError **error)
{
    g_auto(Copies) copies = copies_of(predictor, corpus);
    for (int i = 0; i < corpus_size(corpus); i++) {
        const Sample *sample = corpus_sample(corpus, i);
        if (sample->length > most_tried(sample))
            add_copy(&copies, sample, (Copy){&effects[i], .weight = 1});
    }
    return run_copies(&copies, PURPOSE_SALIENCY, answer_step, error);
}

static void add_without(const Copies *copies, const Sample *original, Effects *effects, int word)
{
    const Corpus *corpus = copies->corpus;
    const Sample *sample = add_copy(copies, original, (Copy){effects, .word = word});
    corpus_words(corpus, sample)[word] = WORD_UNKNOWN;
    Priors *priors = corpus_priors(corpus, sample);
    for (int last = word; priors && last < MIN(word + LONGEST_NGRAM, sample->length); last++)
        for (int n = last - word + 1; n <= LONGEST_NGRAM; n++)
            priors[last][n - 1] = (Prior){0};
}

static int larger_first(const void *a, const void *b, void *data)
{
    const float *estimates = data;
    float left = fabsf(estimates[*(const int *)a]), right = fabsf(estimates[*(const int *)b]);
    return (left < right) - (left > right);
}

static void add_omissions(const Copies *copies, const Sample *sample, Effects *effects)
{
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(int));
    for (int i = 0; i < sample->length; i++)
        if (sample->category || i < sample->term || i >= sample->term + sample->term_length)
            g_array_append_val(words, i);
    g_array_sort_with_data(words, larger_first, effects->by_word);
    for (int i = 0; i < MIN((int)words->len, most_tried(sample)); i++)
        add_without(copies, sample, effects, g_array_index(words, int, i));
    for (int i = 0; i < sample->length; i++)
        effects->by_word[i] = NAN;
}

static void answer_omission(const Reply *reply, void *data)
{
    const Copy *copy = &g_array_index(((const Copies *)data)->copies, Copy, reply->index);
    Effects *effects = copy->effects;
    effects->by_word[copy->word] = effects->probability - reply->probabilities[effects->label];
}

bool effects_leave_one_out(const Predictor *predictor, const Corpus *corpus, Effects *effects,
                           GError **error)
{
    if (!estimate(predictor, corpus, effects, error))
        return false;
    g_auto(Copies) copies = copies_of(predictor, corpus);
    for (int i = 0; i < corpus_size(corpus); i++)
        add_omissions(&copies, corpus_sample(corpus, i), &effects[i]);
    return run_copies(&copies, PURPOSE_ANSWER, answer_omission, error);
}

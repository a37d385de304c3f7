#include "engine/inference.h"

#include "engine/calibration.h"

#include <float.h>

/* The usual batch is small enough for its buffers to stay in cache. */
enum { MOST_EXAMPLES = 64, USUAL_TOKENS = 4096, USUAL_LONGEST = 512 };

/* What depends on a word alone is kept from batch to batch, for enough words to cover most text. */
enum { PAST_WORDS = 6144 };

/* Buffers that serve once cost more to fault in than to compute with, so theirs is smaller still.
 */
enum { BRIEF_EXAMPLES = 8, BRIEF_TOKENS = 512 };

struct Inference {
    const Predictor *predictor;
    Purpose purpose;
    Capacity room;    /* of the usual programs */
    GPtrArray *usual; /* of Program, by member; empty until first needed */
    GPtrArray *large; /* for one text that is too long for the others */

    /* By example of the batch. The first two have padded rows. */
    float *logits, *probabilities;
    float losses[MOST_EXAMPLES];
    int stride;
};

Inference *inference_new(const Predictor *predictor, Purpose purpose)
{
    int stride = row_padded(predictor->model->label_count);
    size_t cells = (size_t)MOST_EXAMPLES * stride;
    bool may_keep = purpose == PURPOSE_ANSWER && !predictor->members[0]->backend->remote;
    return g_memdup2(
        &(Inference){
            .predictor = predictor,
            .purpose = purpose,
            .room = {MOST_EXAMPLES, USUAL_TOKENS, USUAL_LONGEST, may_keep ? PAST_WORDS : 0},
            .usual = g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
            .large = g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
            .logits = g_new(float, cells),
            .probabilities = g_aligned_alloc0(cells, sizeof(float), 64),
            .stride = stride},
        sizeof(Inference));
}

void inference_free(Inference *inference)
{
    g_ptr_array_unref(inference->usual);
    g_ptr_array_unref(inference->large);
    g_free(inference->logits);
    g_aligned_free(inference->probabilities);
    g_free(inference);
}

void inference_refresh(Inference *inference)
{
    for (guint i = 0; i < inference->usual->len; i++)
        batch_forget_words(((Program *)inference->usual->pdata[i])->batch);
}

static Program *const *programs_for(Inference *inference, int length, GError **error)
{
    const Predictor *predictor = inference->predictor;
    Capacity capacity = inference->room;
    GPtrArray *programs = inference->usual;
    if (length > capacity.longest) {
        capacity = (Capacity){1, length + length / 2, length + length / 2, 0};
        programs = inference->large;
    }
    if (programs->len < (guint)predictor->count ||
        ((Program *)programs->pdata[0])->capacity.longest < length)
        g_ptr_array_set_size(programs, 0);
    while (programs->len < (guint)predictor->count) {
        Program *program = program_new(predictor->members[programs->len],
                                       vocabulary_vectors(predictor->model->vocabulary), capacity,
                                       inference->purpose, error);
        if (!program)
            return NULL;
        program->batch->blind = predictor->model->settings->hide_aspect;
        g_ptr_array_add(programs, program);
    }
    return (Program *const *)programs->pdata;
}

/* Lists as many samples as fit, from `first` on. */
static int choose(const Corpus *corpus, int first, Capacity room, int32_t *order)
{
    int count = 0;
    for (int i = first; i < corpus_size(corpus) && count < room.examples; i++) {
        int length = corpus_sample(corpus, i)->length;
        room.tokens -= length;
        if (length > room.longest || room.tokens < 0)
            break;
        order[count++] = i;
    }
    return count;
}

static void pool(Inference *inference, Program *const *programs, int example)
{
    const Predictor *predictor = inference->predictor;
    int labels = predictor->model->label_count;
    float *logits = inference->logits + example * inference->stride;
    float *pooled = inference->probabilities + example * inference->stride;
    for (int k = 0; k < labels; k++) {
        float sum = 0;
        for (int i = 0; i < predictor->count; i++) {
            float p = program_tap(programs[i], TAP_PROBABILITIES, 0, example)[k];
            sum += logf(p < FLT_MIN ? FLT_MIN : p); /* fmaxf() would hide a NaN */
        }
        logits[k] = sum / (float)predictor->count;
    }
    if (predictor_is_plain(predictor)) {
        memcpy(pooled, program_tap(programs[0], TAP_PROBABILITIES, 0, example),
               labels * sizeof(float));
        inference->losses[example] = *program_tap(programs[0], TAP_LOSS, 0, example);
    } else {
        inference->losses[example] =
            calibration_apply(logits, labels, predictor->temperature,
                              programs[0]->batch->target[example].label, pooled);
    }
}

/* The gradient that saliency wants starts from the pooled answer, which takes a first pass to know.
 */
static void run_back_from_pool(const Inference *inference, Program *program, int cores)
{
    const Predictor *predictor = inference->predictor;
    Batch *batch = program->batch;
    for (int e = 0; e < batch->examples; e++)
        batch->target[e].weight = 1 / (predictor->temperature * (float)predictor->count);
    batch->pooled = inference->probabilities;
    program_run(program, cores);
    batch->pooled = NULL;
}

static bool run_batch(Inference *inference, Program *const *programs, int cores, GError **error)
{
    const Predictor *predictor = inference->predictor;
    for (int i = 0; i < predictor->count; i++)
        program_run(programs[i], cores);
    for (int i = 0; i < predictor->count; i++)
        if (!program_await_answers(programs[i], error))
            return false;
    for (int e = 0; e < programs[0]->batch->examples; e++)
        pool(inference, programs, e);
    if (inference->purpose == PURPOSE_SALIENCY && !predictor_is_plain(predictor))
        for (int i = 0; i < predictor->count; i++)
            run_back_from_pool(inference, programs[i], cores);
    return true;
}

bool inference_run(Inference *inference, const Corpus *corpus, int cores, Answer *answer,
                   void *data, GError **error)
{
    int members = inference->predictor->count;
    for (int first = 0; first < corpus_size(corpus);) {
        Program *const *programs =
            programs_for(inference, corpus_sample(corpus, first)->length, error);
        if (!programs)
            return false;
        int32_t order[MOST_EXAMPLES];
        int count = choose(corpus, first, programs[0]->capacity, order);
        for (int i = 0; i < members; i++)
            batch_fill(programs[i]->batch, corpus, order, count);
        if (!run_batch(inference, programs, cores, error))
            return false;
        for (int e = 0; e < count; e++, first++)
            answer(&(Reply){corpus_sample(corpus, first), first,
                            inference->logits + e * inference->stride,
                            inference->probabilities + e * inference->stride, inference->losses[e],
                            programs, members, e},
                   data);
    }
    return true;
}

bool inference_once(const Predictor *predictor, Purpose purpose, const Corpus *corpus,
                    Answer *answer, void *data, GError **error)
{
    if (corpus_size(corpus) == 0)
        return true;
    g_autoptr(Inference) inference = inference_new(predictor, purpose);
    Capacity needed = capacity_for(corpus, BRIEF_EXAMPLES);
    int longest = MAX(needed.longest, 1);
    inference->room =
        (Capacity){needed.examples, MAX(MIN(needed.tokens, BRIEF_TOKENS), longest), longest, 0};
    return inference_run(inference, corpus, 1, answer, data, error);
}

void answer_score(const Reply *reply, void *data)
{
    scores_add(data, reply->sample, reply->probabilities, reply->loss);
}

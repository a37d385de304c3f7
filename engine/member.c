#include "engine/member.h"

#include "engine/formulas.h"
#include "engine/inherit.h"
#include "engine/model_file.h"
#include "engine/models/models.h"

/* Independent streams of one seed. */
enum { STREAM_WEIGHTS, STREAM_ORDER, STREAM_STEPS, STREAM_MEMBERS };

/* Each one costs a pass over all the weights, and neighbouring steps' weights hardly differ. */
enum { AVERAGINGS_PER_EPOCH = 8 };

static uint32_t stream(const Member *member, int which)
{
    return random_key(member->seed, which);
}

/* At a balance of 1, each label counts equally in all, and the mean weight stays 1. */
static float *weigh_labels(const Model *model, const Corpus *corpus)
{
    g_autofree int *count = g_new0(int, model->label_count);
    int present = 0;
    for (int i = 0; i < corpus_size(corpus); i++)
        present += count[corpus_sample(corpus, i)->label]++ == 0;
    float *weight = g_new(float, model->label_count);
    for (int k = 0; k < model->label_count; k++)
        weight[k] = model->settings->class_weights && count[k]
                        ? powf((float)corpus_size(corpus) / ((float)present * (float)count[k]),
                               (float)model->settings->balance)
                        : 1;
    return weight;
}

Member *member_new(const Model *model, int index, const Corpus *corpus, const Predictor *origin,
                   const Backend *backend, GError **error)
{
    const Settings *settings = model->settings;
    g_autoptr(Member) member = g_new(Member, 1);
    *member = (Member){.model = model,
                       .corpus = corpus,
                       .seed = index ? random_key(settings->seed, STREAM_MEMBERS + index)
                                     : (uint32_t)settings->seed,
                       .weights = weights_new(model->tape, backend, error),
                       .label_weight = weigh_labels(model, corpus),
                       .order = g_new(int32_t, corpus_size(corpus)),
                       .ordered = -1};
    if (!member->weights)
        return NULL;
    /* With no limit, every word that it learns from has a row. */
    const Vectors *borrowed = settings->own_words ? vocabulary_vectors(model->vocabulary) : NULL;
    member->program = program_new(member->weights, borrowed, capacity_for(corpus, settings->batch),
                                  PURPOSE_TRAIN, error);
    if (!member->program)
        return NULL;
    member->program->batch->blind = settings->hide_aspect;
    weights_initialise(member->weights, model->vocabulary, stream(member, STREAM_WEIGHTS));
    if ((origin && !inherit_weights(member->weights, model, index, origin, error)) ||
        !weights_move(member->weights, TO_DEVICE, error) ||
        (settings->average > 0 &&
         !(member->average = weights_copy(member->weights, backend, error))))
        return NULL;
    return g_steal_pointer(&member);
}

void member_free(Member *member)
{
    g_clear_pointer(&member->program, program_free);
    g_clear_pointer(&member->weights, weights_free);
    g_clear_pointer(&member->average, weights_free);
    g_clear_error(&member->fault);
    g_free(member->label_weight);
    g_free(member->order);
    g_free(member);
}

int member_steps_per_epoch(const Member *member)
{
    int batch = member->model->settings->batch;
    return (corpus_size(member->corpus) + batch - 1) / batch;
}

/* ---- A step ---- */

/* Fisher and Yates, inside out: an epoch's order depends on the seed and its number alone. */
static void shuffle(Member *member, uint32_t epoch)
{
    uint32_t key = random_key(stream(member, STREAM_ORDER), epoch);
    member->ordered = epoch;
    for (int i = 0; i < corpus_size(member->corpus); i++) {
        int other = random_below(random_key(key, i), i + 1);
        member->order[i] = other < i ? member->order[other] : i;
        member->order[other] = i;
    }
}

static void describe_step(Member *member, int64_t taken, Rates rates)
{
    const Settings *settings = member->model->settings;
    Batch *batch = member->program->batch;
    int steps = member_steps_per_epoch(member);
    int first = (int)(taken % steps) * settings->batch;
    if (member->ordered != taken / steps)
        shuffle(member, taken / steps);
    int count = MIN(settings->batch, corpus_size(member->corpus) - first);
    batch_fill(batch, member->corpus, member->order + first, count);

    /* Against the full batch's size, so that an epoch's few last examples count no more than
     * others. */
    for (int e = 0; e < count; e++)
        batch->target[e].weight =
            member->label_weight[batch->target[e].label] / member->program->capacity.examples;
    double t = (double)(taken + 1);
    batch->random = random_key(stream(member, STREAM_STEPS), taken + 1);
    double correction = sqrt(1 - pow(ADAM_BETA2, t)) / (1 - pow(ADAM_BETA1, t));
    batch->optimizer = settings->optimizer;
    batch->rate = rates.lr * (settings->optimizer == OPTIMIZER_ADAM ? correction : 1);
    batch->clip = rates.clip;
    batch->l2 = rates.l2;
    batch->dense = settings->update == UPDATE_DENSE;
}

/* Moves the average toward the present weights, on the host. */
static void blend(const Member *member, float share)
{
    for (guint value = 1; value < member->model->tape->shapes->len; value++) {
        const Buffer *buffer = &member->program->buffers[value];
        if (!buffer->moments)
            continue;
        float *average = member->average->rows[value][0];
        const float *present = buffer->row[0];
        size_t count = (size_t)buffer->shape->rows * buffer->width;
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            average[i] += share * (present[i] - average[i]);
    }
}

/* An exponential moving average. It looks back over no more than a third of the run so far, so the
 * starting weights are soon forgotten. */
static void average_if_due(Member *member, int64_t taken)
{
    int steps = member_steps_per_epoch(member);
    int every = MAX(1, steps / AVERAGINGS_PER_EPOCH);
    double span = fmin(member->model->settings->average * steps, (double)taken / 3);
    if (taken % every == 0 && !member->fault && program_await(member->program, &member->fault) &&
        weights_move(member->weights, TO_HOST, &member->fault))
        blend(member, (float)fmin(every / span, 1));
}

static void tally(const Program *program, Scores *scores)
{
    for (int e = 0; e < program->batch->examples; e++) {
        const float *p = program_tap(program, TAP_PROBABILITIES, 0, e);
        scores_count(scores, program->batch->target[e].label,
                     likeliest(p, scores->model->label_count));
        scores->loss += *program_tap(program, TAP_LOSS, 0, e);
    }
}

/* The step just taken left the gradient that the attack follows, so it costs no pass of its own. */
static void repeat_under_attack(Program *program, float attack, int cores)
{
    program->batch->attack = attack;
    program_run(program, cores);
    program->batch->attack = 0;
}

void member_step(Member *member, int64_t taken, Rates rates, int cores, Scores *scores)
{
    Program *program = member->program;
    describe_step(member, taken, rates);
    program_run(program, cores);
    if (scores && !program->backend->remote)
        tally(program, scores);
    if (architecture_wants_attacks(member->model->settings))
        repeat_under_attack(program, (float)member->model->settings->adversary, cores);
    if (member->average)
        average_if_due(member, taken + 1);
}

Weights *member_answering(const Member *member)
{
    return member->average ?: member->weights;
}

bool member_await(Member *member, GError **error)
{
    if (member->fault) {
        g_propagate_error(error, g_error_copy(member->fault));
        return false;
    }
    return program_await(member->program, error) &&
           (!member->average || weights_move(member->average, TO_DEVICE, error));
}

/* ---- Its state ---- */

typedef struct {
    int index;
    GArray *state;
    GStringChunk *names;
} Listing;

static void list(const Listing *listing, const char *kind, const Buffer *buffer, Tensor tensor)
{
    g_autofree char *name = g_strconcat(kind, ".", buffer->shape->parameter.name, NULL);
    tensor.name = model_file_member_name(listing->names, listing->index, name);
    tensor.shape[tensor.rank++] = buffer->shape->groups;
    tensor.shape[tensor.rank++] = buffer->shape->columns;
    tensor.stride = buffer->stride * sizeof(float);
    g_array_append_val(listing->state, tensor);
}

void member_list_state(const Member *member, int index, GArray *state, GStringChunk *names)
{
    const Listing listing = {index, state, names};
    for (guint value = 1; value < member->model->tape->shapes->len; value++) {
        const Buffer *buffer = &member->program->buffers[value];
        int rows = buffer->shape->rows;
        if (!buffer->shape->parameter.name)
            continue;
        list(&listing, "weights", buffer,
             (Tensor){.rank = 1, .shape = {rows}, .data = buffer->row[0]});
        if (buffer->moments)
            list(&listing, "moments", buffer,
                 (Tensor){.rank = 2, .shape = {rows, 2}, .data = buffer->moments[0]});
        if (member->average)
            list(&listing, "average", buffer,
                 (Tensor){.rank = 1, .shape = {rows}, .data = member->average->rows[value][0]});
    }
}

bool member_move(Member *member, Direction direction, GError **error)
{
    return program_move_moments(member->program, direction, error) &&
           weights_move(member->weights, direction, error);
}

#include "engine/trainer.h"

#include "engine/cpu/cpu.h"
#include "engine/formulas.h"
#include "engine/inference.h"
#include "engine/inherit.h"

/* Independent streams of one seed. */
enum { STREAM_WEIGHTS, STREAM_ORDER, STREAM_STEPS };

struct Trainer {
    Model *model;
    const Corpus *corpus;
    Weights *weights;
    Program *program;
    Inference *inference;
    float *label_weight;
    double lr, l2, clip;
    int32_t *order;
    int64_t ordered; /* the epoch that `order` is for */
    int64_t step;    /* how many have been taken */
    GArray *state;   /* of Tensor */
    GStringChunk *state_names;
};

static uint32_t stream(const Trainer *trainer, int which)
{
    return random_key(trainer->model->settings->seed, which);
}

/* Each label counts equally in all, and the mean weight stays 1. */
static float *weigh_labels(const Model *model, const Corpus *corpus)
{
    g_autofree int *count = g_new0(int, model->label_count);
    int present = 0;
    for (int i = 0; i < corpus_size(corpus); i++)
        present += count[corpus_sample(corpus, i)->label]++ == 0;
    float *weight = g_new(float, model->label_count);
    for (int k = 0; k < model->label_count; k++)
        weight[k] = model->settings->class_weights && count[k]
                        ? (float)corpus_size(corpus) / ((float)present * (float)count[k])
                        : 1;
    return weight;
}

static void add_state(Trainer *trainer, const char *kind, const Buffer *buffer, Tensor tensor)
{
    g_autofree char *name = g_strconcat(kind, ".", buffer->shape->parameter.name, NULL);
    tensor.name = g_string_chunk_insert(trainer->state_names, name);
    tensor.shape[tensor.rank++] = buffer->shape->groups;
    tensor.shape[tensor.rank++] = buffer->shape->columns;
    tensor.stride = buffer->stride * sizeof(float);
    g_array_append_val(trainer->state, tensor);
}

static void list_state(Trainer *trainer)
{
    Tensor step = {"step", true, 1, {sizeof trainer->step}, 0, &trainer->step};
    g_array_append_val(trainer->state, step);
    for (guint value = 1; value < trainer->model->tape->shapes->len; value++) {
        const Buffer *buffer = &trainer->program->buffers[value];
        int rows = buffer->shape->rows;
        if (buffer->shape->parameter.name)
            add_state(trainer, "weights", buffer,
                      (Tensor){.rank = 1, .shape = {rows}, .data = buffer->row[0]});
        if (buffer->moments)
            add_state(trainer, "moments", buffer,
                      (Tensor){.rank = 2, .shape = {rows, 2}, .data = buffer->moments[0]});
    }
}

Trainer *trainer_new(Model *model, const Corpus *corpus, const Predictor *origin,
                     const Backend *backend, GError **error)
{
    g_autoptr(Trainer) trainer = g_new(Trainer, 1);
    *trainer = (Trainer){.model = model_ref(model),
                         .corpus = corpus,
                         .weights = weights_new(model->tape, backend, error),
                         .label_weight = weigh_labels(model, corpus),
                         .order = g_new(int32_t, corpus_size(corpus)),
                         .ordered = -1,
                         .state = g_array_new(false, false, sizeof(Tensor)),
                         .state_names = g_string_chunk_new(256)};
    if (!trainer->weights)
        return NULL;
    trainer->program =
        program_new(trainer->weights, vocabulary_vectors(model->vocabulary),
                    capacity_for(corpus, model->settings->batch), PURPOSE_TRAIN, error);
    if (!trainer->program)
        return NULL;
    weights_initialise(trainer->weights, model->vocabulary, stream(trainer, STREAM_WEIGHTS));
    if (origin && !inherit_weights(trainer->weights, model, origin, error))
        return NULL;
    if (!weights_move(trainer->weights, TO_DEVICE, error))
        return NULL;
    list_state(trainer);
    trainer_steer(trainer, model->settings);
    trainer->inference = inference_new(model, trainer->weights, PURPOSE_ANSWER);
    return g_steal_pointer(&trainer);
}

void trainer_free(Trainer *trainer)
{
    g_clear_pointer(&trainer->inference, inference_free);
    g_clear_pointer(&trainer->program, program_free);
    g_clear_pointer(&trainer->weights, weights_free);
    model_unref(trainer->model);
    g_free(trainer->label_weight);
    g_free(trainer->order);
    g_array_unref(trainer->state);
    g_string_chunk_free(trainer->state_names);
    g_free(trainer);
}

int trainer_steps_per_epoch(const Trainer *trainer)
{
    int batch = trainer->model->settings->batch;
    return (corpus_size(trainer->corpus) + batch - 1) / batch;
}

int trainer_useful_cores(const Trainer *trainer)
{
    return program_useful_cores(trainer->program);
}

void trainer_steer(Trainer *trainer, const Settings *settings)
{
    trainer->lr = settings->lr;
    trainer->l2 = settings->l2;
    trainer->clip = settings->clip;
}

/* Fisher and Yates, inside out: an epoch's order depends on the seed and its number alone. */
static void shuffle(Trainer *trainer, uint32_t epoch)
{
    uint32_t key = random_key(stream(trainer, STREAM_ORDER), epoch);
    trainer->ordered = epoch;
    for (int i = 0; i < corpus_size(trainer->corpus); i++) {
        int other = random_below(random_key(key, i), i + 1);
        trainer->order[i] = other < i ? trainer->order[other] : i;
        trainer->order[other] = i;
    }
}

static void describe_step(Trainer *trainer, Batch *batch)
{
    const Settings *settings = trainer->model->settings;
    int steps = trainer_steps_per_epoch(trainer);
    int first = (int)(trainer->step % steps) * settings->batch;
    if (trainer->ordered != trainer->step / steps)
        shuffle(trainer, trainer->step / steps);
    int count = MIN(settings->batch, corpus_size(trainer->corpus) - first);
    batch_fill(batch, trainer->corpus, trainer->order + first, count);

    /* Against the full batch's size, so that an epoch's few last examples count no more than
     * others. */
    for (int e = 0; e < count; e++)
        batch->target[e].weight =
            trainer->label_weight[batch->target[e].label] / trainer->program->capacity.examples;
    double t = (double)++trainer->step;
    batch->random = random_key(stream(trainer, STREAM_STEPS), trainer->step);
    double correction = sqrt(1 - pow(ADAM_BETA2, t)) / (1 - pow(ADAM_BETA1, t));
    batch->optimizer = settings->optimizer;
    batch->rate = trainer->lr * (settings->optimizer == OPTIMIZER_ADAM ? correction : 1);
    batch->clip = trainer->clip;
    batch->l2 = trainer->l2;
    batch->dense = settings->update == UPDATE_DENSE;
}

int trainer_step(Trainer *trainer, int cores, Scores *scores)
{
    Batch *batch = trainer->program->batch;
    describe_step(trainer, batch);
    program_run(trainer->program, cores);
    for (int e = 0; e < batch->examples && !trainer->program->backend->remote; e++)
        answer_score(trainer->program, e, e, scores);
    return batch->examples;
}

bool trainer_catch_up(Trainer *trainer, Scores *scores, GError **error)
{
    const Program *program = trainer->program;
    if (!program->backend->remote)
        return true;
    int cells = trainer->model->label_count * trainer->model->label_count;
    g_autofree int64_t *confusion = g_new(int64_t, cells);
    g_autofree double *losses = g_new(double, program->capacity.examples);
    if (!program_await(program, error) ||
        !program->backend->remote->collect(program->plan, confusion, losses, error))
        return false;
    for (int i = 0; i < cells; i++) {
        scores->count[i] += confusion[i];
        scores->examples += confusion[i];
    }
    for (int e = 0; e < program->capacity.examples; e++)
        scores->loss += losses[e];
    return true;
}

bool trainer_score(Trainer *trainer, const Corpus *corpus, int cores, Scores *scores,
                   GError **error)
{
    return program_await(trainer->program, error) &&
           inference_run(trainer->inference, corpus, cores, answer_score, scores, error);
}

Predictor *trainer_snapshot(const Trainer *trainer, GError **error)
{
    const Backend *backend = trainer->weights->backend;
    if (!program_await(trainer->program, error))
        return NULL;
    Weights *copy =
        weights_copy(trainer->weights, backend->remote ? cpu_backend() : backend, error);
    return copy ? predictor_new(trainer->model, copy) : NULL;
}

static bool move_state(Trainer *trainer, Direction direction, GError **error)
{
    return program_move_moments(trainer->program, direction, error) &&
           weights_move(trainer->weights, direction, error);
}

const GArray *trainer_save(Trainer *trainer, GError **error)
{
    return move_state(trainer, TO_HOST, error) ? trainer->state : NULL;
}

bool trainer_restore(Trainer *trainer, const Safetensors *file, GError **error)
{
    return safetensors_read_all(file, trainer->state, error) &&
           move_state(trainer, TO_DEVICE, error);
}

#include "engine/trainer.h"

#include "engine/formulas.h"
#include "engine/inference.h"

/* Independent streams of one seed. */
enum { STREAM_WEIGHTS, STREAM_ORDER, STREAM_STEPS };

struct Trainer {
    Model *model;
    const Corpus *corpus;
    Weights *weights;
    Program *program;
    Inference *inference;
    float *label_weight;
    int32_t *order; /* this epoch's */
    int64_t step;   /* how many have been taken */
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

Trainer *trainer_new(Model *model, const Corpus *corpus, const Backend *backend, GError **error)
{
    g_autoptr(Trainer) trainer = g_new(Trainer, 1);
    *trainer = (Trainer){.model = model_ref(model),
                         .corpus = corpus,
                         .weights = weights_new(model->tape, backend, error),
                         .label_weight = weigh_labels(model, corpus),
                         .order = g_new(int32_t, corpus_size(corpus))};
    if (!trainer->weights)
        return NULL;
    trainer->program =
        program_new(trainer->weights, vocabulary_vectors(model->vocabulary),
                    capacity_for(corpus, model->settings->batch), PURPOSE_TRAIN, error);
    if (!trainer->program)
        return NULL;
    weights_initialise(trainer->weights, model->vocabulary, stream(trainer, STREAM_WEIGHTS));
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

/* Fisher and Yates, inside out: an epoch's order depends on the seed and its number alone. */
static void shuffle(Trainer *trainer, uint32_t epoch)
{
    uint32_t key = random_key(stream(trainer, STREAM_ORDER), epoch);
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
    if (first == 0)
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
    batch->rate = settings->lr * (settings->optimizer == OPTIMIZER_ADAM ? correction : 1);
    batch->clip = settings->clip;
    batch->l2 = settings->l2;
    batch->dense = settings->update == UPDATE_DENSE;
}

int trainer_step(Trainer *trainer, int cores, Scores *scores)
{
    Batch *batch = trainer->program->batch;
    describe_step(trainer, batch);
    program_run(trainer->program, cores);
    for (int e = 0; e < batch->examples; e++)
        answer_score(trainer->program, e, e, scores);
    return batch->examples;
}

bool trainer_score(Trainer *trainer, const Corpus *corpus, int cores, Scores *scores,
                   GError **error)
{
    return inference_run(trainer->inference, corpus, cores, answer_score, scores, error);
}

Predictor *trainer_snapshot(const Trainer *trainer, GError **error)
{
    Weights *copy = weights_copy(trainer->weights, error);
    return copy ? predictor_new(trainer->model, copy) : NULL;
}

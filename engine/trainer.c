#include "engine/trainer.h"

#include "engine/calibration.h"
#include "engine/cpu/cpu.h"
#include "engine/cpu/team.h"
#include "engine/inference.h"
#include "engine/member.h"

struct Trainer {
    Model *model;
    const Corpus *dev;
    Corpus *whole;      /* train and dev, for the members that refit; or NULL */
    GPtrArray *members; /* of Member */
    Team *team;
    int cores_each; /* in this step */
    Scores *scores; /* for the first member's answers in it */
    Rates rates;
    int64_t step; /* how many have been taken */

    Predictor present; /* borrows the weights of the members that hold dev out */
    Inference *inference;
    int64_t calibrated; /* the step that its temperature is for */
    GArray *logits;     /* of float: its answers on dev at that step */

    GArray *state; /* of Tensor */
    GStringChunk *state_names;
};

static Member *member_at(const Trainer *trainer, int index)
{
    return trainer->members->pdata[index];
}

static bool enlist(Trainer *trainer, const Corpus *train, const Predictor *origin,
                   const Backend *backend, GError **error)
{
    const Model *model = trainer->model;
    for (int i = 0; i < model_members(model); i++) {
        const Corpus *corpus = i < model->settings->members ? train : trainer->whole;
        Member *member = member_new(model, i, corpus, origin, backend, error);
        if (!member)
            return false;
        g_ptr_array_add(trainer->members, member);
        trainer->present.members[i] = member_answering(member);
        member_list_state(member, i, trainer->state, trainer->state_names);
    }
    return true;
}

Trainer *trainer_new(Model *model, const Corpus *train, const Corpus *dev, const Predictor *origin,
                     const Backend *backend, GError **error)
{
    g_autoptr(Trainer) trainer = g_new(Trainer, 1);
    *trainer = (Trainer){.model = model_ref(model),
                         .dev = dev,
                         .whole = model->settings->refit ? corpus_join(train, dev) : NULL,
                         .members = g_ptr_array_new_with_free_func((GDestroyNotify)member_free),
                         .team = team_new(),
                         .present = {.model = model,
                                     .members = g_new(Weights *, model_members(model)),
                                     .count = model->settings->members,
                                     .temperature = 1},
                         .calibrated = -1,
                         .logits = g_array_new(false, false, sizeof(float)),
                         .state = g_array_new(false, false, sizeof(Tensor)),
                         .state_names = g_string_chunk_new(256)};
    Tensor step = {"step", true, 1, {sizeof trainer->step}, 0, &trainer->step};
    g_array_append_val(trainer->state, step);
    if (!enlist(trainer, train, origin, backend, error))
        return NULL;
    trainer_steer(trainer, model->settings);
    trainer->inference = inference_new(&trainer->present, PURPOSE_ANSWER);
    return g_steal_pointer(&trainer);
}

void trainer_free(Trainer *trainer)
{
    g_clear_pointer(&trainer->inference, inference_free);
    team_free(trainer->team);
    g_ptr_array_unref(trainer->members);
    g_clear_pointer(&trainer->whole, corpus_free);
    model_unref(trainer->model);
    g_free(trainer->present.members);
    g_array_unref(trainer->logits);
    g_array_unref(trainer->state);
    g_string_chunk_free(trainer->state_names);
    g_free(trainer);
}

/* ---- Steps ---- */

static const Program *first_program(const Trainer *trainer)
{
    return member_at(trainer, 0)->program;
}

int trainer_steps_per_epoch(const Trainer *trainer)
{
    return member_steps_per_epoch(member_at(trainer, 0));
}

int trainer_useful_cores(const Trainer *trainer)
{
    const Program *program = first_program(trainer);
    return program_useful_cores(program) * (program->backend->remote ? 1 : trainer->members->len);
}

void trainer_steer(Trainer *trainer, const Settings *settings)
{
    trainer->rates = (Rates){settings->lr, settings->l2, settings->clip};
}

static void step_member(void *data, int index, int thread G_GNUC_UNUSED)
{
    const Trainer *trainer = data;
    member_step(member_at(trainer, index), trainer->step, trainer->rates, trainer->cores_each,
                index ? NULL : trainer->scores);
}

int trainer_step(Trainer *trainer, int cores, Scores *scores)
{
    const Program *program = first_program(trainer);
    int count = (int)trainer->members->len;
    trainer->cores_each = MAX(cores / count, 1);
    trainer->scores = scores;
    team_run(trainer->team, program->backend->remote ? 1 : cores, count, step_member, trainer);
    trainer->step++;
    return program->batch->examples;
}

bool trainer_catch_up(Trainer *trainer, Scores *scores, GError **error)
{
    const Program *program = first_program(trainer);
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

/* ---- The model of this moment ---- */

static void keep_logits(const Reply *reply, void *data)
{
    Trainer *trainer = data;
    g_array_append_vals(trainer->logits, reply->logits, trainer->model->label_count);
}

/* Waits for every member, and fits the temperature if that is yet to do. */
static bool settle(Trainer *trainer, int cores, GError **error)
{
    for (guint i = 0; i < trainer->members->len; i++)
        if (!member_await(member_at(trainer, (int)i), error))
            return false;
    inference_refresh(trainer->inference);
    if (!trainer->model->settings->calibrate || trainer->calibrated == trainer->step)
        return true;
    g_array_set_size(trainer->logits, 0);
    if (!inference_run(trainer->inference, trainer->dev, cores, keep_logits, trainer, error))
        return false;
    trainer->present.temperature =
        calibration_fit((float *)trainer->logits->data, trainer->model->label_count, trainer->dev);
    trainer->calibrated = trainer->step;
    return true;
}

/* From the logits that calibrating left, which saves a second pass. */
static void score_dev(const Trainer *trainer, Scores *scores)
{
    int labels = trainer->model->label_count;
    g_autofree float *p = g_new(float, labels);
    for (int i = 0; i < corpus_size(trainer->dev); i++) {
        const Sample *sample = corpus_sample(trainer->dev, i);
        float loss = calibration_apply(&g_array_index(trainer->logits, float, i *labels), labels,
                                       trainer->present.temperature, sample->label, p);
        scores_add(scores, sample, p, loss);
    }
}

bool trainer_score(Trainer *trainer, const Corpus *corpus, int cores, Scores *scores,
                   GError **error)
{
    if (!settle(trainer, cores, error))
        return false;
    if (corpus != trainer->dev || trainer->calibrated != trainer->step)
        return inference_run(trainer->inference, corpus, cores, answer_score, scores, error);
    score_dev(trainer, scores);
    return true;
}

Predictor *trainer_snapshot(Trainer *trainer, GError **error)
{
    const Backend *backend = first_program(trainer)->backend;
    if (!settle(trainer, 1, error))
        return NULL;
    Predictor all = trainer->present;
    all.count = (int)trainer->members->len;
    return predictor_copy(&all, backend->remote ? cpu_backend() : backend, error);
}

/* ---- Its state ---- */

static bool move_state(Trainer *trainer, Direction direction, GError **error)
{
    for (guint i = 0; i < trainer->members->len; i++)
        if (!member_move(member_at(trainer, (int)i), direction, error))
            return false;
    return true;
}

const GArray *trainer_save(Trainer *trainer, GError **error)
{
    return move_state(trainer, TO_HOST, error) ? trainer->state : NULL;
}

bool trainer_restore(Trainer *trainer, const Safetensors *file, GError **error)
{
    trainer->calibrated = -1;
    return safetensors_read_all(file, trainer->state, error) &&
           move_state(trainer, TO_DEVICE, error);
}

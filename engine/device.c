#include "engine/device.h"

#include "engine/cpu/cpu.h"
#include "engine/cuda/cuda.h"
#include "engine/trainer.h"

/* Multiply-adds of a run's forward passes: some seconds of the CPU. Starting CUDA takes one. */
#define WORTH_A_GPU 1e11

/* An op with no matrix is bound by memory, so each number it makes costs about this many. */
enum { PER_NUMBER = 16 };

enum { CHECK_STEPS = 3 };
#define CHECK_TOLERANCE 1e-3

static double work_of(const Op *op, const Tape *tape, const Corpus *corpus)
{
    const Shape *out = tape_shape(tape, op->out);
    double each = (double)PER_NUMBER * out->groups * MAX(out->columns, 1);
    for (int slot = 0; slot < OP_INPUTS && op->kind != OP_LOOKUP; slot++) {
        const Shape *in = tape_shape(tape, op->in[slot]);
        each += in->parameter.name ? (double)in->rows * in->groups * in->columns : 0;
    }
    bool by_example = out->extent == EXTENT_EXAMPLES || out->extent == EXTENT_ASPECT;
    return each * (by_example ? corpus->samples->len : corpus->words->len);
}

static bool is_worth_a_gpu(const Model *model, const Corpus *corpus)
{
    double work = 0;
    for (guint i = 0; i < model->tape->ops->len; i++)
        work += work_of(&g_array_index(model->tape->ops, Op, i), model->tape, corpus);
    return model->settings->speed == 0 &&
           work * model_members(model) * model->settings->epochs >= WORTH_A_GPU;
}

/* NaN if the back end cannot take the steps. */
static double first_loss(Model *model, const Corpus *corpus, const Backend *backend)
{
    g_autoptr(Trainer) trainer = trainer_new(model, corpus, corpus, NULL, backend, NULL);
    g_autoptr(Scores) scores = scores_new(model, NULL);
    for (int step = 0; trainer && step < CHECK_STEPS; step++)
        trainer_step(trainer, 1, scores);
    return trainer && trainer_catch_up(trainer, scores, NULL) ? scores->loss : NAN;
}

const Backend *device_for_training(Device device, Model *model, const Corpus *corpus,
                                   GError **error)
{
    if (device == DEVICE_CUDA)
        return cuda_backend(error);
    const Backend *gpu =
        device == DEVICE_AUTO && is_worth_a_gpu(model, corpus) ? cuda_backend(NULL) : NULL;
    if (!gpu)
        return cpu_backend();
    double ratio = first_loss(model, corpus, gpu) / first_loss(model, corpus, cpu_backend());
    return fabs(ratio - 1) <= CHECK_TOLERANCE ? gpu : cpu_backend();
}

Predictor *device_predictor(Device device, const Predictor *predictor, GError **error)
{
    if (device != DEVICE_CUDA)
        return predictor_ref((Predictor *)predictor);
    const Backend *gpu = cuda_backend(error);
    return gpu ? predictor_copy(predictor, gpu, error) : NULL;
}

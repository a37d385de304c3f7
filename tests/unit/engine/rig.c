#include "tests/unit/engine/rig.h"

#include "engine/formulas.h"

json_t *pairs_from(const char *line)
{
    json_t *pairs = json_object();
    g_auto(GStrv) words = g_strsplit(line, " ", 0);
    for (char **word = words; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        if (pair[0])
            json_object_set_new(pairs, pair[0], json_string(pair[1]));
    }
    return pairs;
}

Settings *settings_from(const char *line)
{
    json_auto_t *pairs = pairs_from(line);
    Settings *settings = settings_new(pairs, NULL);
    assert_non_null(settings);
    return settings;
}

static Corpus *made_up_corpus(const Settings *settings)
{
    static const int lengths[] = {5, 1, 17, 16, 3, 33, 2, 0};
    Corpus *corpus = corpus_new();
    for (int e = 0; e < settings->batch; e++) {
        Sample sample = {.first = corpus->words->len,
                         .length = lengths[e % G_N_ELEMENTS(lengths)],
                         .label = e % RIG_LABELS};
        if (settings->task == TASK_CATEGORY) {
            sample.category = 1 + e % (RIG_CATEGORIES - 1);
        } else {
            sample.length = MAX(sample.length, 1);
            sample.term = sample.length / 3;
            sample.term_length = MIN(1 + e % 3, sample.length - sample.term);
        }
        for (int i = 0; i < sample.length; i++) {
            /* The last word never occurs. */
            int32_t id = 1 + (int32_t)(random_key(e, i) % (RIG_WORDS - 2));
            g_array_append_val(corpus->words, id);
            Prior priors[LONGEST_NGRAM] = {0};
            for (int n = 0; n < LONGEST_NGRAM; n++) {
                uint32_t draw = random_key(random_key(e, i), n);
                if (draw % 4 == 0)
                    priors[n] = (Prior){draw / 4 % 6, draw / 24 % 6};
            }
            if (settings->paths != PATHS_NONE)
                g_array_append_vals(corpus->priors, priors, 1);
        }
        g_array_append_val(corpus->samples, sample);
    }
    return corpus;
}

Rig *rig_new(Recorder *record, const char *settings, const Backend *backend)
{
    /* Weights large enough for every non-linearity to matter. */
    g_autofree char *line =
        g_strconcat("task=term encoder=none batch=8 dim=19 hidden=7 forget_bias=1  "
                    "scale=0.5 tau=0.3 dropout=0 freeze=false "
                    "lexicons=made-up priors=false ",
                    settings, NULL);
    Rig *rig = g_new0(Rig, 1);
    rig->settings = settings_from(line);
    rig->tape = tape_new();
    Blueprint blueprint = {rig->tape, rig->settings, RIG_WORDS, RIG_CATEGORIES, RIG_LABELS};
    tape_loss(rig->tape,
              (record ? record : architecture_at(rig->settings->model)->record)(&blueprint),
              rig->settings->smoothing);
    rig->corpus = made_up_corpus(rig->settings);
    rig->weights = weights_new(rig->tape, backend, NULL);
    weights_initialise(rig->weights, NULL, 7);
    assert_true(weights_move(rig->weights, TO_DEVICE, NULL));
    int count = corpus_size(rig->corpus);
    rig->program =
        program_new(rig->weights, NULL, capacity_for(rig->corpus, count), PURPOSE_TRAIN, NULL);

    /* Backwards first, so that every per-token row is left with stale numbers past its end. */
    g_autofree int32_t *order = g_new(int32_t, count);
    for (int pass = 0; pass < 2; pass++) {
        for (int e = 0; e < count; e++)
            order[e] = pass ? e : count - 1 - e;
        Batch *batch = rig->program->batch;
        batch_fill(batch, rig->corpus, order, count);
        for (int e = 0; e < count; e++)
            batch->target[e].weight = (0.5F + 0.25F * (float)(e % 4)) / (float)count;
        batch->clip = rig->settings->clip;
        batch->dense = rig->settings->update == UPDATE_DENSE;
        rig_step(rig, 1);
    }
    return rig;
}

void rig_free(Rig *rig)
{
    program_free(rig->program);
    weights_free(rig->weights);
    corpus_free(rig->corpus);
    tape_free(rig->tape);
    settings_free(rig->settings);
    g_free(rig);
}

double rig_step(Rig *rig, int cores)
{
    for (guint value = 0; value < rig->tape->shapes->len; value++) {
        const Buffer *buffer = &rig->program->buffers[value];
        if (buffer->moments)
            memset(buffer->moments[0], 0, sizeof(float) * 2 * buffer->shape->rows * buffer->width);
    }
    assert_true(program_move_moments(rig->program, TO_DEVICE, NULL));
    program_run(rig->program, cores);
    assert_true(program_move_moments(rig->program, TO_HOST, NULL));
    assert_true(program_await_answers(rig->program, NULL));
    return rig_objective(rig);
}

double rig_objective(const Rig *rig)
{
    double objective = 0;
    double smoothing = rig->settings->smoothing;
    for (int e = 0; e < rig->program->batch->examples; e++) {
        double loss = (1 - smoothing) * *program_tap(rig->program, TAP_LOSS, 0, e);
        for (int k = 0; smoothing > 0 && k < RIG_LABELS; k++)
            loss -= smoothing / RIG_LABELS *
                    log((double)program_tap(rig->program, TAP_PROBABILITIES, 0, e)[k]);
        objective += rig->program->batch->target[e].weight * loss;
    }
    return objective;
}

double rig_gradient(const Rig *rig, Value parameter, int row, int column)
{
    return rig->program->buffers[parameter].moments[row][column] / (1 - ADAM_BETA1);
}

Value rig_find(const Rig *rig, const char *name)
{
    for (guint value = 0; value < rig->tape->shapes->len; value++)
        if (g_strcmp0(tape_shape(rig->tape, value)->parameter.name, name) == 0)
            return (Value)value;
    return NO_VALUE;
}

void assert_near(double actual, double expected, double tolerance, const char *what)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%s: %.9g, not %.9g within %g", what, actual, expected, tolerance);
}

/* The CUDA back end against the CPU, on whatever $DYMEM_CUDA_MODULE is: the shim, or a real card.
 * An argument picks tests by name, with wildcards. */
#include "tests/unit/engine/cases.h"

#include "engine/checkpoint.h"
#include "engine/cuda/cuda.h"
#include "tests/cuda/study.h"

#include <glib/gstdio.h>

enum { FIRST_STEPS = 20, FEW_EXAMPLES = 20 };
#define WEIGHT_TOLERANCE 2e-4 /* a fiftieth of one step */

/* A card has an order of its own, so there the second pass shows only that results repeat. */
static void reverse_threads(bool reversed)
{
    if (reversed)
        g_setenv("DYMEM_SHIM_REVERSED", "1", true);
    else
        g_unsetenv("DYMEM_SHIM_REVERSED");
}

static void check_case(void **state)
{
    const Case *one = *state;
    g_autoptr(Rig) cpu = rig_new(one->record, one->settings, cpu_backend());
    reverse_threads(false);
    g_autoptr(Rig) gpu = rig_new(one->record, one->settings, cuda_backend(NULL));
    assert_near(rig_objective(gpu), rig_objective(cpu), 1e-5, "the objective");
    each_parameter(cpu, gpu, check_agreement);
    if (gpu->settings->batch > FEW_EXAMPLES) /* more of them take long, and meet no new barrier */
        return;

    reverse_threads(true);
    g_autoptr(Rig) again = rig_new(one->record, one->settings, cuda_backend(NULL));
    assert_near(rig_objective(again), rig_objective(gpu), 0, "the objective, again");
    each_parameter(gpu, again, check_agreement);
}

/* Sizes at which these kernels, and not the CPU's, take another path. */
static void sizes_past_one_block(void **state G_GNUC_UNUSED)
{
    static const Case wide[] = {{"holo", NULL, "model=holo dim=331 hops=1 batch=2 scale=0.1"},
                                {"dag", NULL, "model=dag-lstm hidden=83 batch=2 scale=0.1 clip=1"},
                                {"lstm", NULL, "model=atae-lstm hidden=323 batch=2 scale=0.1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(wide); i++)
        check_case(&(void *){(void *)&wide[i]});
}

/* ---- Whole models ---- */

static Study *demo(const char *line)
{
    g_autofree char *whole = g_strconcat(
        "train=share/demo/test.xml dim=12 hidden=5 batch=3 hops=2 lr=0.01 scale=0.1 ", line, NULL);
    json_auto_t *pairs = pairs_from(whole);
    Study *study = study_new(pairs, NULL, NULL);
    assert_non_null(study);
    return study;
}

static void check_scores(const Scores *gpu, const Scores *cpu)
{
    int labels = cpu->model->label_count;
    assert_non_null(gpu);
    assert_int_equal(gpu->examples, cpu->examples);
    assert_near(gpu->loss, cpu->loss, 1e-5 * cpu->loss, "the loss");
    assert_memory_equal(gpu->count, cpu->count, sizeof(int64_t) * labels * labels);
}

static void check_weights(const Weights *gpu, const Weights *cpu, double tolerance)
{
    for (Value value = 0; value < (Value)cpu->tape->shapes->len; value++) {
        const Shape *shape = tape_shape(cpu->tape, value);
        int count = shape->rows * shape->groups * row_padded(shape->columns);
        for (int i = 0; shape->parameter.name && i < count; i++)
            assert_near(gpu->rows[value][0][i], cpu->rows[value][0][i], tolerance,
                        shape->parameter.name);
    }
}

static void check_steps(const char *line, int steps)
{
    g_autoptr(Study) study = demo(line);
    g_autoptr(Corpus) few = corpus_new();
    g_array_append_vals(few->words, study->train->words->data, study->train->words->len);
    g_array_append_vals(few->priors, study->train->priors->data, study->train->priors->len);
    g_array_append_vals(few->samples, study->train->samples->data, 9);
    Scores *scores[2][2];
    Predictor *after[2];
    for (int gpu = 0; gpu < 2; gpu++) {
        g_autoptr(Trainer) trainer = trainer_new(study->model, study->train, study->test, NULL,
                                                 gpu ? cuda_backend(NULL) : cpu_backend(), NULL);
        scores[gpu][0] = study_train(study, trainer, steps, 1, NULL);
        /* Each of these must wait for a step that is still under way. */
        g_autoptr(Scores) unseen = scores_new(study->model, NULL);
        trainer_step(trainer, 1, unseen);
        assert_true(
            trainer_score(trainer, few, 1, scores[gpu][1] = scores_new(study->model, NULL), NULL));
        trainer_step(trainer, 1, unseen);
        after[gpu] = trainer_snapshot(trainer, NULL);
    }
    for (int i = 0; i < after[0]->count; i++)
        check_weights(after[1]->members[i], after[0]->members[i], WEIGHT_TOLERANCE);
    for (int i = 0; i < 2; i++) {
        check_scores(scores[1][i], scores[0][i]);
        g_free(scores[0][i]);
        g_free(scores[1][i]);
        predictor_unref(after[i]);
    }
}

static void first_steps_of_every_model(void **state G_GNUC_UNUSED)
{
    for (int model = 1; architecture_at(model)->name; model++) {
        const Architecture *architecture = architecture_at(model);
        g_autofree char *line =
            g_strconcat("model=", architecture->name,
                        architecture->uses_lexicon ? " lexicons=tests/cuda/lexicon.txt" : "", NULL);
        reverse_threads(model % 2);
        check_steps(line, FIRST_STEPS);
    }
}

static void first_steps_of_every_update(void **state G_GNUC_UNUSED)
{
    check_steps("model=memnn update=dense l2=0.01", 5);
    check_steps("model=tensor optimizer=sgd clip=0.01 lr=1", 5);
    check_steps("model=holo optimizer=adagrad task=category", 5);
}

static void first_steps_of_an_ensemble(void **state G_GNUC_UNUSED)
{
    check_steps("model=dot members=2 refit=1 batch=40 average=1 smoothing=0.2", 5);
}

/* The host must not overwrite a step that the GPU has yet to fetch. */
static void steps_far_ahead_of_the_gpu(void **state G_GNUC_UNUSED)
{
    check_steps("model=nbow", 100);
}

/* The weights after six steps, of which the last three follow a checkpoint if there is a `second`.
 */
static Predictor *resumed(const Study *study, const Backend *first, const Backend *second)
{
    g_autoptr(Scores) scores = scores_new(study->model, NULL);
    g_autoptr(Trainer) trainer =
        trainer_new(study->model, study->train, study->test, NULL, first, NULL);
    g_autoptr(Predictor) best = trainer_snapshot(trainer, NULL);
    for (int step = 0; step < 3; step++)
        trainer_step(trainer, 1, scores);
    if (second) {
        json_auto_t *place = json_object();
        g_autofree char *path = NULL;
        g_autoptr(GString) file = g_string_new(NULL);
        checkpoint_write(outlet_to_memory(file), trainer, best, place, NULL);
        g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
        g_file_set_contents(path, file->str, (gssize)file->len, NULL);
        Checkpoint *checkpoint = checkpoint_open(path, NULL);
        g_remove(path);
        trainer_free(trainer);
        trainer = trainer_new(study->model, study->train, study->test, NULL, second, NULL);
        predictor_unref(checkpoint_restore(checkpoint, trainer, study->model, NULL));
        checkpoint_close(checkpoint);
    }
    for (int step = 0; step < 3; step++)
        trainer_step(trainer, 1, scores);
    return trainer_snapshot(trainer, NULL);
}

static void checkpoints_go_on_on_either_device(void **state G_GNUC_UNUSED)
{
    g_autoptr(Study) study = demo("model=holo");
    const Backend *gpu = cuda_backend(NULL);
    g_autoptr(Predictor) unbroken = resumed(study, gpu, NULL);
    const Backend *pairs[][2] = {{gpu, gpu}, {gpu, cpu_backend()}, {cpu_backend(), gpu}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(Predictor) broken = resumed(study, pairs[i][0], pairs[i][1]);
        check_weights(broken->members[0], unbroken->members[0], i == 0 ? 0 : WEIGHT_TOLERANCE);
    }
}

int main(int count, char **arguments)
{
    g_autoptr(GError) error = NULL;
    if (!cuda_backend(&error)) {
        g_printerr("%s\n", error->message);
        return 1;
    }
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {cmocka_unit_test(first_steps_of_every_model),
                                       cmocka_unit_test(first_steps_of_every_update),
                                       cmocka_unit_test(first_steps_of_an_ensemble),
                                       cmocka_unit_test(steps_far_ahead_of_the_gpu),
                                       cmocka_unit_test(checkpoints_go_on_on_either_device),
                                       cmocka_unit_test(sizes_past_one_block)};
    return run_cases(tests, G_N_ELEMENTS(tests), check_case);
}

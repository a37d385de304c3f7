/* The list of cases drives three checks here: gradients against finite differences, each
 * instruction set against the others, and threads against one. */
#include "tests/unit/engine/cases.h"

/* `nudged` is a second copy, so that `rig` keeps its gradient. */
static void check_differences(Rig *rig, Rig *nudged, Value parameter)
{
    enum { PROBES = 10 };
    const float step = 0.01F;
    const Shape *shape = tape_shape(rig->tape, parameter);
    double largest = largest_gradient(rig, parameter);
    if (largest < 1e-4) /* the tolerance below would pass a gradient of zero */
        fail_msg("%s has next to no gradient: %g", shape->parameter.name, largest);
    for (int probe = 0; probe < PROBES; probe++) {
        int row = (int)(random_key(probe, 1) % shape->rows);
        int column = probe == 0 ? shape->columns - 1 : (int)(random_key(probe, 2) % shape->columns);
        column += probe % shape->groups * row_padded(shape->columns);
        float *weight = &nudged->weights->rows[parameter][row][column];
        float before = *weight;
        *weight = before + step;
        double above = rig_step(nudged, 1);
        *weight = before - step;
        double below = rig_step(nudged, 1);
        *weight = before;
        assert_near(rig_gradient(rig, parameter, row, column), (above - below) / (2 * step),
                    0.005 * largest + 2e-5, shape->parameter.name);
    }
}

static void check_case(void **state)
{
    const Case *one = *state;
    g_autoptr(Rig) rig = rig_new(one->record, one->settings, cpu_backend_at(0));
    double objective = rig_step(rig, 1);
    for (int i = 0; cpu_backend_at(i); i++) {
        g_autoptr(Rig) other = rig_new(one->record, one->settings, cpu_backend_at(i));
        assert_near(rig_step(other, 3), objective, tolerance_between(rig, other) / 10,
                    cpu_backend_at(i)->name);
        each_parameter(rig, other, check_agreement);
        if (i == 0)
            each_parameter(rig, other, check_differences);
    }
}

static void every_op_has_a_case(void **state G_GNUC_UNUSED)
{
    unsigned seen = 0;
    for (const Case *one = cases; one->record; one++) {
        g_autoptr(Rig) rig = rig_new(one->record, one->settings, cpu_backend());
        for (guint i = 0; i < rig->tape->ops->len; i++)
            seen |= 1U << g_array_index(rig->tape->ops, Op, i).kind;
    }
    assert_int_equal(seen, (1U << OP_COUNT) - 1);
}

static void every_model_has_a_case(void **state G_GNUC_UNUSED)
{
    for (int model = 1; architecture_at(model)->name; model++) {
        bool found = false;
        for (int i = 0; i < case_count; i++)
            found |= strcmp(cases[i].name, architecture_at(model)->name) == 0;
        assert_true(found);
    }
}

static void words_kept_from_past_batches_change_no_answer(void **state G_GNUC_UNUSED)
{
    for (const char *const *line = (const char *[]){"model=td-lstm", "model=dag-lstm", NULL}; *line;
         line++) {
        g_autoptr(Rig) rig = rig_new(NULL, *line, cpu_backend());
        Capacity capacity = capacity_for(rig->corpus, 1);
        g_autoptr(Program) fresh = program_new(rig->weights, NULL, capacity, PURPOSE_ANSWER, NULL);
        capacity.past_words = RIG_WORDS / 2; /* so that it also runs out of room */
        g_autoptr(Program) keeping =
            program_new(rig->weights, NULL, capacity, PURPOSE_ANSWER, NULL);
        int kept = 0;
        for (int32_t e = 0; e < corpus_size(rig->corpus); e++) {
            batch_fill(fresh->batch, rig->corpus, &e, 1);
            batch_fill(keeping->batch, rig->corpus, &e, 1);
            program_run(fresh, 1);
            program_run(keeping, 2);
            kept += keeping->batch->repeats.past > 0;
            assert_memory_equal(program_tap(fresh, TAP_PROBABILITIES, 0, 0),
                                program_tap(keeping, TAP_PROBABILITIES, 0, 0),
                                RIG_LABELS * sizeof(float));
        }
        assert_in_range(kept, 2, corpus_size(rig->corpus) - 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_has_a_case), cmocka_unit_test(every_model_has_a_case),
        cmocka_unit_test(words_kept_from_past_batches_change_no_answer)};
    return run_cases(tests, G_N_ELEMENTS(tests), check_case);
}

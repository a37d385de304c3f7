/* Holds the model table's `reads` to what the models do. */
#include "tests/unit/engine/rig.h"

/* Two values of each setting that shapes a tape. ngrams, longest and anchor shape only samples. */
static const char *const changes[][3] = {
    {"dim", "19", "20"},        {"freeze", "no", "yes"},
    {"hops", "2", "3"},         {"hop_transform", "no", "yes"},
    {"slices", "2", "3"},       {"holo", "both", "convolution"},
    {"query", "sum", "mean"},   {"distance", "0", "1"},
    {"dropout", "0", "0.5"},    {"scale", "0.3", "0.5"},
    {"tau", "0.1", "0.4"},      {"hidden", "5", "6"},
    {"forget_bias", "0", "2"},  {"at_scores", "added", "joined"},
    {"paths", "all", "none"},   {"merge", "tied", "free"},
    {"dyadic_lr", "0.1", "1"},  {"words_lr", "0.1", "1"},
    {"priors", "no", "yes"},    {"encoder", "none", "bilstm"},
    {"positions", "no", "yes"},
};

/* The objective after a step, so that rates count too. */
static double outcome(const char *model, Encoder encoder, const char *name, const char *value)
{
    g_autofree char *line = g_strdup_printf("model=%s encoder=%s %s=%s", model,
                                            encoder ? "bilstm" : "none", name, value);
    g_autoptr(Rig) rig = rig_new(NULL, line, cpu_backend());
    rig->program->batch->rate = 0.01F;
    rig_step(rig, 1);
    return rig_step(rig, 1);
}

static void a_setting_changes_the_models_that_read_it_and_no_others(void **state G_GNUC_UNUSED)
{
    for (const Architecture *model = architecture_at(1); model->name; model++)
        for (size_t i = 0; i < 2 * G_N_ELEMENTS(changes); i++) {
            const char *const *change = changes[i / 2];
            Encoder encoder = i % 2;
            bool differs = outcome(model->name, encoder, change[0], change[1]) !=
                           outcome(model->name, encoder, change[0], change[2]);
            if (differs != architecture_reads(model, encoder, change[0]))
                fail_msg("%s %s %s", model->name, differs ? "reads" : "ignores", change[0]);
        }
}

static void every_name_is_a_setting(void **state G_GNUC_UNUSED)
{
    for (const Architecture *model = architecture_at(1); model->name; model++) {
        g_auto(GStrv) names = g_strsplit(model->reads, " ", 0);
        for (char **name = names; *name; name++)
            assert_true(!**name || (setting_find(*name, NULL) &&
                                    architecture_reads(model, ENCODER_NONE, *name)));
        assert_int_equal(architecture_reads(model, ENCODER_NONE, "ngrams"), model->uses_lexicon);
        assert_int_equal(architecture_reads(model, ENCODER_NONE, "longest"), model->uses_lexicon);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_changes_the_models_that_read_it_and_no_others),
        cmocka_unit_test(every_name_is_a_setting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

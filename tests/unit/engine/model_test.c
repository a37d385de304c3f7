/* Whole models on the demo corpus: training, predicting, scoring and saving. */
#include "tests/unit/engine/trained.h"

#include "datasets/marks.h"
#include "engine/inference.h"
#include "engine/model_file.h"
#include "engine/trainer.h"

#include <glib/gstdio.h>
#include <math.h>

static GBytes *file_of(const Predictor *predictor)
{
    GString *out = g_string_new(NULL);
    model_file_write(outlet_to_memory(out), predictor);
    return g_string_free_to_bytes(out);
}

static GBytes *trained_file(const char *line, int cores)
{
    g_autoptr(Predictor) predictor = train(line, cores);
    return file_of(predictor);
}

static json_t *explain(const Predictor *predictor, const char *typed)
{
    g_autoptr(Marked) marked = marked_parse(typed, NULL, TASK_TERM, NULL);
    return predictor_explain(predictor, marked->examples, (Inquiry){0}, NULL);
}

static void threads_and_snapshots_never_change_the_weights(void **state G_GNUC_UNUSED)
{
    static const char *const lines[] = {"model=holo dim=40",
                                        "model=memnn dim=24 preset=paper batch=3",
                                        "model=tensor dim=70 hop_transform=true",
                                        "model=tensor dim=70 batch=256",
                                        "model=tensor dim=131 batch=15 hops=2",
                                        "model=dot dim=8 members=2 refit=1 average=1 update=dense",
                                        "model=atae-lstm dim=20 hidden=24 clip=0.1 optimizer=sgd",
                                        "model=dag-lstm dim=20 preset=paper"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(GBytes) alone = trained_file(lines[i], 1);
        g_autoptr(GBytes) paired = trained_file(lines[i], 2);
        g_autoptr(GBytes) varying = trained_file(lines[i], 0);
        assert_true(g_bytes_equal(alone, paired) && g_bytes_equal(alone, varying));
    }
}

static void the_seed_changes_the_answers(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) one = train("dim=8 seed=1", 1);
    g_autoptr(Predictor) two = train("dim=8 seed=2", 1);
    json_auto_t *first = explain(one, "good [food]");
    json_auto_t *second = explain(two, "good [food]");
    assert_false(json_equal(first, second));
}

static void an_answer_ignores_the_rest_of_its_batch(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) predictor = train("model=tensor dim=70", 1);
    g_autofree char *longer = after_filler(300, "");
    g_autofree char *longest = after_filler(9000, "");
    g_autoptr(GArray) examples = g_array_new(false, false, sizeof(Example));
    for (int i = 0; i < 100; i++) {
        const char *text = i == 50 ? longest : i % 3 == 1 ? longer : "The food was great";
        g_array_append_val(examples, ((Example){text, "food", 4, 8, NULL}));
    }
    json_auto_t *alone = explain(predictor, "The [food] was great");
    json_auto_t *crowded = predictor_explain(predictor, examples, (Inquiry){0}, NULL);
    for (int i = 0; i < 100; i += 3)
        assert_true(json_equal(json_array_get(crowded, i), json_array_get(alone, 0)));
}

static void the_length_cap_keeps_the_term_and_its_neighbours(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) predictor = train("model=holo dim=8 preset=paper", 1);
    g_autofree char *text = after_filler(300, "the [hinge] is flimsy");
    json_auto_t *rows = explain(predictor, text);
    json_t *weights = json_array_get(json_object_get(json_array_get(rows, 0), "attention"), 0);
    assert_int_equal(json_array_size(weights), 304);
    assert_in_range(predictor->model->length_cap, 10, 25);
    for (int i = 0; i < 304; i++)
        assert_int_equal(json_real_value(json_array_get(weights, i)) > 0,
                         i >= 304 - predictor->model->length_cap);

    Sample wide = {.length = 30, .term = 10, .term_length = 8};
    sample_cap(&wide, 5);
    assert_true(wide.cut == 10 && wide.length == 8 && wide.term == 0);
}

static void unknown_words_are_marked_and_answered(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) predictor = train("model=holo dim=8", 1);
    json_auto_t *rows = explain(predictor, "zzyx [qwfp] food");
    json_auto_t *unknown = json_pack("[ii]", 0, 1);
    assert_true(json_equal(json_object_get(json_array_get(rows, 0), "unknown"), unknown));
    json_auto_t *lone = explain(predictor, "[Pizza]");
    double p[3];
    assert_int_equal(json_unpack(lone, "[{s{sf sf sf}}]", "probabilities", "negative", &p[0],
                                 "neutral", &p[1], "positive", &p[2]),
                     0);
    assert_near(p[0] + p[1] + p[2], 1, 1e-6, "total");
}

static void scores_follow_from_the_confusion_matrix(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) predictor = train("dim=1", 1);
    g_autoptr(Scores) scores = scores_new(predictor->model, NULL);
    static const int confusion[3][3] = {{5, 1, 2}, {0, 0, 3}, {1, 0, 8}};
    for (int cell = 0; cell < 9; cell++)
        for (int i = 0; i < confusion[cell / 3][cell % 3]; i++)
            scores_add(scores, &(Sample){.label = cell / 3},
                       (float[]){cell % 3 == 0, cell % 3 == 1, cell % 3 == 2}, 0.5F);
    json_auto_t *json = scores_to_json(scores);
    double got[6];
    assert_int_equal(json_unpack(json, "{sf sf sf sf sf s{sf}}", "f1", &got[0], "precision",
                                 &got[1], "recall", &got[2], "accuracy", &got[3], "loss", &got[4],
                                 "majority", "f1", &got[5]),
                     0);
    double expected[] = {100 * (10.0 / 14 + 16.0 / 22) / 3,
                         100 * (5.0 / 6 + 8.0 / 13) / 3,
                         100 * (5.0 / 8 + 8.0 / 9) / 3,
                         65,
                         0.5,
                         100 * (18.0 / 29) / 3};
    for (int i = 0; i < 6; i++)
        assert_near(got[i], expected[i], 1e-9, "score");

    scores->scored = (char *[]){"negative", "positive", NULL};
    assert_near(scores_f1(scores), 100 * (10.0 / 14 + 16.0 / 22) / 2, 1e-9, "SemEval's F1");

    /* A label that is neither given nor predicted does not drag a perfect score down. */
    g_autoptr(Scores) perfect = scores_new(predictor->model, NULL);
    scores_count(perfect, 0, 0);
    scores_count(perfect, 2, 2);
    assert_near(scores_f1(perfect), 100, 0, "two labels");
}

static Predictor *reread(const char *bytes, size_t size, GError **error)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    Predictor *predictor = model_file_read(path, "", error);
    g_unlink(path);
    return predictor;
}

static void a_saved_model_answers_the_same(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) trained = train("model=tensor dim=21 preset=paper hop_transform=true", 1);
    g_autoptr(GBytes) file = file_of(trained);
    g_autoptr(Predictor) loaded =
        reread(g_bytes_get_data(file, NULL), g_bytes_get_size(file), NULL);
    assert_non_null(loaded);
    g_autofree char *text = after_filler(40, "lovely [staff], awful [soup]");
    json_auto_t *before = explain(trained, text);
    json_auto_t *after = explain(loaded, text);
    assert_true(json_equal(before, after));
}

static void damage_anywhere_in_a_model_is_noticed(void **state G_GNUC_UNUSED)
{
    size_t size;
    g_autofree char *bytes = g_bytes_unref_to_data(trained_file("dim=4", 1), &size);
    for (size_t at = 0; at < size; at += at < 64 ? 1 : size / 20) {
        g_autoptr(GError) error = NULL;
        assert_null(reread(bytes, at, NULL));
        bytes[at] ^= 1;
        assert_null(reread(bytes, size, &error));
        assert_non_null(strstr(error->message, "damaged"));
        bytes[at] ^= 1;
    }
}

static void a_model_too_large_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(Tape) tape = tape_new();
    tape_parameter(tape, (Parameter){.name = "vast", .rows = 1 << 30, .columns = 4096});
    g_autoptr(GError) error = NULL;
    assert_null(weights_new(tape, cpu_backend(), &error));
    assert_non_null(strstr(error->message, "no room"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_snapshots_never_change_the_weights),
        cmocka_unit_test(the_seed_changes_the_answers),
        cmocka_unit_test(an_answer_ignores_the_rest_of_its_batch),
        cmocka_unit_test(the_length_cap_keeps_the_term_and_its_neighbours),
        cmocka_unit_test(unknown_words_are_marked_and_answered),
        cmocka_unit_test(scores_follow_from_the_confusion_matrix),
        cmocka_unit_test(a_saved_model_answers_the_same),
        cmocka_unit_test(damage_anywhere_in_a_model_is_noticed),
        cmocka_unit_test(a_model_too_large_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

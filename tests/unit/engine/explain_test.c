/* What explanations promise, on trained models. tests/oracle checks their numbers. */
#include "tests/unit/engine/trained.h"

#include "datasets/marks.h"

#include <math.h>

#define SENTENCE "the soup was great but the [service] was very rude"
#define QUICKLY " dim=12 hidden=9 lr=0.05 batch=8 distance=0.2 dropout=0.2"

static json_t *explain(const Predictor *predictor, const char *typed, Inquiry inquiry)
{
    g_autoptr(Marked) marked = marked_parse(typed, NULL, TASK_TERM, NULL);
    json_auto_t *rows = predictor_explain(predictor, marked->examples, inquiry, NULL);
    assert_non_null(rows);
    return json_incref(json_array_get(rows, json_array_size(rows) - 1));
}

static double at(json_t *object, const char *key, size_t word)
{
    json_t *number = json_array_get(json_object_get(object, key), word);
    assert_true(json_is_real(number));
    return json_real_value(number);
}

/* Of the label that `chooser` was given. */
static double chance(json_t *row, json_t *chooser)
{
    const char *label = json_string_value(json_object_get(chooser, "label"));
    return json_real_value(json_object_get(json_object_get(row, "probabilities"), label));
}

static void check_hop(json_t *parts, json_t *attention, size_t share_count)
{
    json_t *shares = json_object_get(parts, "shares"), *share;
    assert_int_equal(json_object_size(shares), share_count);
    double total = 0, alone = 0;
    for (size_t i = 0; i < json_array_size(attention); i++) {
        total += exp(at(parts, "scores", i) + at(parts, "distance", i));
        alone += exp(at(parts, "scores", i));
    }
    for (size_t i = 0; i < json_array_size(attention); i++) {
        double score = at(parts, "scores", i), sum = 0;
        assert_near(exp(score + at(parts, "distance", i)) / total,
                    json_real_value(json_array_get(attention, i)), 1e-5, "attention");
        assert_near(exp(score) / alone, at(parts, "alone", i), 1e-5, "without distance");
        const char *name;
        json_object_foreach (shares, name, share)
            sum += at(shares, name, i);
        if (share_count)
            assert_near(sum, score, 1e-4, "shares");
    }
}

static void the_parts_add_up_to_the_attention(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *settings;
        size_t hops, shares;
    } models[] = {{"model=holo hops=3" QUICKLY, 3, 2},
                  {"model=holo hops=2 holo=convolution" QUICKLY, 2, 0},
                  {"model=tensor hops=2 slices=5" QUICKLY, 2, 5},
                  {"model=memnn hops=2" QUICKLY, 2, 0},
                  {"model=at-lstm" QUICKLY, 1, 0}};
    for (size_t m = 0; m < G_N_ELEMENTS(models); m++) {
        g_autoptr(Predictor) predictor = train(models[m].settings, 1);
        json_auto_t *row = explain(predictor, "[bread], " SENTENCE, (Inquiry){.parts = true});
        json_t *hops = json_object_get(row, "parts");
        assert_int_equal(json_array_size(hops), models[m].hops);
        for (size_t hop = 0; hop < models[m].hops; hop++)
            check_hop(json_array_get(hops, hop),
                      json_array_get(json_object_get(row, "attention"), hop), models[m].shares);
    }
}

static void check_completeness(const Predictor *predictor, const char *typed)
{
    json_auto_t *row = explain(predictor, typed, (Inquiry){.method = METHOD_INTEGRATED});
    double total = json_real_value(json_object_get(row, "baseline")), size = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(row, "words")); i++) {
        total += at(row, "effects", i);
        size += fabs(at(row, "effects", i));
    }
    assert_true(size > 0.02);
    assert_near(total, chance(row, row), 0.002, "the baseline and the effects");
    assert_near(total + json_real_value(json_object_get(row, "missed")), chance(row, row), 1e-6,
                "missed");
}

static void check_omission(const Predictor *predictor)
{
    json_auto_t *row = explain(predictor, SENTENCE, (Inquiry){.method = METHOD_LEAVE_ONE_OUT});
    json_auto_t *lacking =
        explain(predictor, "the soup was great but the [service] was very zzz", (Inquiry){0});
    assert_true(at(row, "effects", 9) != 0);
    assert_near(at(row, "effects", 9), chance(row, row) - chance(lacking, row), 1e-6, "rude");
    assert_true(json_is_null(json_array_get(json_object_get(row, "effects"), 6)));
}

static void every_model_has_both_kinds_of_effect(void **state G_GNUC_UNUSED)
{
    for (int model = 1; architecture_at(model)->name; model++) {
        g_autofree char *line = g_strdup_printf("model=%s" QUICKLY, architecture_at(model)->name);
        g_autoptr(Predictor) predictor = train(line, 1);
        check_completeness(predictor, "[bread], " SENTENCE);
        check_omission(predictor);
    }
}

static void an_ensemble_explains_its_pooled_answer(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) predictor = train("model=holo members=2 refit=1" QUICKLY, 1);
    check_completeness(predictor, "[bread], " SENTENCE);
    check_omission(predictor);
}

static void a_long_text_has_only_its_weightiest_words_left_out(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) predictor = train("model=holo" QUICKLY, 1);
    g_autofree char *text = after_filler(590, SENTENCE);
    json_auto_t *row = explain(predictor, text, (Inquiry){.method = METHOD_LEAVE_ONE_OUT});
    int tried = 0;
    for (int i = 0; i < 600; i++)
        tried += json_is_real(json_array_get(json_object_get(row, "effects"), i));
    assert_int_equal(tried, 128 * 128 / 600);
    assert_true(at(row, "effects", 599) != 0);
    check_completeness(predictor, text);
}

static void words_beyond_the_length_cap_have_no_numbers(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) predictor = train("model=holo dim=8 preset=paper", 1);
    g_autofree char *text = after_filler(100, SENTENCE);
    json_auto_t *row = explain(predictor, text, (Inquiry){METHOD_INTEGRATED, true});
    json_t *scores = json_object_get(json_array_get(json_object_get(row, "parts"), 0), "scores");
    for (int i = 0; i < 110; i++) {
        bool read = i >= 110 - predictor->model->length_cap;
        assert_int_equal(json_is_real(json_array_get(json_object_get(row, "effects"), i)), read);
        assert_int_equal(json_is_real(json_array_get(scores, i)), read);
    }
}

static void an_empty_text_and_no_text_are_answered(void **state G_GNUC_UNUSED)
{
    static const char *const lines[] = {"model=holo" QUICKLY, "model=lstm" QUICKLY};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_autoptr(Predictor) predictor = train(lines[i], 1);
        g_autoptr(GArray) examples = g_array_new(false, false, sizeof(Example));
        for (size_t count = 0; count < 2; count++) {
            for (Method method = 0; method < METHOD_COUNT; method++) {
                json_auto_t *rows =
                    predictor_explain(predictor, examples, (Inquiry){method, true}, NULL);
                assert_true(rows && json_array_size(rows) == count);
            }
            g_array_append_vals(examples, &(Example){.text = ""}, 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_parts_add_up_to_the_attention),
        cmocka_unit_test(every_model_has_both_kinds_of_effect),
        cmocka_unit_test(an_ensemble_explains_its_pooled_answer),
        cmocka_unit_test(a_long_text_has_only_its_weightiest_words_left_out),
        cmocka_unit_test(words_beyond_the_length_cap_have_no_numbers),
        cmocka_unit_test(an_empty_text_and_no_text_are_answered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What stands between one network's last weights and an answer: averaging, pooling and calibration.
 */
#include "tests/unit/engine/trained.h"

#include "engine/calibration.h"
#include "engine/inference.h"
#include "engine/member.h"

#include <math.h>

#define QUICKLY "model=holo dim=8 hops=1 lr=0.05 average=0 "

static bool same_weights(const Weights *one, const Weights *other)
{
    for (Value value = 0; value < (Value)one->tape->shapes->len; value++) {
        const Shape *shape = tape_shape(one->tape, value);
        size_t size = sizeof(float) * shape->rows * shape->groups * row_padded(shape->columns);
        if (shape->parameter.name && memcmp(one->rows[value][0], other->rows[value][0], size) != 0)
            return false;
    }
    return true;
}

static void the_first_member_is_the_run_of_that_seed(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) alone = train(QUICKLY, 1);
    g_autoptr(Predictor) ensemble = train(QUICKLY "members=2 refit=1", 1);
    assert_int_equal(ensemble->count, 3);
    assert_true(same_weights(ensemble->members[0], alone->members[0]));
    for (int i = 0; i < 3; i++)
        assert_false(same_weights(ensemble->members[i], ensemble->members[(i + 1) % 3]));
}

/* Ten short texts of the model's first words, with each label in turn. */
static Corpus *made_up(const Model *model)
{
    Corpus *corpus = corpus_new();
    for (int32_t i = 0; i < 10; i++) {
        Sample sample = {.first = 3 * i, .length = 3, .term_length = 1};
        sample.label = i % model->label_count;
        g_array_append_val(corpus->samples, sample);
        g_array_append_vals(corpus->words, (int32_t[]){i + 1, i + 2, 2 * i + 1}, 3);
    }
    return corpus;
}

static void keep_probabilities(const Reply *reply, void *data)
{
    memcpy(data, reply->probabilities, 3 * sizeof(float));
}

static void an_ensemble_takes_the_geometric_mean(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) ensemble = train(QUICKLY "members=3 calibrate=true", 1);
    g_autoptr(Corpus) corpus = made_up(ensemble->model);
    assert_true(fabsf(ensemble->temperature - 1) > 0.01);
    double expected[3] = {1, 1, 1};
    float p[3];
    for (int i = 0; i < 3; i++) {
        Predictor one = {ensemble->model, &ensemble->members[i], .count = 1, .temperature = 1};
        assert_true(inference_once(&one, PURPOSE_ANSWER, corpus, keep_probabilities, p, NULL));
        for (int k = 0; k < 3; k++)
            expected[k] *= pow(p[k], 1 / (3.0 * ensemble->temperature));
    }
    assert_true(inference_once(ensemble, PURPOSE_ANSWER, corpus, keep_probabilities, p, NULL));
    for (int k = 0; k < 3; k++)
        assert_near(p[k], expected[k] / (expected[0] + expected[1] + expected[2]), 1e-5, "pooled");
}

static void the_average_looks_back_as_far_as_it_is_told(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) trained = train(QUICKLY "average=1.5 batch=5", 1);
    g_autoptr(Corpus) corpus = made_up(trained->model);
    g_autoptr(Member) member = member_new(trained->model, 0, corpus, NULL, cpu_backend(), NULL);
    Value output = NO_VALUE;
    while (g_strcmp0(tape_shape(trained->model->tape, output)->parameter.name, "W") != 0)
        output++;
    const float *weight = member->weights->rows[output][0];
    double expected = 0;
    for (int taken = 0; taken < 20; taken++) {
        member_step(member, taken, (Rates){.lr = 0.05}, 1, NULL);
        /* An epoch is two steps, so the span grows to three. */
        expected += (*weight - expected) / CLAMP((taken + 1) / 3.0, 1, 3);
    }
    assert_true(fabs(expected - *weight) > 1e-3);
    assert_near(member_answering(member)->rows[output][0][0], expected, 1e-6, "the average");
}

static void balance_is_the_power_of_a_labels_rarity(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) trained = train(QUICKLY "balance=0.5", 1);
    g_autoptr(Corpus) corpus = made_up(trained->model);
    g_autoptr(Member) member = member_new(trained->model, 0, corpus, NULL, cpu_backend(), NULL);
    assert_near(member->label_weight[0], sqrt(10.0 / 12), 1e-6, "four of ten");
    assert_near(member->label_weight[1], sqrt(10.0 / 9), 1e-6, "three of ten");
}

static void an_attack_raises_the_loss_and_stays_within_its_share(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) trained = train("dim=8 hidden=4 dropout=0 smoothing=0 class_weights=false "
                                         "scale=1 adversary=0.1",
                                         1);
    g_autoptr(Corpus) corpus = made_up(trained->model);
    g_autoptr(Member) member = member_new(trained->model, 0, corpus, NULL, cpu_backend(), NULL);
    g_autoptr(Scores) clean = scores_new(trained->model, NULL);
    member_step(member, 0, (Rates){.lr = 0}, 1, clean);
    const Program *program = member->program;
    double attacked = 0;
    for (int e = 0; e < corpus_size(corpus); e++)
        attacked += *program_tap(program, TAP_LOSS, 0, e);
    assert_true(attacked > clean->loss + 1e-3);

    const Ragged *words = &program->batch->extent[EXTENT_WORDS];
    for (int row = 0; row < words->rows; row++) {
        const float *x = program->forward[0].in[0]->row[words->id[row]];
        double length = 0, moved = 0;
        for (int i = 0; i < 8; i++) {
            length = hypot(length, x[i]);
            moved = hypot(moved, program_tap(program, TAP_INPUT, 0, row)[i] - x[i]);
        }
        assert_true(moved > 0 && moved < 0.1 * length);
    }
}

/* The temperature for `count` samples whose logits are 0 and `margin`, of which a share are right.
 */
static float temperature_for(int count, float margin, double right)
{
    g_autoptr(Corpus) corpus = corpus_new();
    g_autofree float *logits = g_new0(float, 2 * count);
    for (int i = 0; i < count; i++) {
        g_array_append_val(corpus->samples, (Sample){.label = i < right * count});
        logits[2 * i + 1] = margin;
    }
    return calibration_fit(logits, 2, corpus);
}

static void the_temperature_brings_confidence_to_accuracy(void **state G_GNUC_UNUSED)
{
    assert_near(temperature_for(20000, 6, 0.75), 6 / log(3), 0.02, "overconfident");
    assert_near(temperature_for(20000, 0.5F, 0.9), 0.5 / log(9), 0.02, "diffident");
    assert_near(temperature_for(3, 1, 1), 0.9, 0.1, "three right answers prove little");
    assert_true(isfinite(temperature_for(20000, 80, 0)));
}

static void calibration_error_is_the_gap_in_each_bin(void **state G_GNUC_UNUSED)
{
    g_autoptr(Predictor) predictor = train("dim=1", 1);
    g_autoptr(Scores) scores = scores_new(predictor->model, NULL);
    for (int i = 0; i < 10; i++) {
        scores_rate(scores, 0, i >= 6, 0.95F); /* 0.35 too sure */
        scores_rate(scores, 0, i >= 8, 0.55F); /* 0.25 too shy */
    }
    json_auto_t *json = scores_to_json(scores);
    assert_near(json_real_value(json_object_get(json, "ece")), 0.3, 1e-6, "ece");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_member_is_the_run_of_that_seed),
        cmocka_unit_test(an_ensemble_takes_the_geometric_mean),
        cmocka_unit_test(the_average_looks_back_as_far_as_it_is_told),
        cmocka_unit_test(balance_is_the_power_of_a_labels_rarity),
        cmocka_unit_test(an_attack_raises_the_loss_and_stays_within_its_share),
        cmocka_unit_test(the_temperature_brings_confidence_to_accuracy),
        cmocka_unit_test(calibration_error_is_the_gap_in_each_bin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

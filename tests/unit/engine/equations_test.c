/* The engine's folded forms against the paper's equations as printed: word by word, in double
 * precision, with no FFT. */
#include "tests/unit/engine/rig.h"

#include "engine/formulas.h"

enum { MOST_DIM = 64, MOST_WORDS = 64 };

typedef double Score(const Rig *rig, const float *m, const double *a);

static const float *row(const Rig *rig, const char *name, int index)
{
    Value parameter = rig_find(rig, name);
    return parameter ? rig->weights->rows[parameter][index] : NULL;
}

static double dot(const Rig *rig, const float *x, const double *y)
{
    double sum = 0;
    for (int j = 0; j < rig->settings->dim; j++)
        sum += x[j] * y[j];
    return sum;
}

/* w . [m; a], where w is stored as two halves. */
static double affine(const Rig *rig, const float *w_m, const float *m, const float *w_a,
                     const double *a)
{
    double sum = dot(rig, w_a, a);
    for (int j = 0; j < rig->settings->dim; j++)
        sum += (double)w_m[j] * m[j];
    return sum;
}

static double equation_2(const Rig *rig, const float *m, const double *a)
{
    return tanh(affine(rig, row(rig, "w1", 0), m, row(rig, "w2", 0), a) + row(rig, "b", 0)[0]);
}

static double equation_4(const Rig *rig, const float *m, const double *a)
{
    int d = rig->settings->dim;
    double z = 0;
    for (int k = 0; k < rig->settings->slices; k++) {
        double bilinear = 0;
        for (int i = 0; i < d; i++)
            bilinear += m[i] * dot(rig, row(rig, "D", k * d + i), a);
        z += row(rig, "u", 0)[k] *
             tanh(bilinear + affine(rig, row(rig, "V1", k), m, row(rig, "V2", k), a) +
                  row(rig, "b", 0)[k]);
    }
    return z;
}

static double equation_11(const Rig *rig, const float *m, const double *a)
{
    int d = rig->settings->dim;
    double z = 0;
    for (int k = 0; k < d; k++) {
        double convolution = 0;
        double correlation = 0;
        for (int j = 0; j < d; j++) {
            convolution += m[j] * a[(k - j + d) % d]; /* Eq. 9 */
            correlation += m[j] * a[(k + j) % d];     /* Eq. 6 */
        }
        z += rig->settings->holo != HOLO_CORRELATION ? row(rig, "h1", 0)[k] * convolution : 0;
        z += rig->settings->holo != HOLO_CONVOLUTION ? row(rig, "h2", 0)[k] * correlation : 0;
    }
    return z;
}

static void assert_softmax(double *z, int count, const float *actual, const char *what)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += exp(z[i]);
    for (int i = 0; i < count; i++) {
        z[i] = exp(z[i]) / total;
        assert_near(actual[i], z[i], 1e-5, what);
    }
}

static void add_row(const Rig *rig, double *a, double scale, const float *from)
{
    for (int j = 0; j < rig->settings->dim; j++)
        a[j] += scale * from[j];
}

static int words_from_term(const Sample *sample, int at)
{
    int nearest = sample->term_length ? MOST_WORDS : 0;
    for (int i = sample->term; i < sample->term + sample->term_length; i++)
        nearest = MIN(nearest, abs(at - i));
    return nearest;
}

static void check_example(const Rig *rig, Score *score, int e)
{
    const Settings *settings = rig->settings;
    const Sample *sample = corpus_sample(rig->corpus, e);
    const int32_t *word = corpus_words(rig->corpus, sample);
    double a[MOST_DIM] = {0};
    double z[MOST_WORDS];
    if (settings->task == TASK_CATEGORY)
        add_row(rig, a, 1, row(rig, "B", sample->category));
    for (int i = 0; i < sample->term_length; i++)
        add_row(rig, a, settings->query == QUERY_MEAN ? 1.0 / sample->term_length : 1,
                row(rig, "B", word[sample->term + i]));

    for (int hop = 0; hop < settings->hops; hop++) {
        if (hop > 0 && settings->hop_transform) {
            double before[MOST_DIM];
            memcpy(before, a, sizeof a);
            for (int j = 0; j < settings->dim; j++)
                a[j] = dot(rig, row(rig, "H", j), before);
        }
        for (int i = 0; i < sample->length; i++)
            z[i] = score(rig, row(rig, "A", word[i]), a) -
                   settings->distance * words_from_term(sample, i);
        assert_softmax(z, sample->length, program_tap(rig->program, TAP_ATTENTION, hop, e),
                       "attention");
        for (int i = 0; i < sample->length; i++)
            add_row(rig, a, z[i], row(rig, "C", word[i]));
    }
    for (int k = 0; k < RIG_LABELS; k++)
        z[k] = dot(rig, row(rig, "W", k), a);
    assert_softmax(z, RIG_LABELS, program_tap(rig->program, TAP_PROBABILITIES, 0, e),
                   "probability");
    assert_near(*program_tap(rig->program, TAP_LOSS, 0, e), -log(z[sample->label]), 5e-5, "loss");
}

static void check_model(const char *model, Score *score)
{
    static const char *const variants[] = {"preset=paper dim=30", "hops=1 dim=7",
                                           "hop_transform=true", "task=category dim=16"};
    for (size_t v = 0; v < G_N_ELEMENTS(variants); v++)
        for (int i = 0; cpu_backend_at(i); i++) {
            g_autofree char *settings = g_strjoin(" ", "scale=0.4", model, variants[v], NULL);
            g_autoptr(Rig) rig = rig_new(NULL, settings, cpu_backend_at(i));
            for (int e = 0; e < corpus_size(rig->corpus); e++)
                check_example(rig, score, e);
        }
}

static void dot_is_equation_1(void **state G_GNUC_UNUSED)
{
    check_model("model=dot", dot);
}

static void memnn_is_equation_2(void **state G_GNUC_UNUSED)
{
    check_model("model=memnn", equation_2);
}

static void tensor_is_equation_4(void **state G_GNUC_UNUSED)
{
    check_model("model=tensor slices=5", equation_4);
}

static void holo_is_equation_11(void **state G_GNUC_UNUSED)
{
    check_model("model=holo", equation_11);
    check_model("model=holo holo=convolution", equation_11);
    check_model("model=holo holo=correlation", equation_11);
}

static void formulas_match_libm(void **state G_GNUC_UNUSED)
{
    for (int i = -8000; i <= 8000; i++) {
        float x = (float)i / 100;
        assert_near(formula_exp(x) / exp((double)x), 1, 3e-7, "exp");
        float small = x * x * x * 1e-4F;
        double exact = tanh((double)small);
        assert_near(formula_tanh(small), exact, 5e-7 * fabs(exact), "tanh");
    }
    assert_true(formula_tanh(INFINITY) == 1 && formula_tanh(-INFINITY) == -1);
    assert_true(isnan(formula_exp(NAN)) && isnan(formula_tanh(NAN)));
}

static void dropout_drops_its_share_and_keeps_the_mean(void **state G_GNUC_UNUSED)
{
    enum { DRAWS = 100000 };
    double sum = 0;
    double dropped = 0;
    double dropped_twice = 0;
    for (int i = 0; i < DRAWS; i++) {
        float factor = formula_dropout(random_key(1, 1), i, 0.3F);
        sum += factor;
        dropped += factor == 0;
        dropped_twice += factor == 0 && formula_dropout(random_key(1, 2), i, 0.3F) == 0;
    }
    assert_near(sum / DRAWS, 1, 0.01, "mean");
    assert_near(dropped / DRAWS, 0.3, 0.005, "share");
    assert_near(dropped_twice / DRAWS, 0.09, 0.005, "two steps' masks are independent");
}

/* From zero moments Adam moves a weight by rate * 0.1 g / sqrt(0.001 g^2), against g. */
static void check_update(const char *settings, bool moves_absent_words)
{
    g_autoptr(Rig) rig = rig_new(NULL, settings, cpu_backend());
    Value table = rig_find(rig, "C");
    int used = g_array_index(rig->corpus->words, int32_t, 0);
    float *present = rig->weights->rows[table][used];
    float *absent = rig->weights->rows[table][RIG_WORDS - 1];
    double before[] = {*present, *absent};
    double plain = rig_gradient(rig, table, used, 0);
    rig->program->batch->rate = 0.01F;
    rig->program->batch->l2 = 0.25F;
    rig_step(rig, 1);
    double gradient = plain + 0.5 * before[0];
    double move = 0.01 * 0.1 / sqrt(0.001);
    assert_near(rig_gradient(rig, table, used, 0), gradient, 1e-6, "gradient with L2");
    assert_near(*present, before[0] - copysign(move, gradient), 1e-5, "a word in the batch");
    assert_near(*absent, before[1] - (moves_absent_words ? copysign(move, before[1]) : 0), 1e-5,
                "a word outside it");
}

static void adam_steps_the_batch_rows_or_all(void **state G_GNUC_UNUSED)
{
    check_update("model=dot update=rows", false);
    check_update("model=dot update=dense", true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dot_is_equation_1),
        cmocka_unit_test(memnn_is_equation_2),
        cmocka_unit_test(tensor_is_equation_4),
        cmocka_unit_test(holo_is_equation_11),
        cmocka_unit_test(formulas_match_libm),
        cmocka_unit_test(dropout_drops_its_share_and_keeps_the_mean),
        cmocka_unit_test(adam_steps_the_batch_rows_or_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

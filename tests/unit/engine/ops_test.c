/* One list of cases, a small tape for each op and then every model, drives three checks: gradients
 * against finite differences, each instruction set against the others, and threads against one. */
#include "tests/unit/engine/rig.h"

#include "engine/formulas.h"

static Value rows(const Blueprint *b, const char *table, Extent extent)
{
    return tape_lookup(b->tape, blueprint_words(b, table), extent);
}

static Value query(const Blueprint *b)
{
    return tape_pool(b->tape, rows(b, "B", EXTENT_ASPECT), false);
}

static Value logits(const Blueprint *b, Value x)
{
    Value weights = blueprint_matrix(b, "W", b->labels, tape_shape(b->tape, x)->columns);
    return tape_linear(b->tape, x, weights, NO_VALUE);
}

static Value loss_alone(const Blueprint *b)
{
    return tape_lookup(b->tape, blueprint_matrix(b, "logits", 1, b->labels), EXTENT_EXAMPLES);
}

static Value pooled(const Blueprint *b)
{
    return logits(
        b, tape_pool(b->tape, rows(b, "A", EXTENT_TOKENS), b->settings->query == QUERY_MEAN));
}

static Value dropped(const Blueprint *b)
{
    return logits(
        b, tape_pool(b->tape, tape_dropout(b->tape, rows(b, "A", EXTENT_TOKENS), 0.4F), true));
}

/* Over tokens, with a bias, and with one matrix used twice. */
static Value linear(const Blueprint *b)
{
    int d = b->settings->dim;
    Value weights = blueprint_matrix(b, "M", d, d);
    Value bias = blueprint_matrix(b, "bias", 1, d);
    Value x = tape_dropout(b->tape, rows(b, "A", EXTENT_TOKENS), 0.1F);
    for (int layer = 0; layer < 2; layer++)
        x = tape_linear(b->tape, x, weights, bias);
    return logits(b, tape_pool(b->tape, x, true));
}

static Value spectral(const Blueprint *b)
{
    Value h1 = blueprint_matrix(b, "h1", 1, b->settings->dim);
    Value h2 = blueprint_matrix(b, "h2", 1, b->settings->dim);
    return logits(b, tape_spectral(b->tape, query(b), h1, h2));
}

/* One table is the memories, the contents and the query, so its update has every kind of share. */
static Value shared_table(const Blueprint *b)
{
    Value table = blueprint_words(b, "A");
    Value words = tape_lookup(b->tape, table, EXTENT_TOKENS);
    Value a = tape_pool(b->tape, tape_lookup(b->tape, table, EXTENT_ASPECT), true);
    Value scores = tape_score(b->tape, words, a);
    Value mean = tape_pool(b->tape, words, true);
    return logits(
        b,
        tape_read(b->tape,
                  (Read){.scores = scores, .contents = words, .carried = mean, .distance = 0.2F}));
}

/* Memories that are no table's rows, with a stored gradient and outer products at once. */
static Value encoded(const Blueprint *b)
{
    Value states = tape_dropout(b->tape, rows(b, "A", EXTENT_TOKENS), 0.2F);
    Value scores = tape_score(b->tape, states, tape_pool(b->tape, states, true));
    return logits(b, tape_read(b->tape, (Read){.scores = scores, .contents = states}));
}

static Value spread_and_added(const Blueprint *b)
{
    Value tokens = tape_spread(b->tape, rows(b, "A", EXTENT_WORDS));
    Value squashed = tape_add(b->tape, tokens, query(b), true);
    return logits(b, tape_add(b->tape, tape_last(b->tape, squashed, READING_TO_TERM),
                              tape_pool(b->tape, squashed, true), false));
}

typedef struct {
    const char *name;
    Recorder *record;
    const char *settings;
} Case;

static const Case cases[] = {
    {"loss", loss_alone, ""},
    {"lookup and sum", pooled, "query=sum scale=0.2"},
    {"lookup and mean", pooled, "query=mean update=dense"},
    {"dropout", dropped, ""},
    {"linear", linear, ""},
    {"linear, in many blocks", linear, "dim=131 batch=20 scale=0.15"},
    {"spectral, odd", spectral, "dim=15"},
    {"spectral, even", spectral, "dim=32 scale=0.3"},
    {"score and read, one table", shared_table, ""},
    {"score and read, encoded", encoded, ""},
    {"spread, add and last", spread_and_added, ""},
    {"recurrence", lstm_record, "hidden=1"},
    {"lattice", dag_lstm_record, "hidden=3"},
    {"lstm", NULL, "model=lstm dropout=0.2"},
    {"lstm, wide", NULL, "model=lstm task=category hidden=70 batch=60 freeze=true"},
    {"td-lstm", NULL, "model=td-lstm hidden=17"},
    {"at-lstm", NULL, "model=at-lstm scale=1.2"},
    {"at-lstm, paper", NULL, "model=at-lstm preset=paper task=category"},
    {"atae-lstm", NULL, "model=atae-lstm dropout=0.2 scale=1.2"},
    {"atae-lstm, categories", NULL, "model=atae-lstm task=category hidden=16 freeze=true"},
    {"dag-lstm", NULL, "model=dag-lstm task=category clip=0"},
    {"dag-lstm, free", NULL, "model=dag-lstm merge=free hidden=27 scale=0.25 clip=0"},
    {"dag-lstm, no paths", NULL, "model=dag-lstm paths=none clip=0 dropout=0.2"},
    {"nbow", NULL, "model=nbow task=category dropout=0.2 scale=0.2"},
    {"dot", NULL, "model=dot"},
    {"dot, one number", NULL, "model=dot dim=1"},
    {"memnn", NULL, "model=memnn"},
    {"memnn, categories", NULL, "model=memnn task=category hop_transform=true"},
    {"memnn, frozen", NULL, "model=memnn freeze=true dropout=0.3"},
    {"tensor", NULL, "model=tensor slices=3"},
    {"tensor, many slices", NULL, "model=tensor slices=17 hops=2 dim=9 dropout=0.3"},
    {"tensor, frozen", NULL, "model=tensor freeze=true"},
    {"tensor, wide", NULL, "model=tensor dim=140 batch=40 hops=4 scale=0.3 tau=0.1"},
    {"tensor, large batch", NULL, "model=tensor dim=70 batch=256 hops=2 scale=0.5 tau=0.2"},
    {"holo", NULL, "model=holo scale=0.4"},
    {"holo, paper", NULL, "model=holo preset=paper hop_transform=true dim=16 scale=0.4"},
    {"holo, convolution", NULL, "model=holo holo=convolution task=category"},
    {"holo, correlation", NULL, "model=holo holo=correlation dropout=0.3 scale=0.4"},
    {"holo, frozen", NULL, "model=holo freeze=true scale=0.4"},
};

/* Calls `check` on each trained parameter. */
static void each_parameter(Rig *rig, Rig *other, void (*check)(Rig *, Rig *, Value))
{
    for (guint value = 0; value < rig->tape->shapes->len; value++)
        if (rig->program->buffers[value].moments)
            check(rig, other, (Value)value);
}

static double largest_gradient(const Rig *rig, Value parameter)
{
    const Buffer *buffer = &rig->program->buffers[parameter];
    double largest = 0;
    for (int i = 0; i < buffer->shape->rows * buffer->width; i++)
        largest =
            fmax(largest, fabs(rig_gradient(rig, parameter, i / buffer->width, i % buffer->width)));
    return largest;
}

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

static double tolerance_between(const Rig *rig, const Rig *other)
{
    return rig->program->backend == other->program->backend ? 0 : 1e-4;
}

/* Padding included: it must stay zero. */
static void check_agreement(Rig *rig, Rig *other, Value parameter)
{
    const Shape *shape = tape_shape(rig->tape, parameter);
    double tolerance = tolerance_between(rig, other) * largest_gradient(rig, parameter);
    for (int row = 0; row < shape->rows; row++)
        for (int column = 0; column < shape->groups * row_padded(shape->columns); column++) {
            bool padding = column % row_padded(shape->columns) >= shape->columns;
            assert_near(rig_gradient(other, parameter, row, column),
                        padding ? 0 : rig_gradient(rig, parameter, row, column),
                        padding ? 0 : tolerance, shape->parameter.name);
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
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
            found |= strcmp(cases[i].name, architecture_at(model)->name) == 0;
        assert_true(found);
    }
}

int main(void)
{
    struct CMUnitTest tests[2 + G_N_ELEMENTS(cases)] = {cmocka_unit_test(every_op_has_a_case),
                                                        cmocka_unit_test(every_model_has_a_case)};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tests[2 + i] =
            (struct CMUnitTest){cases[i].name, check_case, .initial_state = (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

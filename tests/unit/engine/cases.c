#include "tests/unit/engine/cases.h"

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

/* The shift has two uses, so one of them adds to its gradient. */
static Value priors_added(const Blueprint *b)
{
    Value weights = blueprint_matrix(b, "P", b->settings->dim, PRIOR_MARKS);
    Value shift = tape_linear(b->tape, tape_priors(b->tape), weights, NO_VALUE);
    Value x = tape_add(b->tape, tape_spread(b->tape, rows(b, "A", EXTENT_WORDS)), shift, true);
    return logits(b, tape_pool(b->tape, tape_add(b->tape, x, shift, false), true));
}

static Value positioned(const Blueprint *b)
{
    return logits(b, tape_pool(b->tape, tape_positions(b->tape), true));
}

const Case cases[] = {
    {"loss", loss_alone, ""},
    {"loss, smoothed", loss_alone, "smoothing=0.3"},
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
    {"priors, added row by row", priors_added, ""},
    {"positions", positioned, ""},
    {"recurrence", lstm_record, "hidden=1"},
    {"lattice", dag_lstm_record, "hidden=3"},
    {"lstm", NULL, "model=lstm dropout=0.2"},
    {"lstm, wide", NULL, "model=lstm task=category hidden=70 batch=60 freeze=true"},
    {"td-lstm", NULL, "model=td-lstm hidden=17"},
    {"td-lstm, with priors", NULL, "model=td-lstm priors=true freeze=true"},
    {"at-lstm", NULL, "model=at-lstm scale=1.2"},
    {"at-lstm, paper", NULL, "model=at-lstm preset=paper task=category"},
    {"atae-lstm", NULL, "model=atae-lstm dropout=0.2 scale=1.2"},
    {"atae-lstm, categories", NULL, "model=atae-lstm task=category hidden=16 freeze=true"},
    {"dag-lstm", NULL, "model=dag-lstm task=category clip=0"},
    {"dag-lstm, free", NULL, "model=dag-lstm merge=free hidden=27 scale=0.25 clip=0"},
    {"dag-lstm, of the paper's size", NULL, "model=dag-lstm hidden=10 merge=free clip=0"},
    {"dag-lstm, in two packs", NULL, "model=dag-lstm hidden=16 batch=40 clip=0 dropout=0.2"},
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
    {"holo, encoded", NULL, "model=holo encoder=bilstm hidden=18 dropout=0.3"},
    {"dot, encoded", NULL, "model=dot encoder=bilstm task=category positions=false"},
};

const int case_count = G_N_ELEMENTS(cases);

void each_parameter(Rig *rig, Rig *other, void (*check)(Rig *, Rig *, Value))
{
    for (guint value = 0; value < rig->tape->shapes->len; value++)
        if (rig->program->buffers[value].moments)
            check(rig, other, (Value)value);
}

double largest_gradient(const Rig *rig, Value parameter)
{
    const Buffer *buffer = &rig->program->buffers[parameter];
    double largest = 0;
    for (int i = 0; i < buffer->shape->rows * buffer->width; i++)
        largest =
            fmax(largest, fabs(rig_gradient(rig, parameter, i / buffer->width, i % buffer->width)));
    return largest;
}

double tolerance_between(const Rig *rig, const Rig *other)
{
    return rig->program->backend == other->program->backend ? 0 : 1e-4;
}

void check_agreement(Rig *rig, Rig *other, Value parameter)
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

int run_cases(const struct CMUnitTest *others, int other_count, CMUnitTestFunction check)
{
    g_autoptr(GArray) tests = g_array_new(false, false, sizeof(struct CMUnitTest));
    g_array_append_vals(tests, others, other_count);
    for (int i = 0; i < case_count; i++) {
        struct CMUnitTest test = {cases[i].name, check, .initial_state = (void *)&cases[i]};
        g_array_append_val(tests, test);
    }
    return _cmocka_run_group_tests("cases", (void *)tests->data, tests->len, NULL, NULL);
}

/* Memory networks, after Tay, Luu and Hui, "Dyadic Memory Networks for Aspect-based Sentiment
 * Analysis" (CIKM 2017), whose equation numbers these are. A network has four slots: an encoder, a
 * selection, hops and an output. The four models differ only in their selection. */
#include "engine/models/models.h"

typedef struct {
    const Blueprint *blueprint;
    Tape *tape;
    const Settings *settings;
    Value memories, contents; /* m_i and c_i, per token */
    int d;                    /* their size, and the query's */
    union {                   /* what a selection makes once, for all hops to share */
        struct {
            Value scores, w2, b;
        } memnn;
        struct {
            Value D, V1, V2, b, u;
        } tensor;
        struct {
            Value h1, h2;
        } holo;
    };
} Network;

typedef struct {
    void (*prepare)(Network *net);
    Read (*select)(const Network *net, Value a); /* fills in how z_i is made */
} Selection;

/* ---- Dot product, Eq. 1: z_i = a . m_i ---- */

static Read dot_select(const Network *net, Value a)
{
    return (Read){.scores = tape_score(net->tape, net->memories, a)};
}

/* ---- Feed-forward, Eq. 2: z_i = tanh(w . [m_i; a] + b) ----
 *
 * The paper prints no tanh, but then the aspect cancels in the softmax; Tang, Qin and Liu (2016),
 * whom it follows, have it. The memories' half, w1 . m_i, is the same at every hop. */

static void memnn_prepare(Network *net)
{
    Value w1 = blueprint_matrix(net->blueprint, "w1", 1, net->d);
    net->memnn.scores =
        tape_score(net->tape, net->memories, tape_lookup(net->tape, w1, EXTENT_EXAMPLES));
    net->memnn.w2 = blueprint_matrix(net->blueprint, "w2", 1, net->d);
    net->memnn.b = blueprint_matrix(net->blueprint, "b", 1, 1);
}

static Read memnn_select(const Network *net, Value a)
{
    return (Read){.scores = net->memnn.scores,
                  .shift = tape_linear(net->tape, a, net->memnn.w2, net->memnn.b)};
}

/* ---- Tensor, Eqs. 3 and 4: z_i = u . tanh(m_i' D[1..r] a + V [m_i; a] + b) ----
 *
 * With V = [V1 V2], slice k is m_i . (D_k a + V1_k) + (V2 a + b)_k: one matrix product an example,
 * and then r dot products a word. */

static Value tensor_parameter(const Network *net, Parameter parameter)
{
    parameter.scale = net->settings->tau;
    return tape_parameter(net->tape, parameter);
}

static void tensor_prepare(Network *net)
{
    int d = net->d;
    int r = net->settings->slices;
    net->tensor.D =
        tensor_parameter(net, (Parameter){"D", r, d, d, .pace = net->settings->dyadic_lr});
    net->tensor.V1 = tensor_parameter(net, (Parameter){"V1", .groups = r, .columns = d});
    net->tensor.V2 = tensor_parameter(net, (Parameter){"V2", .rows = r, .columns = d});
    net->tensor.b = tensor_parameter(net, (Parameter){"b", .columns = r});
    Value u = tensor_parameter(net, (Parameter){"u", .columns = r});
    net->tensor.u = tape_lookup(net->tape, u, EXTENT_EXAMPLES);
}

static Read tensor_select(const Network *net, Value a)
{
    Value q = tape_linear(net->tape, a, net->tensor.D, net->tensor.V1);
    Value scores = tape_score(net->tape, net->memories, q);
    Value shift = tape_linear(net->tape, a, net->tensor.V2, net->tensor.b);
    return (Read){.scores = scores, .shift = shift, .mix = net->tensor.u};
}

/* ---- Holographic, Eq. 11: z_i = h1 . (m_i conv a) + h2 . (m_i corr a) ----
 *
 * Convolution (Eq. 9) and correlation (Eq. 6) are both linear in m_i, so z_i = m_i . q for one q:
 * two FFTs an example, and none a word. Table 6 drops either term. */

static Value filter(const Network *net, const char *name)
{
    const Settings *settings = net->settings;
    return tape_parameter(net->tape, (Parameter){.name = name,
                                                 .columns = net->d,
                                                 .scale = settings->scale,
                                                 .pace = settings->dyadic_lr});
}

static void holo_prepare(Network *net)
{
    if (net->settings->holo != HOLO_CORRELATION)
        net->holo.h1 = filter(net, "h1");
    if (net->settings->holo != HOLO_CONVOLUTION)
        net->holo.h2 = filter(net, "h2");
}

static Read holo_select(const Network *net, Value a)
{
    return dot_select(net, tape_spectral(net->tape, a, net->holo.h1, net->holo.h2));
}

/* ---- Encoders. Each makes the memories and contents, and returns the first query. ---- */

/* Section 4.1: plain look-ups in tables A and C, and the term's rows of B or the category's own. */
static Value look_up(Network *net)
{
    Tape *tape = net->tape;
    Value m = tape_lookup(tape, blueprint_words(net->blueprint, "A"), EXTENT_TOKENS);
    Value c = tape_lookup(tape, blueprint_words(net->blueprint, "C"), EXTENT_TOKENS);
    net->memories = tape_dropout(tape, tape_tap(tape, TAP_INPUT, m), net->settings->dropout);
    net->contents = tape_dropout(tape, tape_tap(tape, TAP_INPUT, c), net->settings->dropout);
    Value table = blueprint_aspects(net->blueprint, NO_VALUE);
    return tape_pool(tape, tape_lookup(tape, table, EXTENT_ASPECT),
                     net->settings->query == QUERY_MEAN);
}

/* m_i = c_i is the sum of two LSTMs' states, one reading each way. The query is the sum of their
 * states once each has read the term, or else the message, plus any category's own row. */
static Value read_both_ways(Network *net)
{
    const Blueprint *blueprint = net->blueprint;
    Tape *tape = net->tape;
    Task task = net->settings->task;
    Value words = blueprint_input(blueprint, blueprint_words(blueprint, "A"));
    Value forward = blueprint_lstm(blueprint, words, NO_VALUE, READING_ALL);
    Value backward = blueprint_lstm(blueprint, words, NO_VALUE, READING_BACK);
    float rate = (float)net->settings->dropout / 2;
    net->memories = net->contents =
        tape_dropout(tape, tape_add(tape, forward, backward, false), rate);

    Value left = tape_last(tape, forward, task == TASK_MESSAGE ? READING_ALL : READING_TO_TERM);
    Value right = tape_last(tape, backward, READING_BACK_TO_TERM);
    Value query = tape_dropout(tape, tape_add(tape, left, right, false), rate);
    if (task != TASK_CATEGORY)
        return query;
    Value own = tape_lookup(tape, blueprint_categories(blueprint, net->d), EXTENT_ASPECT);
    return tape_add(tape, query, tape_pool(tape, own, true), false);
}

/* ---- The network ---- */

static Value record(const Blueprint *blueprint, Selection selection)
{
    const Settings *settings = blueprint->settings;
    bool plain = settings->encoder == ENCODER_NONE;
    int d = plain ? settings->dim : settings->hidden;
    Network net = {.blueprint = blueprint, .tape = blueprint->tape, .settings = settings, .d = d};
    Value a = plain ? look_up(&net) : read_both_ways(&net);
    if (selection.prepare)
        selection.prepare(&net);
    bool transform = settings->hop_transform && settings->hops > 1;
    Value H = transform ? blueprint_matrix(blueprint, "H", d, d) : NO_VALUE;

    /* A hop is a <- a + sum_i p_i c_i, with p = softmax(z). All hops share their weights. */
    for (int hop = 0; hop < settings->hops; hop++) {
        if (hop > 0 && H)
            a = tape_linear(net.tape, a, H, NO_VALUE);
        Read read = selection.select(&net, a);
        read.contents = net.contents;
        read.carried = a;
        read.distance = settings->distance;
        a = tape_read(net.tape, read);
    }
    return tape_linear(net.tape, a, blueprint_matrix(blueprint, "W", blueprint->labels, d),
                       NO_VALUE);
}

Value dot_record(const Blueprint *blueprint)
{
    return record(blueprint, (Selection){NULL, dot_select});
}

Value memnn_record(const Blueprint *blueprint)
{
    return record(blueprint, (Selection){memnn_prepare, memnn_select});
}

Value tensor_record(const Blueprint *blueprint)
{
    return record(blueprint, (Selection){tensor_prepare, tensor_select});
}

Value holo_record(const Blueprint *blueprint)
{
    return record(blueprint, (Selection){holo_prepare, holo_select});
}

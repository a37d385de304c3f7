/* DAG-LSTM, after Zhu, Sobhani and Guo, "DAG-Structured Long Short-Term Memory for Semantic
 * Compositionality" (NAACL 2016). lattice.h makes the graph. Its four kinds of node are one block
 * with the peepholes of Eq. 5, each with its own weights; x is a node's input, and k its children:
 *
 *     i, f_k = sigmoid(X x + sum_k H_k h_k + sum_k P_k c_k)
 *     c = sum_k f_k c_k + i tanh(X x + sum_k H_k h_k)
 *     o = sigmoid(X x + sum_k H_k h_k + Q c)           h = o tanh(c)
 *
 * A merge's two children carry the same history, so with free forget gates the cell can double at
 * every merge. The paper leaves that block open; here f_R = 1 - f_L unless merge=free. */
#include "engine/models/models.h"

typedef struct {
    const char *input, *bias, *hidden, *peep, *peep_out;
} Names;

#define NAMES(kind)                                                                                \
    {                                                                                              \
        kind ".X", kind ".b", kind ".H", kind ".P", kind ".Q"                                      \
    }
static const Names names[NODE_KINDS] = {NAMES("chain"), NAMES("fork"), NAMES("prior"),
                                        NAMES("merge")};

static Value matrix(const Blueprint *blueprint, Parameter parameter)
{
    parameter.columns = blueprint->settings->hidden;
    parameter.scale = blueprint->settings->scale;
    return tape_parameter(blueprint->tape, parameter);
}

static Block block(const Blueprint *blueprint, NodeKind kind, Value input, int forget_gates)
{
    int n = blueprint->settings->hidden;
    int children = kind == NODE_MERGE ? 2 : 1;
    Block made = {.input = input};
    made.hidden =
        matrix(blueprint, (Parameter){names[kind].hidden, children, n, .runs = 3 + forget_gates});
    made.peep =
        matrix(blueprint, (Parameter){names[kind].peep, children, n, .runs = 1 + forget_gates});
    made.peep_out = matrix(blueprint, (Parameter){names[kind].peep_out, .rows = n});
    return made;
}

static Block word_block(const Blueprint *blueprint, NodeKind kind, Value words)
{
    const Settings *settings = blueprint->settings;
    Tape *tape = blueprint->tape;
    Value weights = tape_parameter(tape, (Parameter){names[kind].input, 4, settings->hidden,
                                                     settings->dim, .scale = settings->scale});
    Value bias =
        matrix(blueprint, (Parameter){names[kind].bias, 4, .offsets = {0, settings->forget_bias}});
    Words wanted = kind == NODE_CHAIN ? WORDS_CHAINED : WORDS_FORKED;
    return block(blueprint, kind, tape_word_gates(tape, words, weights, bias, wanted), 1);
}

/* Row 0 of these two input matrices is the bias. */
static Block prior_block(const Blueprint *blueprint)
{
    Parameter input = {names[NODE_PRIOR].input, .rows = PRIOR_FEATURES, .runs = 4,
                       .offsets = {0, blueprint->settings->forget_bias}};
    return block(blueprint, NODE_PRIOR, matrix(blueprint, input), 1);
}

/* It begins by passing the chain through. */
static Block merge_block(const Blueprint *blueprint)
{
    bool tied = blueprint->settings->merge == MERGE_TIED;
    float keep = blueprint->settings->forget_bias + 1;
    Parameter input = {names[NODE_MERGE].input, .runs = tied ? 4 : 5,
                       .offsets = {-2, keep, tied ? 0 : -keep}};
    return block(blueprint, NODE_MERGE, matrix(blueprint, input), tied ? 1 : 2);
}

Value dag_lstm_record(const Blueprint *blueprint)
{
    Tape *tape = blueprint->tape;
    Value words = blueprint_input(blueprint, blueprint_words(blueprint, "A"));
    Block blocks[NODE_KINDS] = {[NODE_CHAIN] = word_block(blueprint, NODE_CHAIN, words)};
    if (blueprint->settings->paths != PATHS_NONE) {
        blocks[NODE_FORK] = word_block(blueprint, NODE_FORK, words);
        blocks[NODE_PRIOR] = prior_block(blueprint);
        blocks[NODE_MERGE] = merge_block(blueprint);
    }
    return blueprint_output(blueprint, tape_last(tape, tape_lattice(tape, blocks), READING_ALL));
}

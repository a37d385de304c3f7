/* The tape on which a model records its ops, once, over symbolic extents. It holds no numbers and
 * knows no back end: program.h turns it into buffers and launches, and derives the backward pass.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What a value has one row for. All but the last vary with the batch. */
typedef enum {
    EXTENT_EXAMPLES,
    EXTENT_TOKENS,
    EXTENT_ASPECT, /* the words of the term, or the one category */
    EXTENT_NODES,  /* of the lattice that a lexicon makes of a text */
    EXTENT_WORDS,  /* the batch's different words, which belong to no one example */
    EXTENT_RAGGED,
    EXTENT_FIXED = EXTENT_RAGGED, /* a parameter, or something made from parameters alone */
} Extent;

/* A handle on the tape. */
typedef int Value;
enum { NO_VALUE = 0 };

enum { PER_TOKEN = -1 }; /* as a number of columns: one for each token of the row's example */

/* A learned matrix of `groups` blocks of `rows` rows. A row is `runs` runs of `columns` numbers.
 * Zero groups, rows or runs mean one. */
typedef struct {
    const char *name; /* a literal; saved models use it */
    int groups, rows, columns, runs;
    float scale;      /* it starts uniform in (-scale, scale) */
    float offsets[3]; /* added at the start to row 0 of the first groups or runs: gates' biases */
    bool orthogonal;  /* each block starts with orthonormal rows instead */
    float pace;       /* its share of the learning rate; 0 means all of it */
    bool words;       /* it has a row per training word, and starts from their pretrained vectors */
    bool categories;  /* it has a row per category */
    bool blank;       /* row 0 stands for the unknown, and starts at zero */
    bool frozen;
} Parameter;

typedef struct {
    Extent extent;
    int rows;            /* only for EXTENT_FIXED */
    int groups, columns; /* a row is `groups` runs of `columns` floats, each padded */
    bool view;           /* its rows are pointers to others' */
    bool looked_up;      /* a view of a table */
    Parameter parameter; /* when .name is set */
} Shape;

typedef enum {
    OP_LOOKUP,
    OP_PRIORS,
    OP_POSITIONS,
    OP_POOL,
    OP_DROPOUT,
    OP_LINEAR,
    OP_SPECTRUM,
    OP_SPECTRAL,
    OP_SCORE,
    OP_READ,
    OP_SPREAD,
    OP_ADD,
    OP_LSTM,
    OP_LATTICE,
    OP_LAST,
    OP_LOSS,
    OP_COUNT,
} OpKind;

enum { OP_INPUTS = 16, OP_KEPT = 5 };

/* Inputs are in the order of the recording function's arguments. */
typedef struct {
    OpKind kind;
    Value in[OP_INPUTS], out;
    Value kept[OP_KEPT]; /* by-products, for the backward pass and for taps */
    float number;
    int option;
} Op;

typedef enum {
    TAP_INPUT,         /* the vector at each position */
    TAP_ATTENTION,     /* one per hop */
    TAP_TRUST,         /* by node: the share that a merge takes from its prior path */
    TAP_PROBABILITIES, /* of each label */
    TAP_LOSS,          /* of each example, unweighted */
    TAP_COUNT,
} Tap;

typedef struct {
    GArray *shapes;          /* of Shape, by Value */
    GArray *ops;             /* of Op, in order */
    GArray *taps[TAP_COUNT]; /* of Value */
} Tape;

Tape *tape_new(void);
void tape_free(Tape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tape, tape_free)

static inline const Shape *tape_shape(const Tape *tape, Value value)
{
    return &g_array_index(tape->shapes, Shape, value);
}

bool tape_has_extent(const Tape *tape, Extent extent);
bool tape_has_op(const Tape *tape, OpKind kind);

/* Every use of a parameter must be the same input of the same kind of op. */
Value tape_parameter(Tape *tape, Parameter parameter);

/* Names a value, so that it can be read after a step. */
Value tape_tap(Tape *tape, Tap tap, Value value);

/* The table's row for each id of the extent. Every example's id is 0, so EXTENT_EXAMPLES hands each
 * example a copy of a one-row parameter. */
Value tape_lookup(Tape *tape, Value table, Extent extent);

/* By token, for the n-gram of each length that ends there: its PMI bin and its manual score, each
 * one-hot, or zeros where the lexicon has none. */
enum { PRIOR_MARKS = 30 };
Value tape_priors(Tape *tape);

/* Each token's formula_position(), one-hot; zeros where there is no term. */
Value tape_positions(Tape *tape);

/* The sum, or the mean, of each example's rows. */
Value tape_pool(Tape *tape, Value x, bool mean);

/* Only while training. */
Value tape_dropout(Tape *tape, Value x, float rate);

/* y_g = W_g x + b_g for each group g of the weights. `bias` has one row a group, or is NO_VALUE. */
Value tape_linear(Tape *tape, Value x, Value weights, Value bias);

/* The q for which m.q = h1.(m conv a) + h2.(m corr a) for every m. Either h may be NO_VALUE. */
Value tape_spectral(Tape *tape, Value a, Value h1, Value h2);

/* s_ki = m_i . q_k, for each token i and each group k of its example's query. */
Value tape_score(Tape *tape, Value memories, Value query);

/* One attention read: carried + sum_i p_i c_i, where p = softmax(z - distance * words from the
 * term) and z_i is s_i alone, or with a shift, sum_k mix_k tanh(s_ki + shift_k). It taps p. */
typedef struct {
    Value scores, contents, carried;
    Value shift, mix; /* per example, a column per group of the scores; no mix means ones */
    float distance;
} Read;
Value tape_read(Tape *tape, Read read);

/* Hands each token the row of its word, from a value over EXTENT_WORDS. So what depends on the word
 * alone is worked out once a batch. */
Value tape_spread(Tape *tape, Value by_word);

/* x + shift, or with `squash` the tanh of that. `shift` has a row for each of x's, or one for each
 * example, or is NO_VALUE. */
Value tape_add(Tape *tape, Value x, Value shift, bool squash);

/* Which of a text's tokens a recurrence reads. */
typedef enum { READING_ALL, READING_TO_TERM, READING_BACK_TO_TERM, READING_BACK } Reading;

/* The states h of an LSTM. `gates` is each token's own share of the four gates i, f, g and o, and
 * feeds nothing else; `weights` has a group for each; `shift`, per example, may be NO_VALUE. */
Value tape_lstm(Tape *tape, Value gates, Value weights, Value shift, Reading reading);

typedef enum { NODE_CHAIN, NODE_FORK, NODE_PRIOR, NODE_MERGE, NODE_KINDS } NodeKind;

/* A prior node's input: 1 for the bias, its PMI bin one-hot, and its manual score. */
enum { PRIOR_FEATURES = 7 };

/* tape_linear() over words, then tape_spread(), as the input of the chain's or the fork's block. A
 * back end may skip the words that feed no such node. */
typedef enum { WORDS_ALL, WORDS_CHAINED, WORDS_FORKED } Words;
Value tape_word_gates(Tape *tape, Value words, Value weights, Value bias, Words wanted);

/* One kind of LSTM block with peepholes. Its gates are i, its forget gates, g and o. Each matrix
 * has a group per child, a row per input and a run per gate that sees that input. */
typedef struct {
    Value input;    /* a word's share of the gates, per token; or else a matrix over the features */
    Value hidden;   /* from the children's h, to every gate */
    Value peep;     /* from the children's c, to i and the forget gates */
    Value peep_out; /* from the new c, to o */
} Block;

/* The states h of every node of the lattice. A merge with one forget gate f gives its right child
 * 1 - f. Kinds that never occur may be all NO_VALUE. It taps the merges' trust. */
Value tape_lattice(Tape *tape, const Block blocks[NODE_KINDS]);

/* Each example's row at the end of a reading; zero if it has none. */
Value tape_last(Tape *tape, Value states, Reading reading);

/* Softmax and categorical cross-entropy, which end every tape. It taps both. Training aims at
 * a target with the share `smoothing` spread evenly over the labels; the tapped loss has none. */
void tape_loss(Tape *tape, Value logits, float smoothing);

/* The gradient of some inputs is a sum of outer products: for token i of example e, the sum over
 * groups k of along[e][k][i] * across[e][k]. It is never stored per op. Whoever needs it adds up
 * every op's share in one pass, which is most of what makes a step fast. */
typedef struct {
    Value along, across;
    bool along_gradient; /* use along's gradient and across's value, or else the reverse */
} Outer;

/* Whether the gradient that `op` sends to input `slot` is such a sum, and if so which. */
bool op_outer(const Op *op, int slot, Outer *outer);

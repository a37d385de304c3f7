/* The recurrent baselines of the DyMemNN paper: a plain LSTM; TD-LSTM (Tang, Qin, Feng and Liu,
 * 2016); and AT-LSTM and ATAE-LSTM (Wang, Huang, Zhao and Zhu, 2016). */
#include "engine/models/models.h"
#include "engine/ops.h"

typedef struct {
    const char *input, *recurrent, *bias, *priors, *positions;
} Names;

static const Names forward = {"lstm.X", "lstm.H", "lstm.b", "lstm.P", "lstm.D"};
static const Names backward = {"back.X", "back.H", "back.b", "back.P", "back.D"};

/* Weights for the gates i, f, g and o. */
static Value gate_matrix(const Blueprint *blueprint, const char *name, int inputs)
{
    return tape_parameter(blueprint->tape, (Parameter){name, 4, blueprint->settings->hidden, inputs,
                                                       .orthogonal = true});
}

/* Adds a share of each token's gates from its marks. A mark is a single input among a word vector's
 * hundreds, so its weights learn faster. */
static Value add_marks(const Blueprint *blueprint, Value gates, Value marks, const char *name,
                       float scale)
{
    Tape *tape = blueprint->tape;
    Value weights = tape_parameter(tape, (Parameter){name, 4, blueprint->settings->hidden,
                                                     tape_shape(tape, marks)->columns,
                                                     .scale = scale, .pace = 4});
    return tape_add(tape, gates, tape_linear(tape, marks, weights, NO_VALUE), false);
}

Value blueprint_lstm(const Blueprint *blueprint, Value words, Value shift, Reading reading)
{
    Names names = reading_is_backward(reading) ? backward : forward;
    Tape *tape = blueprint->tape;
    int n = blueprint->settings->hidden;
    Value bias = tape_parameter(
        tape, (Parameter){names.bias, 4, 1, n, .offsets = {0, blueprint->settings->forget_bias}});
    Value gates = tape_linear(tape, words,
                              gate_matrix(blueprint, names.input, blueprint->settings->dim), bias);
    gates = tape_spread(tape, gates);
    if (architecture_wants_priors(blueprint->settings))
        gates = add_marks(blueprint, gates, tape_priors(tape), names.priors, 0.05F);
    if (blueprint->settings->positions && blueprint->settings->task != TASK_MESSAGE)
        gates = add_marks(blueprint, gates, tape_positions(tape), names.positions, 0.5F);
    return tape_lstm(tape, gates, gate_matrix(blueprint, names.recurrent, n), shift, reading);
}

static Value project(const Blueprint *blueprint, const char *name, Value x, int outputs)
{
    int inputs = tape_shape(blueprint->tape, x)->columns;
    return tape_linear(blueprint->tape, x, blueprint_matrix(blueprint, name, outputs, inputs),
                       NO_VALUE);
}

/* softmax(W h_N + b). */
Value lstm_record(const Blueprint *blueprint)
{
    Value words = blueprint_input(blueprint, blueprint_words(blueprint, "A"));
    Value states = blueprint_lstm(blueprint, words, NO_VALUE, READING_ALL);
    return blueprint_output(blueprint, tape_last(blueprint->tape, states, READING_ALL));
}

/* One LSTM reads forward through the term's last word, and another back through its first. The two
 * last states are joined: W [left; right] = W left + W_back right. */
Value td_lstm_record(const Blueprint *blueprint)
{
    Tape *tape = blueprint->tape;
    Value words = blueprint_input(blueprint, blueprint_words(blueprint, "A"));
    Value left = blueprint_lstm(blueprint, words, NO_VALUE, READING_TO_TERM);
    Value right = blueprint_lstm(blueprint, words, NO_VALUE, READING_BACK_TO_TERM);
    Value from_left = blueprint_output(blueprint, tape_last(tape, left, READING_TO_TERM));
    Value from_right = project(blueprint, "back.W", tape_last(tape, right, READING_BACK_TO_TERM),
                               blueprint->labels);
    return tape_add(tape, from_left, from_right, false);
}

/* alpha = softmax(w . tanh(W_h h_i + W_v v)), and h* = tanh(W_p sum_i alpha_i h_i + W_x h_N).
 *
 * As published, the two halves are joined, w . tanh([W_h h_i; W_v v]). The aspect's half then adds
 * the same to every score, and cancels in the softmax, so at_scores=joined has no W_v at all. */
static Value attend(const Blueprint *blueprint, bool aspect_at_input)
{
    Tape *tape = blueprint->tape;
    const Settings *settings = blueprint->settings;
    int n = settings->hidden;
    Value table = blueprint_words(blueprint, "A");
    Value words = blueprint_input(blueprint, table);
    Value v = NO_VALUE;
    if (aspect_at_input || settings->at_scores == AT_ADDED)
        v = tape_pool(tape, tape_lookup(tape, blueprint_aspects(blueprint, table), EXTENT_ASPECT),
                      true);

    /* Appending v to every word adds the same to every step's gates. */
    Value shift =
        aspect_at_input
            ? tape_linear(tape, v, gate_matrix(blueprint, "lstm.V", settings->dim), NO_VALUE)
            : NO_VALUE;
    Value h = blueprint_lstm(blueprint, words, shift, READING_ALL);
    Value aspect = settings->at_scores == AT_ADDED ? project(blueprint, "Wv", v, n) : NO_VALUE;
    Value keys = tape_add(tape, project(blueprint, "Wh", h, n), aspect, true);
    Value w = tape_lookup(tape, blueprint_matrix(blueprint, "w", 1, n), EXTENT_EXAMPLES);
    Value r = tape_read(
        tape,
        (Read){.scores = tape_score(tape, keys, w), .contents = h, .distance = settings->distance});
    Value from_read = project(blueprint, "Wp", r, n);
    Value from_last = project(blueprint, "Wx", tape_last(tape, h, READING_ALL), n);
    return blueprint_output(blueprint, tape_add(tape, from_read, from_last, true));
}

Value at_lstm_record(const Blueprint *blueprint)
{
    return attend(blueprint, false);
}

Value atae_lstm_record(const Blueprint *blueprint)
{
    return attend(blueprint, true);
}

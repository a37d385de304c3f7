/* A tape made runnable: a buffer for every value, and the list of kernel launches that make one
 * step, backward pass and update included. Everything is allocated here, and nothing by a step.
 * One thread at a time may use a program. */
#pragma once

#include "engine/batch.h"
#include "engine/weights.h"

/* An Outer, with its two sides resolved. */
typedef struct {
    float *const *along, *const *across; /* by example */
    int groups, along_stride, across_stride;
    Outer of;
} OuterRows;

struct Buffer {
    const Shape *shape;
    bool learns;      /* the program wants its gradient */
    int stride;       /* floats from one group of a row to the next; the padding stays zero */
    int width;        /* of a whole row */
    float **row;      /* NULL for NO_VALUE */
    float **gradient; /* NULL when nothing is stored there */
    float **
        moments; /* a trained parameter's: for each row, the optimiser's mean and then its square */
    OuterRows *outers;
    int outer_count;
};

typedef enum {
    STAGE_PREPARE,  /* what depends on parameters alone */
    STAGE_WORDS,    /* forward, on the different words; no word needs another */
    STAGE_EXAMPLES, /* forward and backward; no example needs another */
    STAGE_WORDS_BACK,
    STAGE_UPDATE, /* one launch a parameter; no parameter needs another */
    STAGE_COUNT,
} Stage;

typedef enum {
    PURPOSE_ANSWER,   /* forward only */
    PURPOSE_SALIENCY, /* and backward from the label, or else the likeliest, as far as TAP_INPUT */
    PURPOSE_TRAIN,    /* the only one that writes to the weights */
} Purpose;

struct Launch {
    Kernel *kernel;
    const Program *program;
    const Op *op;
    const Buffer *in[OP_INPUTS], *out, *kept[OP_KEPT];
    bool add[OP_INPUTS]; /* backward: the input's gradient is begun, so add rather than store */

    /* Settling and updating work on `out`. An update's parameter is input `slot` of its uses. */
    const Launch **uses;
    int use_count, slot;
};

struct Program {
    const Tape *tape;
    const Weights *weights;
    const Backend *backend;
    const float *pretrained; /* the rows that follow a word table's own */
    int pretrained_count;
    Capacity capacity;
    Purpose purpose;

    Batch *batch;
    Buffer *buffers; /* by Value */
    Launch *forward; /* by op */
    GArray *stages[STAGE_COUNT];
    Arena arena;
    void *plan;
};

/* `weights` and `vectors` (which may be NULL) must outlive it.  */
Program *program_new(const Weights *weights, const Vectors *vectors, Capacity capacity,
                     Purpose purpose, GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Runs the step that program->batch describes. A remote back end may only have begun it on return,
 * but the batch is free to be filled again. */
void program_run(Program *program, int cores);

/* Waits for every step so far. */
bool program_await(const Program *program, GError **error);

/* The same, and then TAP_PROBABILITIES and TAP_LOSS can be read. The other taps can be read only
 * if the back end is not remote. */
bool program_await_answers(const Program *program, GError **error);

/* Waits, and then does for the optimiser's moments what weights_move() does for weights. */
bool program_move_moments(const Program *program, Direction direction, GError **error);

int program_useful_cores(const Program *program);

/* The `index`th value that the model gave that tap, and one of its rows. */
const Buffer *program_tapped(const Program *program, Tap tap, int index);
const float *program_tap(const Program *program, Tap tap, int index, int row);

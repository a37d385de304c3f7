/* One set of weights as it learns: its own order of examples, its optimiser's state and its running
 * average. A trainer steps one of these, or an ensemble of them. */
#pragma once

#include "engine/predictor.h"
#include "engine/program.h"
#include "engine/scores.h"

/* The settings that may change between two steps. */
typedef struct {
    double lr, l2, clip;
} Rates;

typedef struct {
    const Model *model;
    const Corpus *corpus;
    uint32_t seed;
    Weights *weights;
    Weights *average; /* or NULL */
    Program *program;
    float *label_weight;
    int32_t *order;
    int64_t ordered; /* the epoch that `order` is for */
    GError *fault;   /* of a step, until member_await() tells of it */
} Member;

/* Number `index` of the model's members. The model and the corpus must outlive it. */
Member *member_new(const Model *model, int index, const Corpus *corpus, const Predictor *origin,
                   const Backend *backend, GError **error);
void member_free(Member *member);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Member, member_free)

int member_steps_per_epoch(const Member *member);

/* Takes the step that follows `taken` others, and adds its answers to `scores` unless that is NULL
 * or the back end is remote. */
void member_step(Member *member, int64_t taken, Rates rates, int cores, Scores *scores);

/* The weights that answer for it. They may be used from member_await() until its next step. */
Weights *member_answering(const Member *member);
bool member_await(Member *member, GError **error);

/* Appends its state to an array of Tensor, as trainer_save() describes; `names` keeps their names.
 * They are the host's numbers, which member_move() brings up to date, or sends. */
void member_list_state(const Member *member, int index, GArray *state, GStringChunk *names);
bool member_move(Member *member, Direction direction, GError **error);

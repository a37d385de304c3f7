/* Training with nothing around it: no folder, orders or reports. A sweep's trials are these, and
 * take the very steps that a run of the same settings would. */
#pragma once

#include "engine/predictor.h"
#include "sessions/cores.h"
#include "sessions/material.h"
#include "sessions/run.h"

typedef struct {
    const Material *material; /* whose model has the settings */
    const Backend *backend;
    Cores *cores;
    Progress *progress; /* cancelling it ends the training, and its best score so far stands */
    void (*epoch_ended)(double dev_score, void *data);
    void *data;
    bool keeps_model; /* otherwise the weights are never copied */

    /* What it comes to. */
    bool stopped;
    json_t *summary; /* a run's whole record if it keeps its model, and otherwise its scores */
    Predictor *best; /* if it does */
    GArray *curves[CURVE_COUNT];
} Rehearsal;

bool rehearsal_run(Rehearsal *rehearsal, GError **error);
void rehearsal_clear(Rehearsal *rehearsal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rehearsal, rehearsal_clear)

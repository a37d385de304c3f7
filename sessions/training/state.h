/* A training thread's insides, shared by the files that implement training.h. */
#pragma once

#include "engine/checkpoint.h"
#include "sessions/clock.h"
#include "sessions/material.h"
#include "sessions/metrics.h"
#include "sessions/training.h"
#include "sessions/training/rehearsal.h"

/* How far a run has come. A checkpoint keeps this, the epoch's scores and its seconds. */
typedef struct {
    json_int_t step, examples;
    double best_f1, best_loss;
    int best_epoch;
    double epoch_seconds;        /* of this epoch so far */
    double loss_plotted;         /* how much of this epoch's loss is on the curve, */
    json_int_t examples_plotted; /* and of how many examples */
} Place;

typedef struct {
    const Assignment *assignment;
    const Rehearsal *rehearsal; /* if so, it has no metrics and sends no report */
    Settings *settings;         /* as they are now */
    Progress *progress;
    json_t *summary;
    Report report;
    Checkpoint *checkpoint; /* to go on from, until it is restored */
    Material *material;
    Trainer *trainer;
    Metrics *metrics;

    Place place;
    Scores *scores;  /* on this epoch's batches so far */
    GArray *seconds; /* of double: each epoch's, sorted */
    Predictor *best;
    json_t *last_train, *last_dev; /* an epoch's scores; the first is NULL once on_epoch is past */
    size_t changes_made;           /* how many of the summary's "changes" are in `settings` */

    /* The clock here stands still while the run is paused. */
    double began, report_due, glimpse_due, step_due, checkpoint_due;
    bool unsaved; /* a write has failed, and the user has been told */
} Training;

/* training.c: fills the summary with all that is known before the first step. */
void training_describe(Training *training, const Backend *backend);

/* Frees what a run and a rehearsal both own. */
void training_clear(Training *training);

/* epochs.c */
bool training_is_over(const Training *training);
bool training_loop(Training *training, GError **error);

/* Scores the weights of a run stopped within an epoch, and keeps them if they are the best. It
 * spoils the run for resuming, so the checkpoint must come first. */
bool training_judge_part(Training *training, GError **error);

/* Sends the report, with the summary if `whole`. */
void training_report(Training *training, bool whole);
void training_report_best(Training *training);

/* Shows a watcher the weights and dev scores of this moment. */
void training_glimpse(Training *training);

/* Lets questions be put to the weights of this moment. */
bool training_publish(Training *training, GError **error);

/* consulting.c. Calls on_epoch if an epoch has just ended. An interrupted script stops the run. */
bool training_consult(Training *training, GError **error);

/* orders.c. Each takes orders, and waits while the run is held. False once it is told to stop. */
bool training_await_start(Training *training);
bool training_await_step(Training *training);

/* saving.c */
char *training_file(const Training *training, const char *name);
/* Adds to a total of seconds in the record. */
void training_charge(Training *training, const char *key, double seconds);
bool training_store_record(Training *training, GError **error);
bool training_store_changes(Training *training, GError **error);
bool training_open_checkpoint(Training *training, GError **error);
bool training_restore(Training *training, GError **error);
bool training_checkpoint(Training *training, GError **error);

/* Calls `save` in mid-run. A full disk is no reason to throw the weights away, so a failure is only
 * a note, and the run goes on. */
void training_try(Training *training, bool save(Training *, GError **));

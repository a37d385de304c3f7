/* All that a training thread and the main thread share: orders go in, and reports come out. Reports
 * pile into one until it is collected, so a fast run cannot flood the loop. */
#pragma once

#include "engine/predictor.h"
#include "sessions/run.h"

#include <pthread.h>

/* What has changed; a pointer is NULL when its part has not. The report owns each. */
typedef struct {
    double epoch, examples_per_s, seconds_left;
    int threads;
    bool prepared;      /* this is its first report since it read its data */
    double prepared_at; /* the epoch then, as later reports may join this one */
    json_t *summary, *scores;
    char *note;
    Predictor *predictor;
    GArray *points[CURVE_COUNT];
} Report;

typedef struct {
    atomic_bool held;                 /* it is paused, or in the queue */
    atomic_bool watched;              /* someone wants to see the weights move */
    _Atomic int64_t consulting_since; /* when it began to wait for its script, or 0 */

    Loop *loop;
    LoopCall *arrived; /* called on the main thread when there is a report to collect */
    void *data;

    pthread_mutex_t lock;
    bool full;
    Report report;

    pthread_cond_t bell;
    bool rung;
    json_t *change; /* settings that the run has not yet taken */
} Mailbox;

Mailbox *mailbox_new(Loop *loop, LoopCall *arrived, void *data);
void mailbox_free(Mailbox *mailbox);

/* ---- Orders. Whoever changes `held`, or cancels the job, must then wake the run. ---- */

void mailbox_wake(Mailbox *mailbox);

/* Sleeps until it is woken, or has been since it last slept. `seconds` may be INFINITY. */
void mailbox_wait(Mailbox *mailbox, double seconds);

/* Adds a copy of an object of settings to those waiting, and wakes the run. */
void mailbox_change(Mailbox *mailbox, json_t *settings);

/* Those waiting, or NULL. */
json_t *mailbox_take_change(Mailbox *mailbox);

/* ---- Reports ---- */

/* Moves the report's parts into the box, and leaves its numbers. */
void mailbox_send(Mailbox *mailbox, Report *report);

Report mailbox_collect(Mailbox *mailbox);

void report_add_points(Report *report, Curve curve, const CurvePoint *points, guint count);
void report_clear(Report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

/* If `*from` is set, it takes the place of `*to`, and `*from` gets what was there. */
#define TAKE_NEWER(to, from)                                                                       \
    do {                                                                                           \
        __typeof__(*(to)) older = *(to);                                                           \
        if (*(from)) {                                                                             \
            *(to) = *(from);                                                                       \
            *(from) = older;                                                                       \
        }                                                                                          \
    } while (0)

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
    json_t *summary, *scores, *samples;
    Predictor *predictor;
    GArray *points[CURVE_COUNT];
} Report;

typedef struct {
    atomic_bool paused;
    atomic_bool watched; /* someone wants to see the weights move */

    Loop *loop;
    LoopCall *arrived; /* called on the main thread when there is a report to collect */
    void *data;

    pthread_mutex_t lock;
    bool full;
    Report report;
} Mailbox;

Mailbox *mailbox_new(Loop *loop, LoopCall *arrived, void *data);
void mailbox_free(Mailbox *mailbox);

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

#include "sessions/mailbox.h"

#include "sessions/clock.h"

#include <math.h>

Mailbox *mailbox_new(Loop *loop, LoopCall *arrived, void *data)
{
    Mailbox *mailbox = g_new(Mailbox, 1);
    *mailbox = (Mailbox){.loop = loop, .arrived = arrived, .data = data};
    pthread_mutex_init(&mailbox->lock, NULL);
    pthread_cond_init(&mailbox->bell, NULL);
    return mailbox;
}

void mailbox_free(Mailbox *mailbox)
{
    report_clear(&mailbox->report);
    pthread_mutex_destroy(&mailbox->lock);
    pthread_cond_destroy(&mailbox->bell);
    json_decref(mailbox->change);
    g_free(mailbox);
}

void mailbox_wake(Mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->rung = true;
    pthread_cond_signal(&mailbox->bell);
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_wait(Mailbox *mailbox, double seconds)
{
    enum { DAY = 24 * 3600 };
    int64_t end = g_get_monotonic_time() + (int64_t)ceil(fmin(seconds, DAY) * G_USEC_PER_SEC);
    pthread_mutex_lock(&mailbox->lock);
    while (!mailbox->rung && wait_until(&mailbox->bell, &mailbox->lock, end)) {
    }
    mailbox->rung = false;
    pthread_mutex_unlock(&mailbox->lock);
}

void mailbox_change(Mailbox *mailbox, json_t *settings)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->change = mailbox->change ?: json_object();
    json_object_update_new(mailbox->change, json_deep_copy(settings));
    pthread_mutex_unlock(&mailbox->lock);
    mailbox_wake(mailbox);
}

json_t *mailbox_take_change(Mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    json_t *change = g_steal_pointer(&mailbox->change);
    pthread_mutex_unlock(&mailbox->lock);
    return change;
}

void report_add_points(Report *report, Curve curve, const CurvePoint *points, guint count)
{
    if (!report->points[curve])
        report->points[curve] = g_array_new(false, false, sizeof(CurvePoint));
    g_array_append_vals(report->points[curve], points, count);
}

void report_clear(Report *report)
{
    g_clear_pointer(&report->summary, json_decref);
    g_clear_pointer(&report->scores, json_decref);
    g_clear_pointer(&report->note, g_free);
    report->prepared = false;
    g_clear_pointer(&report->predictor, predictor_unref);
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        g_clear_pointer(&report->points[curve], g_array_unref);
}

void mailbox_send(Mailbox *mailbox, Report *report)
{
    pthread_mutex_lock(&mailbox->lock);
    Report *held = &mailbox->report;
    held->epoch = report->epoch;
    held->examples_per_s = report->examples_per_s;
    held->seconds_left = report->seconds_left;
    held->threads = report->threads;
    TAKE_NEWER(&held->summary, &report->summary);
    TAKE_NEWER(&held->scores, &report->scores);
    TAKE_NEWER(&held->note, &report->note);
    if (report->prepared)
        held->prepared_at = report->epoch;
    held->prepared |= report->prepared;
    TAKE_NEWER(&held->predictor, &report->predictor);
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        if (report->points[curve])
            report_add_points(held, curve, (CurvePoint *)report->points[curve]->data,
                              report->points[curve]->len);
    if (!mailbox->full)
        loop_post(mailbox->loop, mailbox->arrived, mailbox->data);
    mailbox->full = true;
    pthread_mutex_unlock(&mailbox->lock);
    report_clear(report);
}

Report mailbox_collect(Mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    Report report = mailbox->report;
    mailbox->report = (Report){0};
    mailbox->full = false;
    pthread_mutex_unlock(&mailbox->lock);
    return report;
}

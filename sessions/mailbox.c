#include "sessions/mailbox.h"

Mailbox *mailbox_new(Loop *loop, LoopCall *arrived, void *data)
{
    Mailbox *mailbox = g_new(Mailbox, 1);
    *mailbox = (Mailbox){.loop = loop, .arrived = arrived, .data = data};
    pthread_mutex_init(&mailbox->lock, NULL);
    return mailbox;
}

void mailbox_free(Mailbox *mailbox)
{
    report_clear(&mailbox->report);
    pthread_mutex_destroy(&mailbox->lock);
    g_free(mailbox);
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
    g_clear_pointer(&report->samples, json_decref);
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
    TAKE_NEWER(&held->samples, &report->samples);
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

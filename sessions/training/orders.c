/* Taking orders between two steps.
 *
 * The record's "changes" say which settings changed before which step. They are stored at once, so
 * a run that goes on from an earlier checkpoint finds some still ahead of it, and makes them again
 * at the same steps. */
#include "sessions/training/state.h"

#include <math.h>

/* In seconds. Nothing wakes a slowed trial when it is cancelled. */
#define LONGEST_NAP 0.1

static json_t *changes_of(const Training *training)
{
    return json_object_get(training->summary, "changes");
}

static void make_due_changes(Training *training)
{
    for (json_t *change;
         (change = json_array_get(changes_of(training), training->changes_made)) &&
         json_integer_value(json_object_get(change, "step")) <= training->place.step;
         training->changes_made++) {
        json_t *settings = json_object_get(change, "settings");
        settings_change(training->settings, settings, NULL);
        if (json_object_get(settings, "speed"))
            training->step_due = now();
        if (json_object_get(settings, "checkpoint"))
            training->checkpoint_due = now() + training->settings->checkpoint;
    }
}

/* The user's last word on a setting stands, so it is taken out of the changes still ahead. */
static void log_change(Training *training, json_t *settings)
{
    if (!changes_of(training))
        json_object_set_new(training->summary, "changes", json_array());
    json_t *changes = changes_of(training);
    for (size_t i = json_array_size(changes); i-- > training->changes_made;) {
        json_t *ahead = json_object_get(json_array_get(changes, i), "settings");
        const char *name;
        json_t *value;
        json_object_foreach (settings, name, value)
            json_object_del(ahead, name);
        if (json_object_size(ahead) == 0)
            json_array_remove(changes, i);
    }
    json_array_insert_new(changes, training->changes_made,
                          json_pack("{sf sI sO}", "epoch", training->report.epoch, "step",
                                    training->place.step, "settings", settings));
}

static void take_changes(Training *training)
{
    make_due_changes(training);
    json_auto_t *settings = mailbox_take_change(training->assignment->mailbox);
    if (settings) {
        log_change(training, settings);
        make_due_changes(training);
        training_try(training, training_store_changes);
        training_report(training, true);
    }
    if (training->trainer)
        trainer_steer(training->trainer, training->settings);
}

bool training_await_start(Training *training)
{
    Mailbox *mailbox = training->assignment->mailbox;
    while (mailbox->held && !training->progress->cancelled) {
        mailbox_wait(mailbox, INFINITY);
        take_changes(training);
    }
    return !training->progress->cancelled;
}

bool training_await_step(Training *training)
{
    Mailbox *mailbox = training->assignment->mailbox;
    for (bool was_held = false;;) {
        bool stopped = training->progress->cancelled;
        bool held = mailbox->held;
        take_changes(training); /* after those, so that it misses none given before them */
        double start = now();
        if (stopped || (!held && start >= training->step_due))
            return !stopped;
        if (held && !was_held) {
            training_glimpse(training);
            training_try(training, training_checkpoint);
        }
        was_held = held;
        cores_leave(training->assignment->cores);
        mailbox_wait(mailbox, held ? INFINITY : fmin(training->step_due - start, LONGEST_NAP));
        cores_join(training->assignment->cores);
        training->began += held ? now() - start : 0;
    }
}

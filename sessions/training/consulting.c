/* Calling a script's function at the end of each epoch. The run waits for the answer, and logs what
 * that changes like any other order, so the same function always gives the same run. */
#include "sessions/training/state.h"

/* A function that stops its own run has this long to return, before it is interrupted. */
enum { GRACE_US = G_USEC_PER_SEC };

static json_t *describe_epoch(const Training *training)
{
    json_t *summary = training->summary;
    return json_pack("[{ss si so so so so so}]", "run", training->settings->name, "epoch",
                     (int)training->report.epoch, "train", json_deep_copy(training->last_train),
                     "dev", json_deep_copy(training->last_dev), "best_epoch",
                     json_deep_copy(json_object_get(summary, "best_epoch")), "best",
                     json_deep_copy(json_object_get(summary, "dev")), "settings",
                     settings_to_json(training->settings));
}

static bool obey(Training *training, json_t *answer, GError **error)
{
    json_auto_t *finish = json_pack("{si}", "epochs", (int)training->report.epoch);
    if (g_strcmp0(json_string_value(answer), "finish") == 0)
        answer = finish;
    if (json_is_null(answer) || json_is_false(answer))
        return true;
    if (!json_is_object(answer))
        return FAIL(error, "it must return settings to change, \"finish\", or nothing");
    json_auto_t *settings = settings_live(answer, error);
    if (json_object_size(settings) > 0)
        mailbox_change(training->assignment->mailbox, settings);
    return settings;
}

static json_t *ask(Training *training, GError **error)
{
    const Assignment *assignment = training->assignment;
    double start = now();
    cores_leave(assignment->cores);
    assignment->mailbox->consulting_since = g_get_monotonic_time();
    json_t *answer = callback_call_with_grace(assignment->on_epoch, describe_epoch(training),
                                              training->progress, GRACE_US, error);
    assignment->mailbox->consulting_since = 0;
    cores_join(assignment->cores);
    training->began += now() - start;
    return answer;
}

bool training_consult(Training *training, GError **error)
{
    if (!training->last_train)
        return true;
    g_autoptr(GError) cause = NULL;
    if (training->assignment->on_epoch) {
        /* So that the function's questions to the run are put to this epoch's weights. */
        if (!training_publish(training, error))
            return false;
        json_auto_t *answer = ask(training, &cause);
        if (answer)
            obey(training, answer, &cause);
    }
    if (!cause) {
        g_clear_pointer(&training->last_train, json_decref);
        return true;
    }
    /* The checkpoint keeps the question, for whichever function the run is resumed with. */
    if (error_is_cancellation(cause)) {
        training->progress->cancelled = true;
        return true;
    }
    training_try(training, training_checkpoint);
    return FAIL(error, "on_epoch of %s: %s", training->settings->name, cause->message);
}

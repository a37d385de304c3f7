#include "sessions/training/rehearsal.h"

#include "sessions/training/state.h"

#include <math.h>

static bool train(Training *training, Rehearsal *rehearsal, GError **error)
{
    const Material *material = rehearsal->material;
    const Part *part = &material->parts[PART_TRAIN];
    training->scores = scores_new(material->model, part->scored);
    training->trainer = material_trainer(material, NULL, rehearsal->backend, error);
    if (!training->trainer)
        return false;
    json_object_set_new(training->summary, "parameters",
                        json_integer(model_parameters(material->model)));
    if (rehearsal->keeps_model)
        training_describe(training, rehearsal->backend);
    if (!training_loop(training, error))
        return false;
    rehearsal->stopped = !training_is_over(training);
    return !rehearsal->stopped || training_judge_part(training, error);
}

bool rehearsal_run(Rehearsal *rehearsal, GError **error)
{
    g_autofree char *started = workspace_time_now();
    Assignment assignment = {.cores = rehearsal->cores, .mailbox = mailbox_new(NULL, NULL, NULL)};
    Training training = {.assignment = &assignment,
                         .rehearsal = rehearsal,
                         .settings = rehearsal->material->model->settings,
                         .progress = rehearsal->progress,
                         .summary = json_pack("{ss}", "started", started),
                         .material = (Material *)rehearsal->material,
                         .seconds = g_array_new(false, false, sizeof(double)),
                         .began = now(),
                         .checkpoint_due = INFINITY};
    bool trained = train(&training, rehearsal, error);
    RunState state = rehearsal->stopped ? RUN_STOPPED : RUN_FINISHED;
    json_object_update_new(training.summary, json_pack("{ss sf}", "state", run_state_names[state],
                                                       "seconds", now() - training.began));
    rehearsal->summary = training.summary;
    rehearsal->best = training.best;
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        rehearsal->curves[curve] = g_steal_pointer(&training.report.points[curve]);
    training_clear(&training);
    mailbox_free(assignment.mailbox);
    return trained;
}

void rehearsal_clear(Rehearsal *rehearsal)
{
    json_decref(rehearsal->summary);
    g_clear_pointer(&rehearsal->best, predictor_unref);
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        g_clear_pointer(&rehearsal->curves[curve], g_array_unref);
}

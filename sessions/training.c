/* A run's start and end. What lies between is in training/. */
#include "engine/cpu/blas.h"
#include "engine/cuda/cuda.h"
#include "engine/device.h"
#include "engine/model_file.h"
#include "sessions/outcome.h"
#include "sessions/training/state.h"

#include <glib/gstdio.h>

static void discard(const Training *training, const char *one, const char *other)
{
    g_autofree char *first = training_file(training, one), *second = training_file(training, other);
    g_remove(first);
    g_remove(second);
}

/* ---- Forks. Each keeps a copy of its parent's weights, as the parent may train on or go. ---- */

static Predictor *read_weights(const Training *training, const char *path, GError **error)
{
    return model_file_read(path, training->assignment->workspace->vectors, error);
}

static bool store_origin(const Training *training, GError **error)
{
    const Assignment *assignment = training->assignment;
    if (!assignment->parent && !assignment->parent_file)
        return true;
    g_autoptr(Predictor) parent = assignment->parent
                                      ? predictor_ref(assignment->parent)
                                      : read_weights(training, assignment->parent_file, error);
    g_autofree char *path = training_file(training, RUN_ORIGIN);
    return parent && outcome_store_model(parent, path, error);
}

static bool make_trainer(Training *training, const Backend *backend, GError **error)
{
    g_autoptr(Predictor) origin = NULL;
    g_autofree char *path = training_file(training, RUN_ORIGIN);
    if (json_object_get(training->summary, "parent") && !training->checkpoint &&
        !(origin = read_weights(training, path, error)))
        return false;
    Model *model = training->material->model;
    const Part *train = &training->material->parts[PART_TRAIN];
    training->scores = scores_new(model, train->scored);
    training->trainer = material_trainer(training->material, origin, backend, error);
    return training->trainer;
}

/* ---- Start ---- */

void training_describe(Training *training, const Backend *backend)
{
    json_t *summary = training->summary;
    const Material *material = training->material;
    material_describe(material, summary);
    json_t *machine = json_pack("{ss ss ss}", "dymem", DYMEM_VERSION, "kernel", backend->name,
                                "blas", blas_core());
    if (backend->remote) {
        g_autofree char *card = cuda_describe();
        json_object_set_new(machine, "gpu", json_string(card));
    }
    json_t *before = json_object_get(summary, "machine");
    if (before && !json_equal(before, machine))
        json_array_append_new(json_object_get(summary, "warnings"),
                              json_string("it began under another release or kernel, so its "
                                          "weights may differ from an unbroken run's"));
    json_object_update_new(
        summary,
        json_pack("{ss so ss sI si sn sn sn so so}", "state", run_state_names[RUN_TRAINING],
                  "settings", settings_to_json(material->model->settings), "measure",
                  scores_measure(material->parts[PART_DEV].scored), "parameters",
                  (json_int_t)model_parameters(material->model), "epochs", 0, "epoch_s", "dev",
                  "test", "machine", machine, "samples", material_samples(material)));
    json_object_del(summary, "best_epoch");
    json_object_del(summary, "seconds");
    json_object_del(summary, "error");
}

static bool prepare(Training *training, GError **error)
{
    const Assignment *assignment = training->assignment;
    training->material =
        material_prepare(assignment->settings, json_object_get(training->summary, "checksums"),
                         assignment->workspace, training->progress, error);
    if (!training->material)
        return false;
    const Backend *backend =
        device_for_training(assignment->settings->device, training->material->model,
                            training->material->parts[PART_TRAIN].corpus, error);
    if (!backend || !make_trainer(training, backend, error))
        return false;
    training_describe(training, backend);
    if (!training_restore(training, error) || !training_store_record(training, error))
        return false;
    discard(training, RUN_MODEL, RUN_DEV); /* of when it last stopped */
    training->progress->stage = "training";
    training->report.prepared = true;
    training_report(training, true);
    return true;
}

/* ---- End. In each of these, `failure` may already hold a cause, and the first is kept. ---- */

static GError **first(GError **failure)
{
    return *failure ? NULL : failure;
}

static void save_outcome(Training *training, GError **failure)
{
    g_clear_pointer(&training->trainer, trainer_free);
    metrics_sync(training->metrics, &(int64_t){0}, first(failure));
    json_object_set_new(training->summary, "seconds", json_real(now() - training->began));
    if (!training->best)
        return;
    g_autofree char *folder = training_file(training, NULL);
    int cores = cores_grant(training->assignment->cores, training->settings->threads);
    outcome_save(training->best, training->material, folder, cores, training->summary,
                 first(failure));
    training_report_best(training);
}

/* The record is written last, so that it never promises what the folder lacks. */
static void conclude(Training *training, RunState state, GError **failure)
{
    json_object_set_new(training->summary, "state",
                        json_string(run_state_names[*failure ? RUN_FAILED : state]));
    if (*failure) {
        g_autofree char *message = g_utf8_make_valid((*failure)->message, -1);
        json_object_set_new(training->summary, "error", json_string(message));
    }
    training_store_record(training, first(failure));
    if (state == RUN_FINISHED && !*failure)
        discard(training, RUN_CHECKPOINT, RUN_ORIGIN);
    training_report(training, true);
}

static void train(Training *training, GError **failure)
{
    bool stopped = training_loop(training, failure) && training->progress->cancelled;
    training->progress->stage = "saving";
    if (stopped && training_checkpoint(training, failure))
        training_judge_part(training, failure);
    save_outcome(training, failure);
    conclude(training, stopped ? RUN_STOPPED : RUN_FINISHED, failure);
}

static void run(Training *training, GError **error)
{
    if (!store_origin(training, error) || !training_open_checkpoint(training, error))
        return;
    bool prepared = false;
    if (training_await_start(training)) {
        cores_join(training->assignment->cores);
        if ((prepared = prepare(training, error)))
            train(training, error);
        cores_leave(training->assignment->cores);
    }
    if (prepared || (*error && !g_error_matches(*error, DYMEM_ERROR, ERROR_CANCELLED)))
        return;
    g_clear_error(error);
    conclude(training, RUN_STOPPED, error);
}

void training_clear(Training *training)
{
    report_clear(&training->report);
    g_clear_pointer(&training->trainer, trainer_free);
    g_free(training->scores);
    json_decref(training->last_train);
    json_decref(training->last_dev);
    g_array_unref(training->seconds);
}

json_t *training_work(void *data, Progress *progress, GError **error)
{
    const Assignment *assignment = data;
    Training training = {.assignment = assignment,
                         .settings = settings_copy(assignment->settings),
                         .progress = progress,
                         .summary = assignment->summary,
                         .report.threads = 1,
                         .seconds = g_array_new(false, false, sizeof(double))};
    run(&training, error);

    training_clear(&training);
    g_clear_pointer(&training.checkpoint, checkpoint_close);
    g_clear_pointer(&training.best, predictor_unref);
    g_clear_pointer(&training.metrics, metrics_close);
    g_clear_pointer(&training.material, material_free);
    settings_free(training.settings);
    return *error ? NULL : json_incref(training.summary);
}

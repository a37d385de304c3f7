#include "sessions/training.h"

#include "engine/cpu/blas.h"
#include "engine/cpu/cpu.h"
#include "engine/trainer.h"
#include "sessions/metrics.h"
#include "sessions/outcome.h"

#include <math.h>
#include <time.h>

enum { POINTS_PER_EPOCH = 10 };

/* In seconds. */
#define REPORT_EVERY 0.025
#define GLIMPSE_EVERY 0.08
#define LONGEST_NAP 0.05

/* The most of a run's time that being watched may take. */
#define GLIMPSE_SHARE 0.05

typedef struct {
    const Assignment *assignment;
    const Settings *settings;
    Progress *progress;
    json_t *summary;
    Material *material;
    Trainer *trainer;
    Metrics *metrics;
    Report report;

    Predictor *best;
    double best_f1, best_loss;
    int best_epoch;
    GArray *epoch_seconds; /* of double, sorted */

    /* The clock here stands still while the run is paused. */
    double began, report_due, glimpse_due;
    int64_t examples;
} Training;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int grant(const Training *training)
{
    const Settings *settings = training->settings;
    int useful = settings->speed > 0 ? 1 : trainer_useful_cores(training->trainer);
    return MIN(useful, cores_grant(training->assignment->cores, settings->threads));
}

/* ---- Telling the workbench ---- */

static void send_report(Training *training)
{
    Report *report = &training->report;
    double elapsed = now() - training->began;
    double done = report->epoch / training->settings->epochs;
    report->examples_per_s = elapsed > 0 ? training->examples / elapsed : 0;
    report->seconds_left = done > 0 ? elapsed * (1 - done) / done : 0;
    training->progress->fraction = done;
    training->report_due = now() + REPORT_EVERY;
    mailbox_send(training->assignment->mailbox, report);
}

static void report_json(json_t **part, json_t *value)
{
    json_decref(*part);
    *part = value;
}

static void report_predictor(Training *training, Predictor *predictor)
{
    g_clear_pointer(&training->report.predictor, predictor_unref);
    training->report.predictor = predictor;
}

static void plot(Training *training, Curve curve, double value)
{
    CurvePoint point = {training->report.epoch, value};
    report_add_points(&training->report, curve, &point, 1);
    metrics_add(training->metrics, curve, point);
}

static bool check_finite(const Training *training, const Scores *scores, GError **error)
{
    return isfinite(scores->loss) ||
           FAIL(error, "the loss stopped being finite in epoch %.0f; try a lower lr than %g",
                ceil(training->report.epoch), training->settings->lr);
}

static Scores *score_dev(Training *training, GError **error)
{
    const Part *dev = &training->material->parts[PART_DEV];
    g_autoptr(Scores) scores = scores_new(training->material->model, dev->scored);
    if (!trainer_score(training->trainer, dev->corpus, grant(training), scores, error) ||
        !check_finite(training, scores, error))
        return NULL;
    report_json(&training->report.scores, scores_to_json(scores));
    return g_steal_pointer(&scores);
}

/* Shows a watcher the weights and dev scores of this moment. It only reads the trainer, and
 * whatever fails here will fail again where it matters. */
static void glimpse(Training *training)
{
    double start = now();
    g_autoptr(Scores) scores = score_dev(training, NULL);
    if (scores)
        report_predictor(training, trainer_snapshot(training->trainer, NULL));
    training->glimpse_due = start + fmax(GLIMPSE_EVERY, (now() - start) / GLIMPSE_SHARE);
    send_report(training);
}

/* ---- Taking orders ---- */

static double seconds_ahead(const Training *training)
{
    double speed = training->settings->speed;
    return speed > 0 ? training->began + training->examples / speed - now() : 0;
}

/* Waits while the run is paused or ahead of its pace. False once it is told to stop. */
static bool await_turn(Training *training)
{
    const Mailbox *mailbox = training->assignment->mailbox;
    if (mailbox->paused)
        glimpse(training);
    while (!training->progress->cancelled && (mailbox->paused || seconds_ahead(training) > 0)) {
        bool paused = mailbox->paused;
        double start = now();
        cores_leave(training->assignment->cores);
        g_usleep(G_USEC_PER_SEC *
                 (paused ? LONGEST_NAP : fmin(fmax(seconds_ahead(training), 0), LONGEST_NAP)));
        cores_join(training->assignment->cores);
        training->began += paused ? now() - start : 0;
    }
    return !training->progress->cancelled;
}

/* ---- Epochs ---- */

static double median_after_adding(GArray *sorted, double value)
{
    guint at = sorted->len;
    while (at > 0 && g_array_index(sorted, double, at - 1) > value)
        at--;
    g_array_insert_val(sorted, at, value);
    const double *all = (const double *)sorted->data;
    return (all[(sorted->len - 1) / 2] + all[sorted->len / 2]) / 2;
}

static bool train_epoch(Training *training, int epoch, GError **error)
{
    g_autoptr(Scores) scores =
        scores_new(training->material->model, training->material->parts[PART_TRAIN].scored);
    int64_t steps = trainer_steps_per_epoch(training->trainer);
    double seconds = 0;
    double loss_plotted = 0;
    int64_t examples_plotted = 0;
    for (int64_t step = 1; step <= steps; step++) {
        if (!await_turn(training))
            return true;
        double start = now();
        training->report.threads = grant(training);
        training->examples += trainer_step(training->trainer, training->report.threads, scores);
        double end = now();
        seconds += end - start;
        training->report.epoch = epoch - 1 + (double)step / steps;
        if (!check_finite(training, scores, error))
            return false;
        if (step * POINTS_PER_EPOCH / steps > (step - 1) * POINTS_PER_EPOCH / steps) {
            plot(training, CURVE_TRAIN_LOSS,
                 (scores->loss - loss_plotted) / (scores->examples - examples_plotted));
            loss_plotted = scores->loss;
            examples_plotted = scores->examples;
        }
        if (training->assignment->mailbox->watched && end >= training->glimpse_due)
            glimpse(training);
        else if (end >= training->report_due)
            send_report(training);
    }
    plot(training, CURVE_TRAIN_F1, scores_f1(scores));
    json_object_update_new(training->summary,
                           json_pack("{si sf}", "epochs", epoch, "epoch_s",
                                     median_after_adding(training->epoch_seconds, seconds)));
    return true;
}

/* Scores the weights on dev, and keeps them if they are the best yet. Those of epoch 0 are kept
 * only until there are trained ones. */
static bool judge_epoch(Training *training, int epoch, GError **error)
{
    g_autoptr(Scores) scores = score_dev(training, error);
    if (!scores)
        return false;
    plot(training, CURVE_DEV_LOSS, scores_mean_loss(scores));
    plot(training, CURVE_DEV_F1, scores_f1(scores));
    double gain = scores_f1(scores) - training->best_f1; /* a small dev set often ties */
    if (training->best_epoch == 0 || gain > 0 ||
        (gain == 0 && scores->loss < training->best_loss)) {
        Predictor *snapshot = trainer_snapshot(training->trainer, error);
        if (!snapshot)
            return false;
        g_clear_pointer(&training->best, predictor_unref);
        training->best = snapshot;
        training->best_f1 = scores_f1(scores);
        training->best_loss = scores->loss;
        training->best_epoch = epoch;
        json_object_update_new(training->summary, json_pack("{si so}", "best_epoch", epoch, "dev",
                                                            scores_to_json(scores)));
        report_predictor(training, predictor_ref(snapshot));
    }
    report_json(&training->report.summary, json_deep_copy(training->summary));
    send_report(training);
    return metrics_flush(training->metrics, error);
}

static bool train(Training *training, GError **error)
{
    const Settings *settings = training->settings;
    training->began = now();
    if (!judge_epoch(training, 0, error))
        return false;
    for (int epoch = 1; epoch <= settings->epochs && !training->progress->cancelled; epoch++) {
        double before = training->report.epoch;
        if (!train_epoch(training, epoch, error))
            return false;
        if (training->report.epoch > before && !judge_epoch(training, epoch, error))
            return false;
        if (settings->patience > 0 && epoch - training->best_epoch >= settings->patience)
            break;
    }
    return true;
}

/* ---- Start and end ---- */

static bool store_record(const Training *training, GError **error)
{
    g_autofree char *path =
        workspace_run_file(training->assignment->workspace, training->settings->name, RUN_RECORD);
    json_auto_t *record = json_copy(training->summary);
    json_object_set_new(record, "samples", material_samples(training->material));
    return store_json(path, record, error);
}

static bool prepare(Training *training, GError **error)
{
    const Workspace *workspace = training->assignment->workspace;
    training->material = material_prepare(training->settings, workspace, training->progress, error);
    if (!training->material)
        return false;
    Model *model = training->material->model;
    const Backend *backend = cpu_backend();
    training->trainer =
        trainer_new(model, training->material->parts[PART_TRAIN].corpus, backend, error);
    if (!training->trainer)
        return false;
    material_describe(training->material, training->summary);
    json_object_update_new(
        training->summary,
        json_pack("{ss so ss sI si sn sn sn s{ss ss ss}}", "state", run_state_names[RUN_TRAINING],
                  "settings", settings_to_json(model->settings), "measure",
                  scores_measure(training->material->parts[PART_DEV].scored), "parameters",
                  (json_int_t)weights_trainable(model->tape), "epochs", 0, "epoch_s", "dev", "test",
                  "machine", "dymem", DYMEM_VERSION, "kernel", backend->name, "blas", blas_core()));
    g_autofree char *path = workspace_run_file(workspace, training->settings->name, RUN_METRICS);
    training->metrics = metrics_create(path, error);
    training->report.samples = material_samples(training->material);
    return training->metrics && store_record(training, error) &&
           progress_report(training->progress, "training", 0, error);
}

/* Saves whatever there is. `failure` may already hold why training ended; the first cause is kept.
 */
static void conclude(Training *training, GError **failure)
{
    const Assignment *assignment = training->assignment;
    RunState state = training->progress->cancelled ? RUN_STOPPED : RUN_FINISHED;
    training->progress->stage = "saving";
    g_clear_pointer(&training->trainer, trainer_free);
    metrics_flush(training->metrics, *failure ? NULL : failure);
    if (training->best) {
        g_autofree char *folder =
            workspace_run_file(assignment->workspace, training->settings->name, NULL);
        outcome_save(training->best, training->material, folder,
                     cores_grant(assignment->cores, training->settings->threads), training->summary,
                     *failure ? NULL : failure);
        report_predictor(training, predictor_ref(training->best));
        report_json(&training->report.scores,
                    json_deep_copy(json_object_get(training->summary, "dev")));
    }
    json_object_set_new(training->summary, "seconds", json_real(now() - training->began));
    json_object_set_new(training->summary, "state",
                        json_string(run_state_names[*failure ? RUN_FAILED : state]));
    if (*failure)
        json_object_set_new(training->summary, "error", json_string((*failure)->message));
    store_record(training, *failure ? NULL : failure);
    report_json(&training->report.summary, json_deep_copy(training->summary));
    send_report(training);
}

json_t *training_work(void *data, Progress *progress, GError **error)
{
    const Assignment *assignment = data;
    Training training = {.assignment = assignment,
                         .settings = assignment->settings,
                         .progress = progress,
                         .summary = assignment->summary,
                         .report.threads = 1,
                         .epoch_seconds = g_array_new(false, false, sizeof(double))};
    cores_join(assignment->cores);
    if (prepare(&training, error)) {
        train(&training, error);
        conclude(&training, error);
    } else {
        workspace_release(assignment->workspace, assignment->settings->name);
    }
    cores_leave(assignment->cores);

    report_clear(&training.report);
    g_clear_pointer(&training.best, predictor_unref);
    g_clear_pointer(&training.metrics, metrics_close);
    g_clear_pointer(&training.trainer, trainer_free);
    g_clear_pointer(&training.material, material_free);
    g_array_unref(training.epoch_seconds);
    return *error ? NULL : json_incref(training.summary);
}

/* Steps and epochs, and what is told of them. */
#include "sessions/training/state.h"

#include <math.h>

enum { POINTS_PER_EPOCH = 10 };

/* In seconds. */
#define REPORT_EVERY 0.025
#define GLIMPSE_EVERY 0.08
#define PACE_SLACK 0.25 /* how far a paced run may fall behind, and still catch up */

/* The most of a run's time that being watched may take. */
#define GLIMPSE_SHARE 0.05

static int grant(const Training *training)
{
    const Settings *settings = training->settings;
    int useful = settings->speed > 0 ? 1 : trainer_useful_cores(training->trainer);
    return MIN(useful, cores_grant(training->assignment->cores, settings->threads));
}

/* ---- Telling the workbench ---- */

static void report_json(json_t **part, json_t *value)
{
    json_decref(*part);
    *part = value;
}

void training_report(Training *training, bool whole)
{
    if (training->rehearsal)
        return;
    Report *report = &training->report;
    double elapsed = now() - training->began;
    double done = fmin(report->epoch / training->settings->epochs, 1);
    report->examples_per_s = elapsed > 0 ? training->place.examples / elapsed : 0;
    report->seconds_left = done > 0 ? elapsed * (1 - done) / done : 0;
    if (whole)
        report_json(&report->summary, json_deep_copy(training->summary));
    training->progress->fraction = done;
    training->report_due = now() + REPORT_EVERY;
    if (training->metrics) /* for other processes to watch; a checkpoint tells of any failure */
        metrics_flush(training->metrics, NULL);
    mailbox_send(training->assignment->mailbox, report);
}

static void report_predictor(Training *training, Predictor *predictor)
{
    g_clear_pointer(&training->report.predictor, predictor_unref);
    training->report.predictor = predictor;
}

void training_report_best(Training *training)
{
    report_predictor(training, predictor_ref(training->best));
    report_json(&training->report.scores,
                json_deep_copy(json_object_get(training->summary, "dev")));
}

static void plot(Training *training, Curve curve, double value)
{
    CurvePoint point = {training->report.epoch, value};
    report_add_points(&training->report, curve, &point, 1);
    if (training->metrics)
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

/* It only reads the trainer, and whatever fails here will fail again where it matters. */
void training_glimpse(Training *training)
{
    double start = now();
    g_autoptr(Scores) scores = score_dev(training, NULL);
    if (scores)
        report_predictor(training, trainer_snapshot(training->trainer, NULL));
    training->glimpse_due = start + fmax(GLIMPSE_EVERY, (now() - start) / GLIMPSE_SHARE);
    training_report(training, false);
}

bool training_publish(Training *training, GError **error)
{
    Predictor *snapshot = trainer_snapshot(training->trainer, error);
    if (!snapshot)
        return false;
    report_predictor(training, snapshot);
    training_report(training, false);
    return true;
}

/* ---- Epochs ---- */

static bool keep_weights(Training *training, GError **error)
{
    if (training->rehearsal && !training->rehearsal->keeps_model)
        return true;
    Predictor *snapshot = trainer_snapshot(training->trainer, error);
    if (!snapshot)
        return false;
    g_clear_pointer(&training->best, predictor_unref);
    training->best = snapshot;
    report_predictor(training, predictor_ref(snapshot));
    return true;
}

/* Scores the weights on dev, and keeps them if they are the best yet. Those of epoch 0 are kept
 * only until there are trained ones. */
static bool judge(Training *training, GError **error)
{
    Place *place = &training->place;
    double start = now();
    g_autoptr(Scores) scores = score_dev(training, error);
    if (!scores)
        return false;
    training_charge(training, "dev_s", now() - start);
    report_json(&training->last_dev, scores_to_json(scores));
    plot(training, CURVE_DEV_LOSS, scores_mean_loss(scores));
    plot(training, CURVE_DEV_F1, scores_f1(scores));
    double gain = scores_f1(scores) - place->best_f1; /* a small dev set often ties */
    if (place->best_epoch == 0 || gain > 0 || (gain == 0 && scores->loss < place->best_loss)) {
        if (!keep_weights(training, error))
            return false;
        double epoch = training->report.epoch;
        place->best_f1 = scores_f1(scores);
        place->best_loss = scores->loss;
        place->best_epoch = (int)epoch;
        json_t *when = epoch == place->best_epoch ? json_integer((int)epoch) : json_real(epoch);
        json_object_update_new(training->summary, json_pack("{so so}", "best_epoch", when, "dev",
                                                            scores_to_json(scores)));
    }
    training_report(training, true);
    if (training->rehearsal && place->step > 0 &&
        place->step % trainer_steps_per_epoch(training->trainer) == 0)
        training->rehearsal->epoch_ended(scores_f1(scores), training->rehearsal->data);
    return true;
}

bool training_judge_part(Training *training, GError **error)
{
    if (training->place.step % trainer_steps_per_epoch(training->trainer) == 0)
        return true;
    training->report.epoch = ceil(training->report.epoch * 100) / 100;
    return judge(training, error);
}

static double median_after_adding(GArray *sorted, double value)
{
    guint at = sorted->len;
    while (at > 0 && g_array_index(sorted, double, at - 1) > value)
        at--;
    g_array_insert_val(sorted, at, value);
    const double *all = (const double *)sorted->data;
    return (all[(sorted->len - 1) / 2] + all[sorted->len / 2]) / 2;
}

static bool end_epoch(Training *training, GError **error)
{
    Place *place = &training->place;
    plot(training, CURVE_TRAIN_F1, scores_f1(training->scores));
    json_object_update_new(training->summary,
                           json_pack("{si sf}", "epochs", (int)training->report.epoch, "epoch_s",
                                     median_after_adding(training->seconds, place->epoch_seconds)));
    report_json(&training->last_train, scores_to_json(training->scores));
    g_autoptr(Scores) ended = training->scores;
    training->scores = scores_new(ended->model, ended->scored);
    place->epoch_seconds = 0;
    place->loss_plotted = 0;
    place->examples_plotted = 0;
    return judge(training, error);
}

static bool take_step(Training *training, GError **error)
{
    Place *place = &training->place;
    Scores *scores = training->scores;
    int64_t steps = trainer_steps_per_epoch(training->trainer);
    double start = now();
    training->report.threads = grant(training);
    int examples = trainer_step(training->trainer, training->report.threads, scores);
    int64_t step = ++place->step;
    bool plotted = step * POINTS_PER_EPOCH / steps > (step - 1) * POINTS_PER_EPOCH / steps;
    if (plotted && !trainer_catch_up(training->trainer, scores, error))
        return false;
    place->epoch_seconds += now() - start;
    place->examples += examples;
    if (training->settings->speed > 0)
        training->step_due =
            fmax(training->step_due, start - PACE_SLACK) + examples / training->settings->speed;
    training->report.epoch = (double)step / steps;
    if (!check_finite(training, scores, error))
        return false;
    if (plotted) {
        plot(training, CURVE_TRAIN_LOSS,
             (scores->loss - place->loss_plotted) / (scores->examples - place->examples_plotted));
        place->loss_plotted = scores->loss;
        place->examples_plotted = scores->examples;
    }
    return step % steps > 0 || end_epoch(training, error);
}

bool training_is_over(const Training *training)
{
    const Settings *settings = training->settings;
    int64_t steps = trainer_steps_per_epoch(training->trainer);
    int64_t epoch = training->place.step / steps;
    return training->place.step % steps == 0 &&
           (epoch >= settings->epochs ||
            (settings->patience > 0 && epoch - training->place.best_epoch >= settings->patience));
}

bool training_loop(Training *training, GError **error)
{
    if (!training->best && !judge(training, error))
        return false;
    training->step_due = now();
    /* A call that a checkpoint left unanswered must see the settings as they were changed. */
    if (training_await_step(training) && !training_consult(training, error))
        return false;
    while (training_await_step(training) && !training_is_over(training)) {
        if (!take_step(training, error) || !training_consult(training, error))
            return false;
        double time = now();
        if (time >= training->checkpoint_due)
            training_try(training, training_checkpoint);
        if (training->assignment->mailbox->watched && time >= training->glimpse_due)
            training_glimpse(training);
        else if (fmax(time, training->step_due) >= training->report_due)
            training_report(training, false);
    }
    return true;
}

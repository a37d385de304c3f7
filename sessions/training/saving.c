/* The record and the checkpoint: writing them, and going on from them. */
#include "sessions/fields.h"
#include "sessions/training/state.h"

#include <math.h>

/* The most of a long run's time that checkpoints may take. */
#define CHECKPOINT_SHARE 0.03

#define PLACE_LAYOUT "{sI sI sf sf si sf sf sI sf sf}"
#define PLACE_FIELDS(take, training, seconds)                                                      \
    "step", take(training)->place.step, "examples", take(training)->place.examples, "best_f1",     \
        take(training)->place.best_f1, "best_loss", take(training)->place.best_loss, "best_epoch", \
        take(training)->place.best_epoch, "epoch_seconds", take(training)->place.epoch_seconds,    \
        "loss_plotted", take(training)->place.loss_plotted, "examples_plotted",                    \
        take(training)->place.examples_plotted, "epoch", take(training)->report.epoch, "seconds",  \
        take(seconds)

/* The keys of the summary that follow from the steps taken. */
static const char *const standing[] = {"epochs", "epoch_s", "best_epoch", "dev", NULL};

char *training_file(const Training *training, const char *name)
{
    return workspace_run_file(training->assignment->workspace, training->settings->name, name);
}

void training_charge(Training *training, const char *key, double seconds)
{
    double spent = json_number_value(json_object_get(training->summary, key));
    json_object_set_new(training->summary, key, json_real(spent + seconds));
}

bool training_store_record(Training *training, GError **error)
{
    g_autofree char *path = training_file(training, RUN_RECORD);
    return store_json(path, training->summary, error);
}

/* The rest of the record stays as it was, so that its scores are those of the checkpoint. */
bool training_store_changes(Training *training, GError **error)
{
    json_t *changes = json_object_get(training->summary, "changes");
    if (!changes)
        return true;
    g_autofree char *path = training_file(training, RUN_RECORD);
    json_auto_t *record = load_json(path, error);
    if (!record || json_equal(changes, json_object_get(record, "changes")))
        return record;
    json_object_set(record, "changes", changes);
    return store_json(path, record, error);
}

void training_try(Training *training, bool save(Training *, GError **))
{
    g_autoptr(GError) error = NULL;
    bool saved = save(training, &error);
    if (!saved && !training->unsaved) {
        g_free(training->report.note);
        training->report.note =
            g_strdup_printf("%s; it trains on, and will try again", error->message);
    }
    training->unsaved = !saved;
}

/* ---- Writing ---- */

static json_t *place_to_json(const Training *training, int64_t metrics_size)
{
    double seconds = now() - training->began;
    json_t *place = json_pack(PLACE_LAYOUT, PLACE_FIELDS(, training, seconds));
    json_t *summary = fields_only(training->summary, standing);
    json_t *times = json_array();
    for (guint i = 0; i < training->seconds->len; i++)
        json_array_append_new(times, json_real(g_array_index(training->seconds, double, i)));
    const Scores *scores = training->scores;
    json_t *counts = json_array();
    for (int i = 0; i < scores->model->label_count * scores->model->label_count; i++)
        json_array_append_new(counts, json_integer(scores->count[i]));
    json_object_update_new(
        place, json_pack("{so so so sf sI}", "summary", summary, "epochs_seconds", times, "counts",
                         counts, "loss", scores->loss, "metrics_bytes", (json_int_t)metrics_size));
    if (training->last_train)
        json_object_set_new(place, "unanswered",
                            json_pack("[OO]", training->last_train, training->last_dev));
    return place;
}

static bool write_checkpoint(Training *training, GError **error)
{
    int64_t metrics_size;
    if (!trainer_catch_up(training->trainer, training->scores, error) ||
        !metrics_sync(training->metrics, &metrics_size, error) ||
        !training_store_changes(training, error))
        return false;
    json_auto_t *place = place_to_json(training, metrics_size);
    g_autofree char *path = training_file(training, RUN_CHECKPOINT);
    g_autoptr(Draft) draft = draft_open(path, error);
    return draft &&
           checkpoint_write(draft_outlet(draft), training->trainer, training->best, place, error) &&
           draft_commit(draft, error) && training_store_record(training, error);
}

bool training_checkpoint(Training *training, GError **error)
{
    double start = now();
    bool written = write_checkpoint(training, error);
    double cost = now() - start;
    training->checkpoint_due =
        now() + fmax(training->settings->checkpoint, cost / CHECKPOINT_SHARE);
    training_charge(training, "checkpoint_s", cost);
    return written;
}

/* ---- Reading ---- */

bool training_open_checkpoint(Training *training, GError **error)
{
    g_autofree char *path = training_file(training, RUN_CHECKPOINT);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    training->checkpoint = checkpoint_open(path, error);
    if (!training->checkpoint)
        return false;
    double seconds;
    if (json_unpack(training->checkpoint->place, PLACE_LAYOUT, PLACE_FIELDS(&, training, seconds)))
        return FAIL(error, "%s is damaged", path);
    return true;
}

static void restore_place(Training *training, json_t *place)
{
    json_object_update_new(training->summary, json_deep_copy(json_object_get(place, "summary")));
    training->began -= number_at(place, "seconds");
    json_t *train, *dev;
    if (!json_unpack(place, "{s[oo]}", "unanswered", &train, &dev)) {
        training->last_train = json_deep_copy(train);
        training->last_dev = json_deep_copy(dev);
    }
    size_t i;
    json_t *value;
    json_array_foreach (json_object_get(place, "epochs_seconds"), i, value)
        g_array_append_vals(training->seconds, &(double){json_number_value(value)}, 1);
    Scores *scores = training->scores;
    scores->loss = number_at(place, "loss");
    for (int k = 0; k < scores->model->label_count * scores->model->label_count; k++) {
        scores->count[k] = json_integer_value(json_array_get(json_object_get(place, "counts"), k));
        scores->examples += scores->count[k];
    }
}

/* Points after the checkpoint are dropped, as they will be plotted again. */
static bool restore_curves(Training *training, json_t *place, GError **error)
{
    g_autofree char *path = training_file(training, RUN_METRICS);
    training->metrics =
        metrics_create(path, json_integer_value(json_object_get(place, "metrics_bytes")), error);
    if (!training->metrics)
        return false;
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        report_add_points(&training->report, curve, NULL, 0);
    metrics_read(path, training->report.points, &(Bookmark){0}, NULL);
    return true;
}

bool training_restore(Training *training, GError **error)
{
    const Checkpoint *checkpoint = training->checkpoint;
    training->began = now();
    training->checkpoint_due = now() + training->settings->checkpoint;
    if (!checkpoint)
        return restore_curves(training, NULL, error);
    training->best =
        checkpoint_restore(checkpoint, training->trainer, training->material->model, error);
    if (!training->best) {
        g_autofree char *path = training_file(training, RUN_CHECKPOINT);
        g_prefix_error(error, "cannot go on from %s: ", path);
        return false;
    }
    restore_place(training, checkpoint->place);
    training_report_best(training);
    bool restored = restore_curves(training, checkpoint->place, error);
    g_clear_pointer(&training->checkpoint, checkpoint_close);
    return restored;
}

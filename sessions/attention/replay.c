#include "sessions/attention/replay.h"

#include "engine/cpu/cpu.h"
#include "engine/model_file.h"
#include "engine/trainer.h"
#include "sessions/fields.h"
#include "sessions/material.h"
#include "sessions/state.h"

#include <math.h>

struct Replay {
    const Workspace *workspace;
    json_t *summary;   /* its own copy of the run's */
    char *origin_path; /* of the weights that a fork began with */
    Settings *settings;
    Material *material;
    Trainer *trainer;
    int64_t step;
    size_t changes_made;
    bool strayed;
};

/* A finished fork has let go of its copy, which leaves the parent's own model. */
static char *origin_path(Run *run)
{
    g_autofree char *copy = run_file(run, RUN_ORIGIN);
    const char *name = json_string_value(json_object_get(run->summary, "parent"));
    Run *parent = name ? workbench_find(run->link->workbench, name, NULL) : NULL;
    return parent && !g_file_test(copy, G_FILE_TEST_EXISTS) ? run_weights_file(parent)
                                                            : g_steal_pointer(&copy);
}

Replay *replay_new(Run *run)
{
    Replay *replay = g_new0(Replay, 1);
    replay->workspace = run_workspace(run);
    replay->origin_path = origin_path(run);
    return replay;
}

void replay_update(Replay *replay, const Run *run)
{
    json_decref(replay->summary);
    replay->summary = json_deep_copy(run->summary);
}

void replay_free(Replay *replay)
{
    g_clear_pointer(&replay->trainer, trainer_free);
    g_clear_pointer(&replay->material, material_free);
    g_clear_pointer(&replay->settings, settings_free);
    json_decref(replay->summary);
    g_free(replay->origin_path);
    g_free(replay);
}

static bool prepare(Replay *replay, Progress *progress, GError **error)
{
    json_t *summary = replay->summary;
    if (!(replay->settings = settings_restore(json_object_get(summary, "settings"), error)) ||
        !(replay->material =
              material_prepare(replay->settings, json_object_get(summary, "checksums"),
                               replay->workspace, progress, error)))
        return false;
    g_autoptr(Predictor) origin = NULL;
    if (json_object_get(summary, "parent") &&
        !(origin = model_file_read(replay->origin_path, replay->workspace->vectors, NULL)))
        return FAIL(error, "the weights that it was forked from are gone");
    replay->trainer = material_trainer(replay->material, origin, cpu_backend(), error);
    return replay->trainer;
}

static void make_due_changes(Replay *replay)
{
    json_t *changes = json_object_get(replay->summary, "changes");
    for (json_t *change; (change = json_array_get(changes, replay->changes_made)) &&
                         number_at(change, "step") <= (double)replay->step;
         replay->changes_made++) {
        settings_change(replay->settings, json_object_get(change, "settings"), NULL);
        trainer_steer(replay->trainer, replay->settings);
    }
}

static void check_against_run(Replay *replay)
{
    const Part *dev = &replay->material->parts[PART_DEV];
    g_autoptr(Scores) scores = scores_new(replay->material->model, dev->scored);
    double recorded = number_at(json_object_get(replay->summary, "dev"), "loss");
    replay->strayed |= !trainer_score(replay->trainer, dev->corpus, 1, scores, NULL) ||
                       !(fabs(scores_mean_loss(scores) - recorded) <= 1e-6 * recorded);
}

Predictor *replay_advance(Replay *replay, double epoch, Progress *progress, GError **error)
{
    if (!replay->trainer && !prepare(replay, progress, error))
        return NULL;
    double steps = trainer_steps_per_epoch(replay->trainer);
    double best = number_at(replay->summary, "best_epoch") * steps;
    g_autoptr(Scores) unused =
        scores_new(replay->material->model, replay->material->parts[PART_TRAIN].scored);
    while (replay->step < llround(epoch * steps)) {
        if (progress->cancelled)
            return (void)FAIL(error, "it was cancelled"), NULL;
        make_due_changes(replay);
        trainer_step(replay->trainer, 1, unused);
        if ((double)++replay->step == best)
            check_against_run(replay);
    }
    return trainer_snapshot(replay->trainer, error);
}

bool replay_strayed(const Replay *replay)
{
    return replay->strayed;
}

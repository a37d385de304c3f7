/* A sweep for someone who has a file and some time, and no view on settings. */
#include "sessions/fields.h"
#include "sessions/material.h"
#include "sessions/state.h"
#include "sessions/sweep.h"

#define USUAL_TIME "1m"

/* Each range holds its models' defaults, so that the first trials are those. */
static const char *const for_any[] = {"lr=2e-4..2e-2", "dropout=0..0.8", "l2=1e-7..1e-3",
                                      "words_lr=0.02..2", NULL};
static const char *const for_aspects[] = {"model=holo,memnn,tensor", "encoder=bilstm", "hops=1..6",
                                          "distance=0..0.6", NULL};
static const char *const for_messages[] = {"model=holo,dag-lstm", "encoder=bilstm", "hidden=8..64",
                                           NULL};

/* What the user has set or ranged stands. Ranges of one model's settings are only for the models
 * listed beside them. */
static void add_ranges(json_t *given, const char *const *ranges)
{
    for (; *ranges; ranges++) {
        g_auto(GStrv) pair = g_strsplit(*ranges, "=", 2);
        if (!json_object_get(given, pair[0]))
            json_object_set_new(given, pair[0], json_string(pair[1]));
    }
}

static Task likely_task(json_t *given, const Workspace *workspace)
{
    static const char *const reading[] = {
        "data", "train", "task", "encoding", "text_column", "aspect_column", "label_column", NULL};
    json_auto_t *plain = fields_only(given, reading);
    g_autoptr(Settings) settings = settings_new(plain, NULL);
    bool found = settings && material_locate(settings, workspace, NULL) && settings->train;
    return found ? material_likely_task(settings) : TASK_AUTO;
}

Job *sweep_tune(Workbench *workbench, json_t *given, GError **error)
{
    json_auto_t *all = json_copy(given);
    if (!json_object_get(all, "time") && !json_object_get(all, "trials"))
        json_object_set_new(all, "time", json_string(USUAL_TIME));
    if (!json_object_get(all, "keep"))
        json_object_set_new(all, "keep", json_integer(1));
    Task task = json_object_get(all, "model") ? TASK_AUTO : likely_task(all, workbench->workspace);
    if (task != TASK_AUTO)
        add_ranges(all, task == TASK_MESSAGE ? for_messages : for_aspects);
    add_ranges(all, for_any);
    return sweep_start(workbench, "tune", all, NULL, error);
}

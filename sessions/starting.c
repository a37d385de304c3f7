/* Starting runs: anew, as a group, from another's weights, or again from where they ended. */
#include "engine/models/models.h"
#include "sessions/attention.h"
#include "sessions/exported.h"
#include "sessions/group.h"
#include "sessions/material.h"
#include "sessions/state.h"

#define TABLE_7 "Nice [place] but the [burgers] were awful!"

/* Each has a thread and an open file, and 1024 files is a common limit. */
enum { MOST_LIVE = 500 };

static bool check_room(const Workbench *workbench, int runs, GError **error)
{
    return workbench->training->len + runs <= MOST_LIVE ||
           FAIL(error, "the queue is full, at %d runs; wait for some to end", MOST_LIVE);
}

static Settings *located(Settings *taken, const Workspace *workspace, GError **error)
{
    g_autoptr(Settings) settings = taken;
    if (!settings || !material_locate(settings, workspace, error) ||
        (settings->name && !workspace_check_name(settings->name, error)))
        return NULL;
    if (settings->train)
        return g_steal_pointer(&settings);
    (void)FAIL_USAGE(error, "train needs something to learn from: train=FILE, or data=demo");
    return NULL;
}

/* ---- Names ---- */

json_t *run_record_new(const Settings *settings, const char *name)
{
    g_autofree char *started = workspace_time_now();
    json_t *record = json_pack("{ss ss ss so}", "run", name, "state", run_state_names[RUN_QUEUED],
                               "started", started, "settings", settings_to_json(settings));
    record_set_name(record, name);
    return record;
}

/* Makes the folder and the Run. `facts` are more keys for its summary; it takes them. */
static Run *create(Workbench *workbench, const Settings *settings, const char *name, json_t *facts,
                   GError **error)
{
    json_auto_t *record = run_record_new(settings, name);
    json_object_update_new(record, facts);
    Lease *lease = workspace_check_name(name, error)
                       ? lease_create(workbench->workspace, name, record, error)
                       : NULL;
    if (!lease)
        return NULL;
    Run *run = run_new(workbench, name);
    run->link->lease = lease;
    run_adopt_summary(run, json_incref(record), NULL);
    workbench_add_run(workbench, run);
    return run;
}

/* A run named `name`, or with a `member` number, that member of the group named so. */
static Run *create_as(Workbench *workbench, const Settings *settings, const char *name, int member,
                      const char *parent, GError **error)
{
    /* A numbered name is free of folders, but a group's runs may have been renamed. */
    bool might_clash = member == 1 || (member == 0 && settings->name);
    if (might_clash && !group_check_name(workbench, name, error))
        return NULL;
    g_autofree char *own = member ? g_strdup_printf("%s.%d", name, member) : g_strdup(name);
    return create(workbench, settings, own,
                  json_pack("{ss* ss*}", "group", member ? name : NULL, "parent", parent), error);
}

/* The same under the settings' name, or else under the model's and the first number that no other
 * process takes first. */
static Run *claim(Workbench *workbench, const Settings *settings, int member, const char *parent,
                  GError **error)
{
    if (settings->name)
        return create_as(workbench, settings, settings->name, member, parent, error);
    int model = material_likely_model(settings);
    const char *stem = model == MODEL_AUTO ? "run" : architecture_at(model)->name;
    for (guint64 number = workspace_next_number(workbench->workspace);; number++) {
        g_autofree char *name = g_strdup_printf("%s-%" G_GUINT64_FORMAT, stem, number);
        g_autoptr(GError) cause = NULL;
        Run *run = create_as(workbench, settings, name, member, parent, &cause);
        if (g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_EXIST))
            continue;
        if (cause)
            g_propagate_error(error, g_steal_pointer(&cause));
        return run;
    }
}

/* ---- New runs ---- */

static Run *launch(Run *run, const Run *parent, GError **error)
{
    if (!run)
        return NULL;
    Assignment assignment = {.settings = settings_copy(run->settings),
                             .summary = json_deep_copy(run->summary)};
    if (parent && parent->link->predictor)
        assignment.parent = predictor_ref(parent->link->predictor);
    else if (parent)
        assignment.parent_file = exported_model_path(parent);
    return live_start(run, assignment, NULL, true, error) ? run : NULL;
}

Run *workbench_train(Workbench *workbench, json_t *given, GError **error)
{
    g_autoptr(Settings) settings = located(settings_new(given, error), workbench->workspace, error);
    return settings && check_room(workbench, 1, error)
               ? launch(claim(workbench, settings, 0, NULL, error), NULL, error)
               : NULL;
}

/* The file is only looked for here. The run's own thread imports it. */
static void use_glove_if_fetched(json_t *settings, const Places *places)
{
    g_autofree char *path = NULL;
    if (!catalogue_find(places, "glove", "vectors", &path, NULL))
        return;
    json_object_set_new(settings, "vectors", json_string("glove"));
    json_object_del(settings, "dim");
    json_object_del(settings, "dyadic_lr"); /* it suits vectors that start near zero */
}

Run *workbench_demo(Workbench *workbench, GError **error)
{
    const Places *places = &workbench->workspace->places;
    g_autofree char *path = g_build_filename(places->share, "demo", "settings.json", NULL);
    json_auto_t *settings = load_json(path, error);
    if (!settings)
        return NULL;
    use_glove_if_fetched(settings, places);
    Run *run = workbench_train(workbench, settings, error);
    if (run)
        attention_set_sentence(workbench->attention, TABLE_7, NULL);
    return run;
}

static bool check_group(Workbench *workbench, const Settings *settings, int count, GError **error)
{
    if (settings->seed > G_MAXINT32 - (count - 1))
        return FAIL_USAGE(error, "seed is too large for %d seeds to follow it", count);
    for (PartName part = 0; part < PART_COUNT; part++)
        if (g_strcmp0(*material_path(settings, part), "-") == 0)
            return FAIL_USAGE(error, "standard input can feed one run, not %d; name a file", count);
    if (settings->name && workbench_find(workbench, settings->name, NULL))
        return fail_name_taken(settings->name, error);
    return check_room(workbench, count, error);
}

Job *workbench_train_seeds(Workbench *workbench, json_t *given, int count, GError **error)
{
    g_autoptr(Settings) settings = located(settings_new(given, error), workbench->workspace, error);
    if (!settings || !check_group(workbench, settings, count, error))
        return NULL;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (int member = 1; member <= count; member++) {
        Run *run = launch(claim(workbench, settings, member, NULL, error), NULL, error);
        if (!run)
            break;
        g_ptr_array_add(runs, run);
        g_free(settings->name);
        settings->name = g_strdup(json_string_value(json_object_get(run->summary, "group")));
        settings->seed += member < count;
    }
    if (runs->len == (guint)count) {
        workbench_select(workbench, runs->pdata[0]);
        return group_follow(runs);
    }
    for (guint i = 0; i < runs->len; i++)
        job_cancel(((Run *)runs->pdata[i])->job);
    return NULL;
}

/* ---- Forks ---- */

static Settings *settings_for_fork(const Run *parent, json_t *given, GError **error)
{
    if (json_object_get(given, "preset"))
        return (void)FAIL_USAGE(error, "a fork has its parent's settings, not a preset's"), NULL;
    g_autoptr(Settings) settings = settings_copy(parent->settings);
    g_clear_pointer(&settings->name, g_free);
    settings->speed = 0;
    if (json_object_get(given, "data") || json_object_get(given, "train")) {
        g_clear_pointer(&settings->data, g_free);
        for (PartName part = 0; part < PART_COUNT; part++)
            g_clear_pointer(material_path(settings, part), g_free);
    }
    return settings_change(settings, given, error) ? g_steal_pointer(&settings) : NULL;
}

/* Whether the fork holds out other examples of the file that its parent learned from. */
static bool redraws_dev(const Settings *fork, const Settings *parent)
{
    return !fork->dev && g_strcmp0(fork->train, parent->train) == 0 &&
           (parent->dev || material_split_seed(fork) != material_split_seed(parent) ||
            fork->split != parent->split || g_strcmp0(fork->fold, parent->fold) != 0);
}

Run *workbench_fork(Workbench *workbench, Run *parent, json_t *given, GError **error)
{
    g_autoptr(Settings) settings =
        located(settings_for_fork(parent, given, error), workbench->workspace, error);
    if (!settings || !check_room(workbench, 1, error) || !question_check(parent, error))
        return NULL;
    g_autofree char *name = g_path_get_basename(parent->name); /* it may be an exported model */
    Run *run = launch(claim(workbench, settings, 0, name, error), parent, error);
    if (run && redraws_dev(settings, parent->settings))
        workbench_note(workbench,
                       "%s holds out examples that %s learned from, so its dev score will be too "
                       "high; keep seed and split, or give dev=FILE",
                       run->name, name);
    return run;
}

/* ---- Going on ---- */

/* Gives `settings` the files and device that `given` names, and leaves the rest in `others`. */
static bool move_files(Settings *settings, json_t *given, json_t *others,
                       const Workspace *workspace, GError **error)
{
    json_auto_t *before = settings_to_json(settings);
    json_auto_t *files = json_object();
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value) {
        const Setting *setting = setting_find(name, NULL);
        bool moved = setting && setting->type == SETTING_PATH && json_string_length(value) > 0 &&
                     json_is_string(json_object_get(before, name));
        json_object_set(moved || g_str_equal(name, "device") ? files : others, name, value);
    }
    return json_object_size(files) == 0 ||
           (settings_change(settings, files, error) && material_locate(settings, workspace, error));
}

static bool revive(Run *run, json_t *given, GError **error)
{
    Workbench *workbench = run->link->workbench;
    g_autofree char *path = run_file(run, RUN_RECORD);
    json_auto_t *record = run_refresh(run, READ_WHOLE, error) ? load_json(path, error) : NULL;
    if (!record)
        return false;
    if (run->state == RUN_FINISHED)
        return FAIL(error, "%s has finished; `fork %s` trains on from its best weights", run->name,
                    run->name);
    record_set_name(record, run->name);
    g_autoptr(Settings) settings = settings_restore(json_object_get(record, "settings"), error);
    json_auto_t *others = json_object();
    if (!settings || !move_files(settings, given, others, workbench->workspace, error))
        return false;
    json_auto_t *change = settings_live(others, error);
    if (!change || !live_start(run,
                               (Assignment){.settings = g_steal_pointer(&settings),
                                            .summary = json_deep_copy(record)},
                               change, false, error))
        return false;
    workspace_touch(workbench->workspace);
    return true;
}

bool run_revive(Run *run, json_t *given, GError **error)
{
    RunLink *link = run->link;
    if (!check_room(link->workbench, 1, error) ||
        !(link->lease = lease_take(run_workspace(run), run->name, error)))
        return false;
    if (revive(run, given, error))
        return true;
    g_clear_pointer(&link->lease, lease_free);
    return false;
}

/* The workspace's sweeps: finding, watching, listing, stopping and removing them. */
#include "sessions/fields.h"
#include "sessions/state.h"
#include "sessions/sweep/slurm.h"
#include "sessions/sweep/slurm_array.h"

/* What the main thread reads between two looks at the keys: some milliseconds' worth. */
enum { EVENTS_AT_ONCE = 1000 };

enum { LOOK_EVERY_US = 20000 };

/* ---- Names ---- */

bool sweep_exists(const Workbench *workbench, const char *name)
{
    g_autofree char *folder = name && workspace_check_name(name, NULL)
                                  ? sweep_file(workbench->workspace, name, NULL)
                                  : NULL;
    return folder && g_file_test(folder, G_FILE_TEST_IS_DIR);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GStrv names_in(const Workspace *workspace)
{
    g_autofree char *folder = sweep_file(workspace, NULL, NULL);
    GStrv names = names_in_folder(folder);
    qsort(names, g_strv_length(names), sizeof *names, by_name);
    return names;
}

GStrv sweep_names(const Workbench *workbench)
{
    return names_in(workbench->workspace);
}

static bool check_exists(const Workbench *workbench, const char *name, GError **error)
{
    if (sweep_exists(workbench, name))
        return true;
    g_auto(GStrv) names = sweep_names(workbench);
    const char *nearest = nearest_name(name, (const char *const *)names);
    return nearest ? FAIL(error, "no sweep is named %s; did you mean %s?", name, nearest)
                   : FAIL(error, "no sweep is named %s; `sweeps` lists them", name);
}

/* ---- The selected one ---- */

const Sweep *sweep_selected(const Workbench *workbench)
{
    return workbench->sweep ? &workbench->sweep->sweep : NULL;
}

void sweeps_forget(Workbench *workbench)
{
    g_clear_pointer(&workbench->sweep, ledger_close);
    workbench->revision++;
}

static void follow(void *data)
{
    Workbench *workbench = data;
    Ledger *ledger = workbench->sweep;
    if (!ledger || workbench->closing)
        return;
    uint64_t before = ledger->sweep.revision;
    g_autoptr(GError) error = NULL;
    if (!ledger_read(ledger, EVENTS_AT_ONCE, &error))
        workbench_complain(workbench, error);
    ledger_watch(ledger);
    workbench->revision += ledger->sweep.revision != before;
    if (ledger->sweep.behind)
        loop_post(workbench->loop, follow, workbench);
    else
        slurm_check_now_and_then(workbench, ledger);
}

bool sweep_select(Workbench *workbench, const char *name, GError **error)
{
    const Ledger *shown = workbench->sweep;
    if (shown && g_str_equal(shown->sweep.name, name) && !log_is_gone(shown->log))
        return true;
    Ledger *ledger = check_exists(workbench, name, error)
                         ? ledger_open(workbench->workspace, name, error)
                         : NULL;
    if (!ledger)
        return false;
    /* A view that keeps what it worked out can go by the revision alone. */
    ledger->sweep.revision = workbench->revision << 32;
    sweeps_forget(workbench);
    workbench->sweep = ledger;
    if (workbench->watched)
        follow(workbench);
    return true;
}

static void select_newest(Workbench *workbench)
{
    g_auto(GStrv) names = sweep_names(workbench);
    g_autofree char *latest = NULL;
    const char *newest = NULL;
    for (char **name = names; *name; name++) {
        g_autofree char *path = sweep_file(workbench->workspace, *name, SWEEP_RECORD);
        json_auto_t *record = load_json(path, NULL);
        if (record && g_strcmp0(text_at(record, "started"), latest) > 0) {
            g_free(latest);
            latest = g_strdup(text_at(record, "started"));
            newest = *name;
        }
    }
    if (newest)
        sweep_select(workbench, newest, NULL);
}

void sweeps_follow(Workbench *workbench)
{
    if (workbench->sweep && log_is_gone(workbench->sweep->log))
        sweeps_forget(workbench);
    if (!workbench->sweep)
        select_newest(workbench);
    else if (!workbench->sweep->sweep.behind)
        follow(workbench);
}

Run *sweep_winner(Workbench *workbench, const char *name, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_load(workbench->workspace, name, error);
    if (!ledger)
        return NULL;
    const char *run = text_at(json_object_get(ledger->sweep.outcome, "best"), "run");
    if (*run && sweep_made_run(workbench->workspace, name, run))
        return workbench_find(workbench, run, error);
    (void)FAIL(error,
               ledger->sweep.outcome ? "the sweep %s has no model of its winner"
                                     : "the sweep %s has no winner yet",
               name);
    return NULL;
}

/* ---- Jobs ---- */

typedef struct {
    const Workspace *workspace;
    char *name;
} Asking;

static void asked(void *data)
{
    g_autofree Asking *asking = data;
    g_free(asking->name);
}

static Job *ask(Workbench *workbench, JobWork *work, const char *name)
{
    Asking *asking = g_memdup2(&(Asking){workbench->workspace, g_strdup(name)}, sizeof(Asking));
    return workbench_start_job(workbench, work, asking, asked);
}

static json_t *show(void *data, Progress *progress, GError **error)
{
    const Asking *asking = data;
    g_autoptr(Ledger) ledger = ledger_load(asking->workspace, asking->name, error);
    if (ledger)
        slurm_check(ledger, progress);
    return ledger ? ledger_value(ledger, false) : NULL;
}

Job *sweep_show(Workbench *workbench, const char *name, GError **error)
{
    return sweep_select(workbench, name, error) ? ask(workbench, show, name) : NULL;
}

static json_t *list(void *data, Progress *progress, GError **error)
{
    const Asking *asking = data;
    g_auto(GStrv) names = names_in(asking->workspace);
    json_auto_t *rows = json_array();
    for (size_t i = 0; names[i]; i++) {
        if (!progress_report(progress, "reading", (double)i / g_strv_length(names), error))
            return NULL;
        g_autoptr(GError) damage = NULL;
        g_autoptr(Ledger) ledger = ledger_load(asking->workspace, names[i], &damage);
        if (ledger)
            slurm_check(ledger, progress);
        json_t *row = ledger ? ledger_value(ledger, true)
                             : json_pack("{ss ss}", "sweep", names[i], "state", "damaged");
        size_t at = i;
        while (at > 0 && strcmp(text_at(row, "started"),
                                text_at(json_array_get(rows, at - 1), "started")) < 0)
            at--;
        json_array_insert_new(rows, at, row);
    }
    return json_incref(rows);
}

Job *sweep_list(Workbench *workbench)
{
    return ask(workbench, list, NULL);
}

static json_t *stop(void *data, Progress *progress, GError **error)
{
    const Asking *asking = data;
    g_autoptr(Ledger) ledger = ledger_load(asking->workspace, asking->name, error);
    if (!ledger)
        return NULL;
    g_autoptr(SlurmArray) array = slurm_array_load(asking->workspace, asking->name);
    if (ledger->sweep.outcome)
        (void)FAIL(error, "cannot stop %s: it has finished", asking->name);
    while (!*error && !ledger_is_over(ledger))
        ledger_write(ledger, json_pack("{ss}", "is", "stop"), 0, error);
    if (!*error && array && !array->end && !slurm_array_cancel(array, error))
        g_prefix_error(error, "%s is stopped, but ", asking->name);
    while (!*error && ledger->sweep.workers > 0 && ledger_is_over(ledger) &&
           progress_report(progress, "stopping", -1, error)) {
        g_usleep(LOOK_EVERY_US);
        ledger_catch_up(ledger, error);
    }
    return *error ? NULL : json_true();
}

Job *sweep_stop(Workbench *workbench, const char *name)
{
    return ask(workbench, stop, name);
}

/* ---- Removing. A damaged sweep goes too. ---- */

bool sweep_check_idle(const Workbench *workbench, const char *name, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_open(workbench->workspace, name, NULL);
    if (ledger)
        ledger_watch(ledger);
    return !ledger || ledger->sweep.workers == 0 ||
           FAIL(error, "cannot remove %s: it has workers; stop it first", name);
}

void sweep_kept_runs(const Workbench *workbench, const char *name, json_t *runs)
{
    g_auto(GStrv) names = workspace_run_names(workbench->workspace);
    g_autofree char *prefix = g_strconcat(name, ".", NULL);
    for (char **run = names; *run; run++)
        if (g_str_has_prefix(*run, prefix) &&
            g_regex_match_simple("^\\d+\\.\\d+$", *run + strlen(prefix), 0, 0) &&
            sweep_made_run(workbench->workspace, name, *run))
            json_object_set(runs, *run, json_null());
}

bool sweep_remove(Workbench *workbench, const char *name, GError **error)
{
    if (workbench->sweep && g_str_equal(workbench->sweep->sweep.name, name))
        sweeps_forget(workbench);
    slurm_abandon(workbench, name);
    return log_destroy(workbench->workspace, name, error);
}

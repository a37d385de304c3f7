/* Commands that start and steer runs. */
#include "scripting/commands/areas.h"

#include "scripting/commands/sweeps.h"
#include "sessions/figures/report.h"
#include "sessions/group.h"
#include "sessions/sweep.h"
#include "sessions/sweep/options.h"

enum { MOST_SEEDS = 100 };

/* Any runs that the handler starts get the call's on_epoch. */
static Job *with_on_epoch(Handler *handler, const Call *call, GError **error)
{
    workbench_call_on_epochs(call->workbench, call_function(call, "on_epoch"));
    Job *job = handler(call, error);
    workbench_call_on_epochs(call->workbench, NULL);
    return job;
}

static Job *start_training(const Call *call, GError **error)
{
    int seeds = 0;
    if (!option_whole(call->options, "seeds", 1, MOST_SEEDS, &seeds, error))
        return NULL;
    return seeds ? workbench_train_seeds(call->workbench, call->settings, seeds, error)
                 : run_job(workbench_train(call->workbench, call->settings, error));
}

static Job *handle_train(const Call *call, GError **error)
{
    return with_on_epoch(start_training, call, error);
}

static Job *start_fork(const Call *call, GError **error)
{
    return run_job(workbench_fork(call->workbench, call->run, call->settings, error));
}

static Job *handle_fork(const Call *call, GError **error)
{
    return with_on_epoch(start_fork, call, error);
}

static Job *give_order(const Call *call, RunOrder order, GError **error)
{
    return call->run ? workbench_order(call->workbench, call->run, order, call->settings, error)
                     : group_order(call->workbench, call->runs, order, call->settings, error);
}

static Job *handle_pause(const Call *call, GError **error)
{
    return give_order(call, ORDER_PAUSE, error);
}

static Job *order_resuming(const Call *call, GError **error)
{
    const char *stray =
        json_object_iter_key(json_object_iter(call->sweep ? call->settings : call->options));
    if (stray)
        return (void)FAIL_USAGE(error, "resuming a %s takes no %s=", call->sweep ? "sweep" : "run",
                                stray),
               NULL;
    if (call->sweep)
        return sweep_resume(call->workbench, call->sweep, call->options, error);
    return give_order(call, ORDER_RESUME, error);
}

static Job *handle_resume(const Call *call, GError **error)
{
    bool live = call->run && run_is_live(call->run);
    for (guint i = 0; i < call->runs->len; i++)
        live |= run_is_live(call->runs->pdata[i]);
    if (live && call_function(call, "on_epoch"))
        return (void)FAIL_USAGE(error, "a live run cannot take a new on_epoch; stop it first"),
               NULL;
    return with_on_epoch(order_resuming, call, error);
}

static Job *handle_stop(const Call *call, GError **error)
{
    return call->sweep ? sweep_stop(call->workbench, call->sweep)
                       : give_order(call, ORDER_STOP, error);
}

static Job *handle_set(const Call *call, GError **error)
{
    return give_order(call, ORDER_SET, error);
}

static void report_group(json_t *group, Figures *figures)
{
    json_t *runs = json_object_get(group, "runs");
    size_t finished = (size_t)number_at(json_object_get(group, "dev"), "runs");
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: %zu of %zu runs finished", text_at(group, "group"), finished,
                    json_array_size(runs));
    for (const char *const *part = (const char *[]){"dev", "test", NULL}; *part; part++) {
        json_t *spread = json_object_get(group, *part);
        if (json_is_object(spread))
            g_string_append_printf(line, ", %s F1 %.1f ± %.1f", *part, number_at(spread, "mean"),
                                   number_at(spread, "deviation"));
    }
    figures_say(figures, finished == json_array_size(runs) ? INK_GOOD : INK_WARNING, "%s",
                line->str);
    report_runs(runs, figures);
}

/* A run's summary, or a group's; nothing for a run that was only unpaused. */
static void report_training(json_t *value, Figures *figures)
{
    if (json_object_get(value, "runs"))
        report_group(value, figures);
    else if (json_is_object(value))
        report_run(value, figures);
}

// clang-format off
#define ON_EPOCH {"on_epoch", .help = "In Lua, a function to call after each epoch", .function = true}

const Command training_commands[] = {
    {"train", {SOURCE},
     {{"seeds", .help = "Train a group of this many runs, whose seeds count up from seed"},
      DEFAULTS, ON_EPOCH},
     .takes = TAKES_ALL_SETTINGS,
     .summary = "Start a run",
     .details = "FILE is short for train=FILE, or for data=NAME. "
                "At the prompt it trains in the background; the shell and Lua wait for its end. "
                "It queues while every core has a run. "
                "The model of the best epoch on dev is saved in the workspace.",
     .example = "train model=holo data=demo hops=2",
     .handler = handle_train, .report = report_training, .background = true},
    {"fork", {RUN}, {ON_EPOCH}, .takes = TAKES_ALL_SETTINGS,
     .summary = "Start a run from another's weights",
     .details = "It has the other's settings, but for those given. They may name other data, but "
                "not change the model's shape.",
     .example = "fork holo-1 lr=1e-4 epochs=5",
     .handler = handle_fork, .report = report_training, .takes_model = true, .background = true},
    {"set", {RUN}, .takes = TAKES_LIVE_SETTINGS,
     .summary = "Change a live run's settings, from its next step",
     .example = "set holo-1 lr=3e-4",
     .handler = handle_set, .takes_group = true},
    {"pause", {RUN},
     .summary = "Hold a run between two steps",
     .handler = handle_pause, .takes_group = true},
    {"resume", {RUN}, {ON_EPOCH, SWEEP_EFFORT}, .takes = TAKES_RESUMING_SETTINGS,
     .summary = "Let a paused, stopped or interrupted run go on, or a sweep",
     .details = "It ends with the weights that it would have had without the break. Its files must "
                "hold what they did; name them if they have moved. trials= or time= gives a "
                "sweep a new budget, even once it has finished.",
     .example = "resume holo-1 epochs=50",
     .handler = handle_resume, .report = report_training, .takes_group = true,
     .takes_sweep = true, .background = true},
    {"stop", {RUN},
     .summary = "End a run now, and keep its best model; or stop a sweep's workers",
     .handler = handle_stop, .takes_group = true, .takes_sweep = true},
    {0},
};
// clang-format on

#include "scripting/steer.h"

#include "sessions/figures/report.h"
#include "sessions/group.h"
#include "sessions/sweep.h"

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
    const char *seeds = call_option(call, "seeds");
    guint64 count = 1;
    if (seeds && !g_ascii_string_to_unsigned(seeds, 10, 1, MOST_SEEDS, &count, NULL)) {
        (void)FAIL_USAGE(error, "seeds must be a whole number from 1 to %d, not \"%s\"", MOST_SEEDS,
                         seeds);
        return NULL;
    }
    return seeds ? workbench_train_seeds(call->workbench, call->settings, (int)count, error)
                 : run_job(workbench_train(call->workbench, call->settings, error));
}

Job *steer_train(const Call *call, GError **error)
{
    return with_on_epoch(start_training, call, error);
}

static Job *start_fork(const Call *call, GError **error)
{
    return run_job(workbench_fork(call->workbench, call->run, call->settings, error));
}

Job *steer_fork(const Call *call, GError **error)
{
    return with_on_epoch(start_fork, call, error);
}

static Job *give_order(const Call *call, RunOrder order, GError **error)
{
    return call->run ? workbench_order(call->workbench, call->run, order, call->settings, error)
                     : group_order(call->workbench, call->runs, order, call->settings, error);
}

Job *steer_pause(const Call *call, GError **error)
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

Job *steer_resume(const Call *call, GError **error)
{
    bool live = call->run && run_is_live(call->run);
    for (guint i = 0; i < call->runs->len; i++)
        live |= run_is_live(call->runs->pdata[i]);
    if (live && call_function(call, "on_epoch"))
        return (void)FAIL_USAGE(error, "a live run cannot take a new on_epoch; stop it first"),
               NULL;
    return with_on_epoch(order_resuming, call, error);
}

Job *steer_stop(const Call *call, GError **error)
{
    return call->sweep ? sweep_stop(call->workbench, call->sweep)
                       : give_order(call, ORDER_STOP, error);
}

Job *steer_set(const Call *call, GError **error)
{
    return give_order(call, ORDER_SET, error);
}

Job *steer_rename(const Call *call, GError **error)
{
    return done_if(workbench_rename(call->workbench, call->run, call->words[0], error));
}

Job *steer_note(const Call *call, GError **error)
{
    return done_if(workbench_annotate(call->workbench, call->run, call->words[0], error));
}

Job *steer_remove(const Call *call, GError **error)
{
    const char *vectors = call_option(call, "vectors");
    if (!vectors == !call->words[0]) {
        (void)FAIL_USAGE(error, "remove needs either the names of runs, or vectors=");
        return NULL;
    }
    if (vectors)
        return workbench_remove_vectors(call->workbench, vectors, error);
    json_t *value = workbench_remove(call->workbench, call->words[0], error);
    return value ? job_ready(value, NULL) : NULL;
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

void steer_report_training(json_t *value, Figures *figures)
{
    if (json_object_get(value, "runs"))
        report_group(value, figures);
    else if (json_is_object(value))
        report_run(value, figures);
}

void steer_report_removal(json_t *value, Figures *figures)
{
    json_t *removed = json_object_get(value, "removed");
    g_autoptr(GString) line =
        g_string_new(json_array_size(removed) ? "removed" : "nothing to remove");
    for (size_t i = 0; i < json_array_size(removed); i++)
        g_string_append_printf(line, "%s %s", i ? "," : "",
                               json_string_value(json_array_get(removed, i)));
    figures_say(figures, INK_TEXT, "%s", line->str);
}

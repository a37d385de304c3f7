#include "sessions/group.h"

#include "sessions/fields.h"
#include "sessions/spread.h"
#include "sessions/sweep.h"

GPtrArray *group_members(Workbench *workbench, const char *name)
{
    const GPtrArray *runs = *name ? workbench_runs(workbench) : NULL;
    GPtrArray *members = g_ptr_array_new();
    for (guint i = 0; runs && i < runs->len; i++)
        if (g_str_equal(text_at(((Run *)runs->pdata[i])->summary, "group"), name))
            g_ptr_array_add(members, runs->pdata[i]);
    return members;
}

bool group_check_name(Workbench *workbench, const char *name, GError **error)
{
    g_autoptr(GPtrArray) members = group_members(workbench, name);
    const char *kind = members->len > 0 ? "group" : sweep_exists(workbench, name) ? "sweep" : NULL;
    if (kind)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST, "a %s named %s exists already", kind,
                    name);
    return !kind;
}

typedef struct {
    Job *job;
    GPtrArray *members; /* of Job */
    guint ended;
} Group;

static json_t *spread_of(json_t *summaries, const char *part)
{
    Spread spread = {0};
    size_t i;
    json_t *summary;
    json_array_foreach (summaries, i, summary)
        if (g_str_equal(text_at(summary, "state"), run_state_names[RUN_FINISHED]) &&
            json_is_object(json_object_get(summary, part)))
            spread_add(&spread, number_at(json_object_get(summary, part), "f1"));
    return spread.count == 0 ? json_null()
                             : json_pack("{sf sf si}", "mean", spread.mean, "deviation",
                                         spread_deviation(&spread), "runs", (int)spread.count);
}

static void settle(const Group *group)
{
    json_auto_t *summaries = json_array();
    for (guint i = 0; i < group->members->len; i++) {
        const Job *member = group->members->pdata[i];
        if (job_error(member)) {
            job_settle(group->job, NULL, g_error_copy(job_error(member)));
            return;
        }
        if (json_is_object(job_value(member)))
            json_array_append(summaries, job_value(member));
    }
    if (json_array_size(summaries) == 0) {
        job_settle(group->job, json_true(), NULL);
        return;
    }
    job_settle(group->job,
               json_pack("{ss sO so so}", "group", text_at(json_array_get(summaries, 0), "group"),
                         "runs", summaries, "dev", spread_of(summaries, "dev"), "test",
                         spread_of(summaries, "test")),
               NULL);
}

static void member_ended(Job *job G_GNUC_UNUSED, void *data)
{
    Group *group = data;
    if (++group->ended < group->members->len)
        return;
    settle(group);
    g_ptr_array_unref(group->members);
    g_free(group);
}

static void cancel_members(void *data)
{
    const Group *group = data;
    for (guint i = 0; i < group->members->len; i++)
        job_cancel(group->members->pdata[i]);
}

/* Takes `jobs`, and a reference to each. Their values are summaries, or true for mere orders. */
static Job *follow_jobs(GPtrArray *jobs)
{
    Job *job = job_pending();
    Group *group = g_new(Group, 1);
    *group = (Group){job, jobs, 0};
    g_ptr_array_set_free_func(jobs, (GDestroyNotify)job_unref);
    job_on_cancel(job, cancel_members, group);
    for (guint i = 0, count = jobs->len; i < count; i++) /* the last call may free them */
        job_then(jobs->pdata[i], member_ended, group);
    return job;
}

Job *run_outcome(const Run *run)
{
    return run->job ? job_ref(run->job) : job_ready(json_incref(run->summary), NULL);
}

Job *group_follow(const GPtrArray *runs)
{
    GPtrArray *jobs = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(jobs, run_outcome(runs->pdata[i]));
    return follow_jobs(jobs);
}

Job *group_order(Workbench *workbench, const GPtrArray *members, RunOrder order, json_t *given,
                 GError **error)
{
    guint able = 0;
    bool revives = false;
    for (guint i = 0; i < members->len; i++) {
        Run *run = members->pdata[i];
        if (!workbench_find(workbench, run->name, error)) /* which reads it again */
            return NULL;
        able += run_can_obey(run, order);
        revives |= run_can_obey(run, order) && !run_is_live(run);
    }
    if (able == 0) /* the first one's refusal says why */
        return workbench_order(workbench, members->pdata[0], order, given, error);
    GPtrArray *jobs = g_ptr_array_new();
    for (guint i = 0; i < members->len; i++) {
        Run *run = members->pdata[i];
        bool obeys = run_can_obey(run, order), revived = obeys && !run_is_live(run);
        GError *cause = NULL;
        if (obeys)
            g_ptr_array_add(jobs, workbench_order(workbench, run, order, given, &cause)
                                      ?: job_ready(NULL, cause));
        if (revives && !revived)
            g_ptr_array_add(jobs, run_outcome(run));
    }
    return follow_jobs(jobs);
}

#include "sessions/group.h"

#include "sessions/figures/chart.h"
#include "sessions/figures/report.h"

GPtrArray *group_members(Workbench *workbench, const char *name)
{
    const GPtrArray *runs = *name ? workbench_runs(workbench) : NULL;
    GPtrArray *members = g_ptr_array_new();
    for (guint i = 0; runs && i < runs->len; i++)
        if (g_str_equal(text_at(((Run *)runs->pdata[i])->summary, "group"), name))
            g_ptr_array_add(members, runs->pdata[i]);
    return members;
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
        json_array_append(summaries, job_value(member));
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

Job *group_follow(const GPtrArray *runs)
{
    Job *job = job_pending();
    Group *group = g_new(Group, 1);
    *group = (Group){job, g_ptr_array_new_with_free_func((GDestroyNotify)job_unref), 0};
    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(group->members, job_ref(((Run *)runs->pdata[i])->job));
    job_on_cancel(job, cancel_members, group);
    for (guint i = 0; i < runs->len; i++)
        job_then(((Run *)runs->pdata[i])->job, member_ended, group);
    return job;
}

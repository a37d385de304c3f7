#include "sessions/talk/cast.h"

#include "sessions/fields.h"
#include "sessions/state.h"
#include "sessions/talk/guest.h"

typedef struct Gathering Gathering;

typedef struct {
    Gathering *gathering;
    json_t *model;
    Settings *settings; /* NULL for one that is borrowed */
    char *key;
    Run *run;
    Job *step; /* while it trains or loads */
    bool trained;
} Member;

struct Gathering {
    Workbench *workbench;
    Job *job, *whole;
    GPtrArray *runs;
    GError *error; /* the first */
    int count, unfinished;
    Member members[];
};

static void cancel(void *data)
{
    Gathering *gathering = data;
    for (int i = 0; i < gathering->count; i++)
        if (gathering->members[i].step)
            job_cancel(gathering->members[i].step);
}

static void fail(Member *member, const GError *error)
{
    Gathering *gathering = member->gathering;
    if (!gathering->error)
        g_set_error(&gathering->error, DYMEM_ERROR,
                    error_is_cancellation(error) ? ERROR_CANCELLED : ERROR_FAILED, "%s: %s",
                    text_at(member->model, "at"), error->message);
    cancel(gathering);
}

static void conclude(Gathering *gathering)
{
    json_auto_t *value = json_array();
    for (Member *member = gathering->members; member < gathering->members + gathering->count;
         member++) {
        if (member->run)
            g_ptr_array_add(gathering->runs, member->run);
        if (member->run && !gathering->error) {
            json_array_append_new(value, json_pack("{ss sb sO?}", "name", member->run->name,
                                                   "trained", member->trained, "f1",
                                                   json_object_get(member->run->scores, "f1")));
        }
        json_decref(member->model);
        g_clear_pointer(&member->settings, settings_free);
        g_free(member->key);
    }
    g_ptr_array_unref(gathering->runs);
    job_settle(gathering->job, gathering->error ? NULL : json_incref(value), gathering->error);
    g_free(gathering);
}

static void count_down(Gathering *gathering)
{
    if (--gathering->unfinished == 0)
        conclude(gathering);
    else
        job_report(gathering->whole, "preparing its models",
                   MAX(1 - (double)gathering->unfinished / MAX(gathering->count, 1), 0));
}

/* Takes the error, which may be NULL. */
static void finish(Member *member, GError *error)
{
    if (error)
        fail(member, error);
    g_clear_error(&error);
    count_down(member->gathering);
}

static void take_step(Member *member, Job *step, JobThen *then)
{
    g_autoptr(Job) job = member->step = step;
    job_then(job, then, member);
}

static GError *step_error(Member *member, const Job *step)
{
    member->step = NULL;
    if (job_progress(step)->cancelled)
        return g_error_new_literal(DYMEM_ERROR, ERROR_CANCELLED, "interrupted");
    return job_error(step) ? g_error_copy(job_error(step)) : NULL;
}

static void train(Member *member);

/* What is on the shelf may be damaged, or have lost its vectors; that can be made again. */
static void loaded(Job *step, void *data)
{
    Member *member = data;
    GError *error = step_error(member, step);
    if (!error || error_is_cancellation(error) || member->trained || !member->settings) {
        finish(member, error);
        return;
    }
    g_error_free(error);
    train(member);
}

static bool open_shelf(Member *member)
{
    member->run = guest_open(member->gathering->workbench, member->settings->name, member->key);
    if (!member->run)
        return false;
    take_step(member, guest_load(member->run), loaded);
    return true;
}

static void trained(Job *step, void *data)
{
    Member *member = data;
    GError *error = step_error(member, step);
    if (!error && open_shelf(member))
        return;
    finish(member, error
                       ?: g_error_new(DYMEM_ERROR, ERROR_FAILED, "cannot keep %s in the workspace",
                                      member->settings->name));
}

static void train(Member *member)
{
    Workbench *workbench = member->gathering->workbench;
    GError *error = NULL;
    member->trained = true;
    workbench_note(workbench, "training %s for the talk", member->settings->name);
    guest_discard(workbench, member->key);
    Run *run = guest_train(workbench, member->settings, member->key, &error);
    if (run)
        take_step(member, run_job(run), trained);
    else
        finish(member, error);
}

static void resolve(Member *member, const char *folder)
{
    Workbench *workbench = member->gathering->workbench;
    g_autoptr(GError) error = NULL;
    const char *name = text_at(member->model, "name"), *source = text_at(member->model, "from");
    if (*source)
        member->run = guest_borrow(workbench, name, source, folder, &error);
    else if ((member->settings = guest_settings(
                  workbench, name, json_object_get(member->model, "settings"), folder, &error)))
        member->key = guest_key(member->settings);
    if (error)
        fail(member, error);
}

Job *cast_gather(Workbench *workbench, json_t *models, const char *folder, GPtrArray *runs,
                 Job *whole)
{
    int count = json_array_size(models);
    Gathering *gathering = g_malloc0(sizeof *gathering + count * sizeof(Member));
    Job *job = job_pending();
    *gathering = (Gathering){workbench, job, whole, g_ptr_array_ref(runs), NULL, count, 1};
    job_on_cancel(job, cancel, gathering);
    /* All are checked before any trains, so that a slip in the last is not found minutes later. */
    for (int i = 0; i < count; i++) {
        gathering->members[i] =
            (Member){gathering, .model = json_incref(json_array_get(models, i))};
        resolve(&gathering->members[i], folder);
    }
    for (Member *member = gathering->members;
         member < gathering->members + count && !gathering->error; member++) {
        gathering->unfinished++;
        if (member->run)
            take_step(member, guest_load(member->run), loaded);
        else if (!open_shelf(member))
            train(member);
    }
    count_down(gathering);
    return job;
}

Run *cast_replay(Workbench *workbench, const Run *model, double seconds, GError **error)
{
    g_autoptr(Settings) settings = settings_copy(model->settings);
    double examples = number_at(json_object_get(model->summary, "examples"), "train");
    settings->epochs = MAX(number_at(model->summary, "epochs"), 1); /* it may have stopped early */
    settings->speed = MIN(settings->epochs * examples / seconds, 1e9);
    settings->checkpoint = 1e9; /* nobody will resume it */
    return guest_train(workbench, settings, NULL, error);
}

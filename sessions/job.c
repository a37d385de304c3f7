#include "sessions/job.h"

#include <pthread.h>

typedef struct {
    JobThen *then;
    void *data;
} Waiter;

struct Job {
    int references;
    bool done;
    GQueue waiters;
    Loop *loop;
    pthread_t thread;
    JobWork *work;
    void *data;
    LoopCall *end, *cancel;
    void *cancel_data;
    Progress progress;
    json_t *value; /* these two belong to the job's thread until it is joined */
    GError *error;
};

void job_settle(Job *job, json_t *value, GError *error)
{
    job->value = value;
    job->error = error;
    job->done = true;
    for (Waiter *waiter; (waiter = g_queue_pop_head(&job->waiters)); g_free(waiter))
        waiter->then(job, waiter->data);
    job_unref(job);
}

static void conclude(Job *job)
{
    if (job->end)
        job->end(job->data);
    job_settle(job, job->value, job->error);
}

static void finish(void *job)
{
    pthread_join(((Job *)job)->thread, NULL);
    conclude(job);
}

static void *perform(void *data)
{
    Job *job = data;
    job->value = job->work(job->data, &job->progress, &job->error);
    g_assert(!job->value != !job->error);
    loop_post(job->loop, finish, job);
    return NULL;
}

Job *job_start(Loop *loop, JobWork *work, void *data, LoopCall *end)
{
    Job *job = job_pending();
    job->loop = loop;
    job->work = work;
    job->data = data;
    job->end = end;
    int failure = pthread_create(&job->thread, NULL, perform, job);
    if (failure) {
        (void)FAIL(&job->error, "cannot start a thread: %s", g_strerror(failure));
        conclude(job);
    }
    return job;
}

Job *job_ready(json_t *value, GError *error)
{
    return g_memdup2(&(Job){.references = 1, .done = true, .value = value, .error = error},
                     sizeof(Job));
}

/* One of its references is for job_settle(). */
Job *job_pending(void)
{
    return g_memdup2(&(Job){.references = 2, .progress.fraction = -1}, sizeof(Job));
}

void job_then(Job *job, JobThen *then, void *data)
{
    if (job->done)
        then(job, data);
    else
        g_queue_push_tail(&job->waiters, g_memdup2(&(Waiter){then, data}, sizeof(Waiter)));
}

void job_cancel(Job *job)
{
    job->progress.cancelled = true;
    if (job->cancel && !job->done)
        job->cancel(job->cancel_data);
}

void job_on_cancel(Job *job, LoopCall *call, void *data)
{
    job->cancel = call;
    job->cancel_data = data;
}

void job_report(Job *job, const char *stage, double fraction)
{
    progress_report(&job->progress, stage, fraction, NULL);
}

bool job_done(const Job *job)
{
    return job->done;
}

const Progress *job_progress(const Job *job)
{
    return &job->progress;
}

json_t *job_value(const Job *job)
{
    return job->value;
}

const GError *job_error(const Job *job)
{
    return job->error;
}

Job *job_ref(Job *job)
{
    job->references++;
    return job;
}

void job_unref(Job *job)
{
    if (--job->references > 0)
        return;
    json_decref(job->value);
    g_clear_error(&job->error);
    g_free(job);
}

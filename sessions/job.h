/* A command's value, now or later. Slow work runs on a thread of its own and can be watched,
 * cancelled or awaited. A job is counted, and every function here belongs to the main thread. */
#pragma once

#include "datasets/progress.h"
#include "sessions/loop.h"

#include <jansson.h>

typedef struct Job Job;

/* Runs on the job's thread. It returns a new value, or NULL with `error` set. */
typedef json_t *JobWork(void *data, Progress *progress, GError **error);

/* Runs on the main thread, once the job is done. */
typedef void JobThen(Job *job, void *data);

/* `end`, unless it is NULL, gets `data` on the main thread when the work is over. */
Job *job_start(Loop *loop, JobWork *work, void *data, LoopCall *end);

/* A job that is done already. It takes `value`, or `error` when that is NULL. */
Job *job_ready(json_t *value, GError *error);

/* A job with no thread, which is done when job_settle() gives it the same. */
Job *job_pending(void);
void job_settle(Job *job, json_t *value, GError *error);

/* Calls `then` when the job is done, after those added before it; at once if it is done now. The
 * job lives until then, whoever else lets go of it. */
void job_then(Job *job, JobThen *then, void *data);

void job_cancel(Job *job);

/* Has job_cancel() make this call too, for as long as the job is not done. */
void job_on_cancel(Job *job, LoopCall *call, void *data);

/* Says how far a pending job is. `stage` is a string literal. */
void job_report(Job *job, const char *stage, double fraction);

bool job_done(const Job *job);
const Progress *job_progress(const Job *job);

/* Once done, exactly one of these is not NULL. The job keeps both. */
json_t *job_value(const Job *job);
const GError *job_error(const Job *job);

Job *job_ref(Job *job);
void job_unref(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_unref)

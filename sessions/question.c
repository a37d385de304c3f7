/* Jobs that put a question to a run's predictor. */
#include "engine/cpu/cpu.h"
#include "engine/model_file.h"
#include "sessions/exported.h"
#include "sessions/state.h"

typedef struct {
    Question question;
    Run *run;
    const Workspace *workspace;
    char *model_path;
    int weights_version;
    Predictor *predictor; /* NULL until it is read */
} Asking;

static json_t *work(void *data, Progress *progress, GError **error)
{
    Asking *asking = data;
    if (!asking->predictor)
        asking->predictor =
            model_file_read(asking->model_path, asking->workspace->vectors, cpu_backend(), error);
    return asking->predictor
               ? asking->question.answer(asking->predictor, asking->question.data, progress, error)
               : NULL;
}

static void answered(Job *job G_GNUC_UNUSED, void *data)
{
    Asking *asking = data;
    RunLink *link = asking->run->link;
    if (!link->predictor && link->weights_version == asking->weights_version)
        link->predictor = g_steal_pointer(&asking->predictor);
    workbench_spare_memory(link->workbench, asking->run);
    g_clear_pointer(&asking->predictor, predictor_unref);
    asking->question.free_data(asking->question.data);
    g_free(asking->model_path);
    g_free(asking);
}

bool question_check(const Run *run, GError **error)
{
    g_autofree char *path = exported_model_path(run);
    if (run->link->predictor || g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (run_is_elsewhere(run) && run->state == RUN_TRAINING)
        return FAIL(error,
                    "%s trains in another process, and has no checkpoint yet; pause writes one",
                    run->name);
    return FAIL(error, "%s has no model%s; it is %s", run->name, run_is_live(run) ? " yet" : "",
                run_state_names[run->state]);
}

Job *question_ask(Workbench *workbench, Run *run, Question question)
{
    GError *error = NULL;
    if (!question_check(run, &error)) {
        question.free_data(question.data);
        return job_ready(NULL, error);
    }
    Predictor *predictor = run->link->predictor;
    Run *before = workbench->asked;
    workbench->asked = run;
    workbench_spare_memory(workbench, before);

    Asking *asking = g_new(Asking, 1);
    *asking = (Asking){question,
                       run,
                       workbench->workspace,
                       exported_model_path(run),
                       run->link->weights_version,
                       predictor ? predictor_ref(predictor) : NULL};
    Job *job = workbench_start_job(workbench, work, asking);
    job_then(job, answered, asking);
    return job;
}

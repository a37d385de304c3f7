/* Jobs that put a question to a run's predictor. */
#include "engine/model_file.h"
#include "sessions/exported.h"
#include "sessions/state.h"

bool loan_take(Loan *loan, Run *run, GError **error)
{
    if (!question_check(run, error))
        return false;
    Workbench *workbench = run->link->workbench;
    Predictor *predictor = run->link->predictor;
    *loan = (Loan){run, workbench->workspace, exported_model_path(run), run->link->weights_version,
                   predictor ? predictor_ref(predictor) : NULL};
    Run *before = workbench->asked;
    workbench->asked = run;
    workbench_spare_memory(workbench, before);
    return true;
}

const Predictor *loan_open(Loan *loan, GError **error)
{
    if (!loan->predictor)
        loan->predictor = model_file_read(loan->model_path, loan->workspace->vectors, error);
    return loan->predictor;
}

void loan_return(Loan *loan)
{
    if (!loan->run)
        return;
    RunLink *link = loan->run->link;
    if (!link->predictor && link->weights_version == loan->weights_version)
        link->predictor = g_steal_pointer(&loan->predictor);
    workbench_spare_memory(link->workbench, loan->run);
    g_clear_pointer(&loan->predictor, predictor_unref);
    g_free(loan->model_path);
}

typedef struct {
    Question question;
    Loan loan;
} Asking;

static json_t *work(void *data, Progress *progress, GError **error)
{
    Asking *asking = data;
    const Predictor *predictor = loan_open(&asking->loan, error);
    return predictor ? asking->question.answer(predictor, asking->question.data, progress, error)
                     : NULL;
}

static void answered(void *data)
{
    g_autofree Asking *asking = data;
    loan_return(&asking->loan);
    if (asking->question.free_data)
        asking->question.free_data(asking->question.data);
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
    Asking *asking = g_memdup2(&(Asking){.question = question}, sizeof(Asking));
    if (loan_take(&asking->loan, run, &error))
        return workbench_start_job(workbench, work, asking, answered);
    answered(asking);
    return job_ready(NULL, error);
}

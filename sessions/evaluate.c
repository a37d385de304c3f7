/* Scoring a run on a labelled file. */
#include "engine/device.h"
#include "sessions/figures/report.h"
#include "sessions/outcome.h"
#include "sessions/state.h"

typedef struct {
    char *run;
    Settings *options;    /* whose `train` is the file */
    Workbench *workbench; /* for the main thread only */
    Cores *cores;
    int strangers; /* examples whose category the model lacks */
    int left_out;  /* members that learned from the file */
} Evaluation;

static void evaluation_free(void *data)
{
    Evaluation *evaluation = data;
    if (evaluation->strangers)
        workbench_note(
            evaluation->workbench,
            "%s lacks the category of %s of these examples, which it scores by their texts alone",
            evaluation->run, digits_count(evaluation->strangers).text);
    if (evaluation->left_out)
        workbench_note(evaluation->workbench,
                       "these scores leave out the members of %s that learned from this file",
                       evaluation->run);
    g_free(evaluation->run);
    settings_free(evaluation->options);
    g_free(evaluation);
}

static json_t *evaluate(const Predictor *predictor, void *data, Progress *progress, GError **error)
{
    Evaluation *evaluation = data;
    ReadOptions options = material_reading(evaluation->options, predictor->model, progress);
    g_autoptr(Dataset) file = dataset_read(evaluation->options->train, &options, progress, error);
    if (!file || !progress_report(progress, "scoring", -1, error))
        return NULL;
    json_auto_t *skipped = json_deep_copy(file->skipped);
    g_auto(Part) part = part_encode(predictor->model, file, file->examples, skipped);
    if (part.examples->len == 0) {
        g_autofree char *labels = g_strjoinv(", ", predictor->model->labels);
        (void)FAIL(error, "%s has none of %s's labels: %s", evaluation->options->train,
                   evaluation->run, labels);
        return NULL;
    }
    for (guint i = 0; predictor->model->detector && i < part.examples->len; i++)
        evaluation->strangers +=
            !model_category(predictor->model, g_array_index(part.examples, Example, i).aspect);
    g_autoptr(Predictor) fair = outcome_fair_to(predictor, evaluation->options->train);
    evaluation->left_out = predictor->count - fair->count;
    g_autoptr(Predictor) placed = device_predictor(evaluation->options->device, fair, error);
    if (!placed)
        return NULL;
    cores_join(evaluation->cores);
    json_t *scores = outcome_score(
        placed, &part, cores_grant(evaluation->cores, evaluation->options->threads), error);
    cores_leave(evaluation->cores);
    json_object_update_new(scores,
                           json_pack("{ss sO}", "run", evaluation->run, "skipped", skipped));
    return scores;
}

Job *workbench_evaluate(Workbench *workbench, Run *run, const char *path, json_t *options)
{
    GError *error = NULL;
    g_autoptr(Settings) settings = settings_new(options, &error);
    if (!settings || !material_locate_one(settings, path, PART_TEST, workbench->workspace, &error))
        return job_ready(NULL, error);
    Evaluation evaluation = {g_strdup(run->name), g_steal_pointer(&settings), workbench,
                             .cores = &workbench->cores};
    return question_ask(
        workbench, run,
        (Question){evaluate, g_memdup2(&evaluation, sizeof evaluation), evaluation_free});
}

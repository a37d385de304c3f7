/* Scoring a run on a labelled file. */
#include "engine/device.h"
#include "sessions/digits.h"
#include "sessions/outcome.h"
#include "sessions/state.h"

typedef struct {
    char *run;
    Settings *options; /* whose `train` is the file */
    Workbench *workbench;
} Evaluation;

static void evaluation_free(void *data)
{
    Evaluation *evaluation = data;
    g_free(evaluation->run);
    settings_free(evaluation->options);
    g_free(evaluation);
}

static void note_strangers(const Evaluation *evaluation, const Model *model, const GArray *examples)
{
    int count = 0;
    for (guint i = 0; model->detector && i < examples->len; i++)
        count += !model_category(model, g_array_index(examples, Example, i).aspect);
    if (count)
        workbench_post_note(
            evaluation->workbench,
            "%s lacks the category of %s of these examples, which it scores by their texts alone",
            evaluation->run, digits_count(count).text);
}

static json_t *evaluate(const Predictor *predictor, void *data, Progress *progress, GError **error)
{
    Evaluation *evaluation = data;
    g_autoptr(Dataset) file =
        material_read_for(evaluation->options, predictor->model, progress, error);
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
    note_strangers(evaluation, predictor->model, part.examples);
    g_autoptr(Predictor) fair = outcome_fair_to(predictor, evaluation->options->train);
    if (fair->count < predictor->count)
        workbench_post_note(evaluation->workbench,
                            "these scores leave out the members of %s that learned from this file",
                            evaluation->run);
    g_autoptr(Predictor) placed = device_predictor(evaluation->options->device, fair, error);
    if (!placed)
        return NULL;
    Cores *cores = &evaluation->workbench->cores;
    cores_join(cores);
    json_t *scores =
        outcome_score(placed, &part, cores_grant(cores, evaluation->options->threads), error);
    cores_leave(cores);
    json_object_update_new(scores,
                           json_pack("{ss sO}", "run", evaluation->run, "skipped", skipped));
    return scores;
}

Job *workbench_evaluate(Workbench *workbench, Run *run, const char *path, json_t *options)
{
    GError *error = NULL;
    Settings *settings = material_locate_test(options, path, workbench->workspace, &error);
    if (!settings)
        return job_ready(NULL, error);
    Evaluation evaluation = {g_strdup(run->name), settings, workbench};
    return question_ask(
        workbench, run,
        (Question){evaluate, g_memdup2(&evaluation, sizeof evaluation), evaluation_free});
}

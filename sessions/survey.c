/* Saying what is in a file, and what it shares with its dev and test files. */
#include "datasets/survey.h"
#include "sessions/material.h"
#include "sessions/state.h"

typedef struct {
    Settings *settings;
    const Workspace *workspace;
    bool rows;
    Dataset *files[PART_COUNT];
} Survey;

static json_t *all_rows(const Dataset *file)
{
    json_t *rows = json_array();
    for (guint i = 0; i < file->examples->len; i++)
        json_array_append_new(rows, survey_row(&g_array_index(file->examples, Example, i)));
    return rows;
}

/* Adds "splits": {part: examples} and "shared": {"train and test": texts}, if there are several. */
static void compare_splits(Dataset *const files[PART_COUNT], json_t *facts)
{
    json_auto_t *sizes = json_object();
    json_auto_t *shared = json_object();
    for (PartName part = 0; part < PART_COUNT; part++) {
        if (files[part])
            json_object_set_new(sizes, part_names[part], json_integer(files[part]->examples->len));
        for (PartName later = part + 1; files[part] && later < PART_COUNT; later++) {
            g_autofree char *pair = g_strconcat(part_names[part], "/", part_names[later], NULL);
            if (files[later])
                json_object_set_new(
                    shared, pair,
                    json_integer(survey_shared(files[part]->examples, files[later]->examples)));
        }
    }
    if (json_object_size(shared) > 0)
        json_object_update_new(facts, json_pack("{sO sO}", "splits", sizes, "shared", shared));
}

static json_t *describe(Survey *survey, Progress *progress, GError **error)
{
    const Settings *settings = survey->settings;
    g_autoptr(Vectors) vectors = NULL;
    if (settings->vectors &&
        !(vectors = vectors_import(settings->vectors, survey->workspace->vectors, progress, error)))
        return NULL;
    g_autofree char *name = g_filename_display_basename(settings->train);
    json_t *facts = json_pack("{ss}", "file", name);
    json_object_update_new(facts, survey_dataset(survey->files[PART_TRAIN], vectors));
    compare_splits(survey->files, facts);
    return facts;
}

static json_t *work(void *data, Progress *progress, GError **error)
{
    Survey *survey = data;
    json_t *value = NULL;
    if (material_read(survey->settings, survey->files, progress, error))
        value =
            survey->rows ? all_rows(survey->files[PART_TRAIN]) : describe(survey, progress, error);
    for (PartName part = 0; part < PART_COUNT; part++)
        g_clear_pointer(&survey->files[part], dataset_free);
    return value;
}

static void survey_free(Job *job G_GNUC_UNUSED, void *survey)
{
    settings_free(((Survey *)survey)->settings);
    g_free(survey);
}

Job *workbench_survey(Workbench *workbench, const char *path, json_t *options, bool rows)
{
    GError *error = NULL;
    g_autoptr(Settings) settings = settings_new(options, &error);
    if (!settings || !material_locate(settings, workbench->workspace, &error) ||
        !material_locate_one(settings, path, PART_TRAIN, workbench->workspace, &error))
        return job_ready(NULL, error);
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){
        .settings = g_steal_pointer(&settings), .workspace = workbench->workspace, .rows = rows};
    Job *job = workbench_start_job(workbench, work, survey);
    job_then(job, survey_free, survey);
    return job;
}

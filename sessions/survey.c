/* Saying what is in a file, and what it shares with its dev and test files. */
#include "datasets/survey.h"
#include "datasets/writer.h"
#include "sessions/material.h"
#include "sessions/sink.h"
#include "sessions/state.h"
#include "sessions/tally.h"

typedef struct {
    Settings *settings;
    Workbench *workbench;
    bool rows;
    int stream;
    Dataset *files[PART_COUNT];
} Survey;

static json_t *all_rows(const Dataset *file)
{
    json_t *rows = json_array();
    for (guint i = 0; i < file->examples->len; i++)
        json_array_append_new(rows, survey_row(&g_array_index(file->examples, Example, i)));
    return rows;
}

/* Rows as JSON values take many times the file's own room, so a stream gets each as it is made. */
static json_t *write_rows(const Survey *survey, const Dataset *file, Progress *progress,
                          GError **error)
{
    enum { BLOCK_BYTES = 64 << 10 };
    g_autoptr(Sink) sink =
        sink_open(NULL, survey->stream, survey->settings->train, progress, error);
    g_autoptr(GString) block = g_string_new(NULL);
    Writer writer = {.format = WRITER_JSONL, .out = block};
    for (guint i = 0, count = file->examples->len; sink && i < count; i++) {
        const Example *example = &g_array_index(file->examples, Example, i);
        writer_text(&writer, "text", example->text);
        writer_text(&writer, "aspect", example->aspect);
        writer_offsets(&writer, example);
        writer_text(&writer, "label", example->label);
        writer_end_row(&writer);
        if (block->len < BLOCK_BYTES && i + 1 < count)
            continue;
        if (!progress_report(progress, NULL, -1, error) || !sink_write(sink, block, error))
            return NULL;
        g_string_truncate(block, 0);
    }
    return sink ? json_null() : NULL;
}

static json_t *give_rows(Survey *survey, Progress *progress, GError **error)
{
    const Dataset *file = survey->files[PART_TRAIN];
    g_autofree char *skipped = tally_text(file->skipped);
    if (*skipped)
        workbench_post_note(survey->workbench, "skipped %s", skipped);
    return survey->stream < 0 ? all_rows(file) : write_rows(survey, file, progress, error);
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
        !(vectors = vectors_import(settings->vectors, survey->workbench->workspace->vectors,
                                   progress, error)))
        return NULL;
    g_autofree char *name = g_filename_display_basename(settings->train);
    json_t *facts =
        json_pack("{ss sO}", "file", name, "columns", survey->files[PART_TRAIN]->columns);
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
            survey->rows ? give_rows(survey, progress, error) : describe(survey, progress, error);
    for (PartName part = 0; part < PART_COUNT; part++)
        g_clear_pointer(&survey->files[part], dataset_free);
    return value;
}

static void survey_free(void *data)
{
    Survey *survey = data;
    settings_free(survey->settings);
    g_free(survey);
}

Job *workbench_survey(Workbench *workbench, const char *path, json_t *options, bool rows,
                      int stream)
{
    GError *error = NULL;
    g_autoptr(Settings) settings = settings_new(options, &error);
    if (!settings || !material_locate(settings, workbench->workspace, &error) ||
        !material_locate_one(settings, path, PART_TRAIN, workbench->workspace, &error))
        return job_ready(NULL, error);
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){.settings = g_steal_pointer(&settings),
                       .workbench = workbench,
                       .rows = rows,
                       .stream = stream};
    return workbench_start_job(workbench, work, survey, survey_free);
}

/* A run that has ended keeps its dev examples with its answers. A live or exported one has only the
 * paths and hashes of its files, from which the same examples are drawn again. */
#include "sessions/errors/origin.h"

#include "engine/model_file.h"
#include "sessions/compare/answers.h"
#include "sessions/exported.h"
#include "sessions/fields.h"
#include "sessions/outcome.h"
#include "sessions/state.h"

struct Origin {
    Settings *settings; /* the run's; or for a file, those whose `train` it is */
    json_t *summary;    /* the run's, or NULL for a file */
    char *answers;      /* the path of its saved ones, or NULL */
};

Origin *origin_new(const Run *run, const char *file, json_t *reading, GError **error)
{
    const Workspace *workspace = run->link->workbench->workspace;
    Settings *settings =
        file ? material_locate_test(reading, file, workspace, error) : settings_copy(run->settings);
    if (!settings)
        return NULL;
    Origin *origin = g_new0(Origin, 1);
    origin->settings = settings;
    if (file)
        return origin;
    json_t *dev = json_object_get(run->summary, "dev");
    origin->summary = json_pack("{ss so? so? so?}", "run", run->name, "checksums",
                                json_deep_copy(json_object_get(run->summary, "checksums")),
                                "examples", json_deep_copy(json_object_get(dev, "examples")),
                                "scored", json_deep_copy(json_object_get(dev, "scored")));
    origin->answers = exported_answers_path(run);
    return origin;
}

void origin_free(Origin *origin)
{
    settings_free(origin->settings);
    json_decref(origin->summary);
    g_free(origin->answers);
    g_free(origin);
}

static const char *keep(Dataset *dataset, json_t *row, const char *key)
{
    const char *text = json_string_value(json_object_get(row, key));
    return text ? g_string_chunk_insert_const(dataset->store, text) : NULL;
}

/* The reverse of survey_row(). */
static bool add_example(Dataset *dataset, json_t *row)
{
    Example example = {keep(dataset, row, "text"), keep(dataset, row, "aspect"),
                       .label = keep(dataset, row, "label")};
    double from = number_at(row, "from"), to = number_at(row, "to");
    if (!example.text || from < 0 || from > to || to > (double)g_utf8_strlen(example.text, -1) ||
        !example.aspect != (dataset->task == TASK_MESSAGE))
        return false;
    example.begin = g_utf8_offset_to_pointer(example.text, (long)from) - example.text;
    example.end = g_utf8_offset_to_pointer(example.text, (long)to) - example.text;
    g_array_append_val(dataset->examples, example);
    return true;
}

static Dataset *read_answered(const Origin *origin, Task task, GError **error)
{
    json_auto_t *rows = answers_read(origin->answers, text_at(origin->summary, "run"), error);
    if (!rows)
        return NULL;
    json_t *scored = json_object_get(origin->summary, "scored");
    g_autoptr(Dataset) dataset = dataset_new();
    dataset->task = task;
    dataset->scored = json_array_size(scored) ? names_from_json(scored) : NULL;
    bool whole = (double)json_array_size(rows) == number_at(origin->summary, "examples");
    for (size_t i = 0; whole && i < json_array_size(rows); i++)
        whole = add_example(dataset, json_array_get(rows, i));
    if (!whole)
        return (void)FAIL(error, "%s is damaged; give on=FILE", origin->answers), NULL;
    return g_steal_pointer(&dataset);
}

static Dataset *draw_again(const Origin *origin, Task task, Progress *progress, GError **error)
{
    const char *name = text_at(origin->summary, "run");
    PartName part = origin->settings->dev ? PART_DEV : PART_TRAIN;
    const char *path = origin->settings->dev ?: origin->settings->train ?: "";
    const char *checksum = text_at(json_object_get(origin->summary, "checksums"), part_names[part]);
    if (!*checksum)
        return (void)FAIL(error, "%s has no record of its dev examples; give on=FILE", name), NULL;
    if (g_str_equal(path, "-") || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        (void)FAIL(error, "%s took its dev examples from %s, which is no file here; give on=FILE",
                   name, path);
        return NULL;
    }
    ReadOptions options = settings_reading(origin->settings);
    options.task = task;
    g_autoptr(Dataset) dataset = dataset_read(path, &options, progress, error);
    if (!dataset)
        return NULL;
    if (!g_str_equal(dataset->checksum, checksum))
        return (void)FAIL(error, "%s has changed since %s read it; give on=FILE", path, name), NULL;
    if (part == PART_TRAIN) {
        g_autoptr(GArray) train = g_array_new(false, false, sizeof(Example));
        GArray *dev = g_array_new(false, false, sizeof(Example));
        material_hold_out(dataset, origin->settings, train, dev);
        g_array_unref(dataset->examples);
        dataset->examples = dev;
    }
    return g_steal_pointer(&dataset);
}

static Dataset *read_dataset(const Origin *origin, const Model *model, Progress *progress,
                             GError **error)
{
    if (!origin->summary)
        return material_read_for(origin->settings, model, progress, error);
    return origin->answers && g_file_test(origin->answers, G_FILE_TEST_EXISTS)
               ? read_answered(origin, model->settings->task, error)
               : draw_again(origin, model->settings->task, progress, error);
}

Cases *origin_read(const Origin *origin, const Model *model, Progress *progress, GError **error)
{
    Dataset *dataset = read_dataset(origin, model, progress, error);
    bool dev = origin->summary || outcome_has_seen(model, origin->settings->train);
    return dataset ? cases_new(dataset, dev, model, error) : NULL;
}

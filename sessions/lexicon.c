/* Learning a lexicon, and writing it to a file. */
#include "datasets/lexicon/learn.h"
#include "datasets/lexicon/tagged.h"
#include "sessions/sink.h"
#include "sessions/state.h"

typedef struct {
    GStrv corpora, seeds;
    char *positive, *negative, *output;
    Settings *settings;
} Study;

static void study_free(Study *study)
{
    g_strfreev(study->corpora);
    g_strfreev(study->seeds);
    g_free(study->positive);
    g_free(study->negative);
    g_free(study->output);
    g_clear_pointer(&study->settings, settings_free);
    g_free(study);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

static json_t *work(void *data, Progress *progress, GError **error)
{
    const Study *study = data;
    if (!sink_spares_all(study->output, study->corpora, error) ||
        !sink_spares_all(study->output, study->seeds, error))
        return NULL;
    /* The output is opened first, so that a wrong path is told at once. */
    g_autoptr(Sink) sink = sink_open(study->output, -1, study->corpora[0], progress, error);
    Lesson lesson = {study->corpora, study->seeds, study->positive, study->negative,
                     settings_reading(study->settings)};
    lesson.reading.progress = progress;
    g_autoptr(GString) text = g_string_new(NULL);
    json_auto_t *facts = sink ? learn_lexicon(&lesson, text, error) : NULL;
    if (!facts || !progress_report(progress, "writing", -1, error) ||
        !sink_write(sink, text, error) || !sink_finish(sink, error))
        return NULL;
    g_autofree char *shown = g_filename_display_name(study->output);
    json_t *value = json_pack("{ss}", "output", shown);
    json_object_update(value, facts);
    return value;
}

static bool plan(Study *study, const Places *places, const Learning *learning, GError **error)
{
    static const char *const text_parts[] = {"train", "positive", "negative", NULL};
    static const char *const seed_parts[] = {"seeds", NULL};
    if (!learning->output || !*learning->output)
        return FAIL_USAGE(error, "name the lexicon's file with output=");
    if (!(study->settings = settings_new(learning->options, error)) ||
        !(study->corpora = tagged_locate(places, learning->texts, text_parts, error)) ||
        !(study->seeds = tagged_locate(places, learning->seeds, seed_parts, error)))
        return false;
    if (study->settings->labels)
        return FAIL_USAGE(error, "choose the labels with positive= and negative=, not labels=");
    study->positive = g_strdup(learning->positive);
    study->negative = g_strdup(learning->negative);
    study->output = g_strdup(learning->output);
    return *study->corpora || FAIL_USAGE(error, "name the texts to learn from");
}

Job *workbench_lexicon(Workbench *workbench, Learning learning)
{
    GError *error = NULL;
    g_autoptr(Study) study = g_new0(Study, 1);
    if (!plan(study, workbench_places(workbench), &learning, &error))
        return job_ready(NULL, error);
    return workbench_start_job(workbench, work, g_steal_pointer(&study), (LoopCall *)study_free);
}

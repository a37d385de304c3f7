#include "sessions/export.h"

#include "sessions/export/kinds.h"
#include "sessions/exported.h"
#include "sessions/material.h"
#include "sessions/sink.h"
#include "sessions/state.h"

#include <stdlib.h>

#define EVENTS_FILE "events.out." EVENTS_FORMAT ".dymem"

typedef struct {
    const ExportKind *kind;
    char *format;
    Lens lens;
    GPtrArray *runs;  /* copies */
    GPtrArray *paths; /* one for all the runs, or one for each */
    Theme theme;
    Heat *heat; /* or NULL */
} Work;

static void work_free(void *data)
{
    Work *work = data;
    g_free(work->format);
    g_clear_pointer(&work->heat, heat_free);
    g_ptr_array_unref(work->runs);
    g_ptr_array_unref(work->paths);
    g_free(work);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Work, work_free)

/* ---- On the job's thread ---- */

static bool write_file(const char *path, GBytes *bytes, Progress *progress, GError **error)
{
    GString content = {(char *)g_bytes_get_data(bytes, NULL), .len = g_bytes_get_size(bytes)};
    g_autoptr(Sink) sink = sink_open(path, -1, "", progress, error);
    return sink && sink_write(sink, &content, error) && sink_finish(sink, error);
}

static json_t *write_all(const Predictor *predictor, void *data, Progress *progress, GError **error)
{
    const Work *work = data;
    Run *const *runs = (Run *const *)work->runs->pdata;
    json_auto_t *files = json_array(), *names = json_array();
    json_int_t size = 0;
    for (guint i = 0; i < work->runs->len; i++)
        json_array_append_new(names, json_string(runs[i]->name));
    for (guint i = 0; i < work->paths->len; i++) {
        Subject subject = {runs + i,     work->runs->len / work->paths->len,
                           work->lens,   predictor,
                           work->format, work->heat,
                           work->theme};
        g_autoptr(GBytes) bytes = work->kind->write(&subject);
        if (!progress_report(progress, "writing", (double)i / work->paths->len, error) ||
            !write_file(work->paths->pdata[i], bytes, progress, error))
            return NULL;
        json_array_append_new(files, json_string(work->paths->pdata[i]));
        size += g_bytes_get_size(bytes);
    }
    return json_pack("{ss sO sO sI}", "what", work->kind->what, "runs", names, "files", files,
                     "bytes", size);
}

static json_t *write_without_model(void *work, Progress *progress, GError **error)
{
    return write_all(NULL, work, progress, error);
}

/* ---- What must not be written over ---- */

static bool spares_inputs(const char *path, const Run *run, GError **error)
{
    g_auto(GStrv) inputs = material_inputs(run->settings);
    return sink_spares(path, -1, exported_file(run) ?: "", error) &&
           sink_spares_all(path, inputs, error);
}

/* Where a path leads, as far as it exists. */
static char *real_start(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return realpath(path, NULL) ?: g_str_equal(folder, path) ? g_strdup(path) : real_start(folder);
}

static bool spares_workspace(const char *path, const Workspace *workspace, GError **error)
{
    g_autofree char *runs = realpath(workspace->runs, NULL), *target = real_start(path);
    if (!runs)
        return true;
    size_t length = strlen(runs);
    return !g_str_has_prefix(target, runs) || (target[length] && target[length] != '/') ||
           FAIL_USAGE(error, "%s is among the workspace's runs; name a file elsewhere", path);
}

/* ---- Starting ---- */

static bool is_folder(const char *path)
{
    return g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR);
}

static char *format_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (is_folder(path) || strstr(name, EVENTS_FORMAT))
        return g_strdup(EVENTS_FORMAT);
    const char *dot = strrchr(name, '.');
    return g_ascii_strdown(dot ? dot + 1 : "", -1);
}

static bool add_copy(Workbench *workbench, Work *work, Run *run, GError **error)
{
    Needs needs = work->kind->needs;
    if (needs != NEEDS_SUMMARY && needs != NEEDS_EXPLANATIONS)
        workbench_load(workbench, run);
    if (needs == NEEDS_CURVES && !run->curves[CURVE_DEV_F1]->len)
        return FAIL(error, "%s has no curves", run->name);
    if (needs == NEEDS_SCORES && !json_is_object(json_object_get(run->summary, "dev")))
        return FAIL(error, "%s has no scores", run->name);
    Run *copy = run_new(workbench, run->name);
    copy->state = run->state;
    copy->settings = settings_copy(run->settings);
    copy->summary = json_deep_copy(run->summary);
    for (Curve curve = 0; needs == NEEDS_CURVES && curve < CURVE_COUNT; curve++)
        g_array_append_vals(copy->curves[curve], run->curves[curve]->data, run->curves[curve]->len);
    g_ptr_array_add(work->runs, copy);
    return true;
}

static bool prepare(Workbench *workbench, Work *work, const Export *export, GError **error)
{
    bool folder = is_folder(export->path);
    bool single = work->kind->needs == NEEDS_MODEL || work->kind->needs == NEEDS_SCORES ||
                  (!folder && g_str_equal(work->format, EVENTS_FORMAT));
    if (single && export->runs->len > 1)
        return FAIL_USAGE(error, "%s can hold the %s of only one run", export->path,
                          work->kind->what);
    for (guint i = 0; i < export->runs->len; i++) {
        Run *run = export->runs->pdata[i];
        if (folder || !i)
            g_ptr_array_add(work->paths,
                            folder ? g_build_filename(export->path, run->name, EVENTS_FILE, NULL)
                                   : g_strdup(export->path));
        const char *path = work->paths->pdata[work->paths->len - 1];
        if (!add_copy(workbench, work, run, error) || !spares_inputs(path, run, error) ||
            ((folder || !i) && !spares_workspace(path, workbench->workspace, error)))
            return false;
    }
    return true;
}

/* An export that has to wait for its explanations. */
typedef struct {
    Workbench *workbench;
    Work *work;
    HeatOptions options;
    Job *whole;
} Waiting;

static void pass_on(Job *job, void *data)
{
    g_autoptr(Job) whole = data;
    job_settle(whole, json_incref(job_value(job)),
               job_error(job) ? g_error_copy(job_error(job)) : NULL);
}

static void explained(Job *job, void *data)
{
    g_autofree Waiting *waiting = data;
    g_autoptr(Work) work = waiting->work;
    GError *error = job_error(job) ? g_error_copy(job_error(job)) : NULL;
    if (!error && !json_array_size(job_value(job)))
        (void)FAIL(&error, "the Attention view is empty; type a sentence there, or give text=");
    if (!error)
        work->heat = heat_new(job_value(job), waiting->options);
    g_autoptr(Job) writing = error ? job_ready(NULL, error)
                                   : workbench_start_job(waiting->workbench, write_without_model,
                                                         g_steal_pointer(&work), work_free);
    job_then(writing, pass_on, waiting->whole);
}

static Job *await_explanations(Workbench *workbench, Work *work, const Export *export)
{
    Job *whole = job_pending();
    Waiting waiting = {workbench, work, export->options, job_ref(whole)};
    job_then(export->explained, explained, g_memdup2(&waiting, sizeof waiting));
    return whole;
}

const char *export_what(const char *path, const char *what, GError **error)
{
    g_autofree char *format = format_of(path);
    const ExportKind *kind = export_kind(format, what, error);
    return kind ? kind->what : NULL;
}

Job *export_start(Workbench *workbench, Export export)
{
    GError *error = NULL;
    g_autoptr(Work) work = g_new(Work, 1);
    *work = (Work){.format = format_of(export.path),
                   .lens = export.lens,
                   .theme = export.theme,
                   .runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                   .paths = g_ptr_array_new_with_free_func(g_free)};
    work->kind = export_kind(work->format, export.what, &error);
    if (!work->kind || !prepare(workbench, work, &export, &error))
        return job_ready(NULL, error);
    if (work->kind->needs == NEEDS_MODEL)
        return question_ask(workbench, export.runs->pdata[0],
                            (Question){write_all, g_steal_pointer(&work), work_free});
    return work->kind->needs == NEEDS_EXPLANATIONS
               ? await_explanations(workbench, g_steal_pointer(&work), &export)
               : workbench_start_job(workbench, write_without_model, g_steal_pointer(&work),
                                     work_free);
}

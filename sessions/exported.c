#include "sessions/exported.h"

#include "engine/model_file.h"
#include "sessions/state.h"
#include "sessions/sweep.h"

#include <errno.h>
#include <sys/stat.h>

bool exported_is_path(const char *name)
{
    return name && (strchr(name, '/') || (g_str_has_suffix(name, MODEL_EXTENSION) &&
                                          g_file_test(name, G_FILE_TEST_EXISTS)));
}

const char *exported_file(const Run *run)
{
    return run->link->file;
}

char *exported_model_path(const Run *run)
{
    return g_strdup(run->link->file) ?: run_weights_file(run);
}

char *exported_answers_path(const Run *run)
{
    return run->link->file ? g_strdup(run->link->answers) : run_file(run, RUN_DEV);
}

/* A file that has been written again since is another model. */
static Run *find_opened(const Workbench *workbench, const char *name, const struct stat *status)
{
    for (guint i = 0; i < workbench->owned->len; i++) {
        Run *run = workbench->owned->pdata[i];
        if (run->link->file && g_str_equal(run->name, name) &&
            !memcmp(&run->link->file_time, &status->st_ctim, sizeof status->st_ctim))
            return run;
    }
    return NULL;
}

static Run *open_file(Workbench *workbench, const char *name, const struct stat *status,
                      GError **error)
{
    json_t *summary = model_file_summary(name, error);
    if (!summary)
        return NULL;
    Run *run = run_new(workbench, name);
    json_object_set_new(summary, "run", json_string(name));
    if (!run_adopt_saved(run, summary, NULL, error)) {
        g_prefix_error(error, "cannot load %s: ", name);
        run_free(run);
        return NULL;
    }
    run->link->file = g_canonicalize_filename(name, NULL);
    run->link->file_time = status->st_ctim;
    run->link->reloadable = true;
    run_set_state(run, RUN_FINISHED);
    g_ptr_array_add(workbench->owned, run);
    return run;
}

Run *exported_find(Workbench *workbench, const char *name, GError **error)
{
    struct stat status;
    if (sweep_exists(workbench, name))
        return sweep_winner(workbench, name, error);
    if (!exported_is_path(name))
        return workbench_find(workbench, name, error);
    if (stat(name, &status) != 0)
        (void)FAIL(error, "cannot read %s: %s", name, g_strerror(errno));
    else if (!S_ISREG(status.st_mode))
        (void)FAIL(error, "%s is not a model's file", name);
    else
        return find_opened(workbench, name, &status) ?: open_file(workbench, name, &status, error);
    return NULL;
}

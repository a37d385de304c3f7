#include "sessions/sweep/slurm_array.h"

#include "sessions/fields.h"
#include "sessions/sweep/log.h"
#include "sessions/sweep/slurm_request.h"
#include "sessions/sweep/slurm_tool.h"

#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "slurm"
#define RECORD "array.json"

/* All that varies comes as arguments, so no shell ever reads a name or a path. */
#define SCRIPT "#!/bin/sh\nexec \"$@\"\n"

/* Slurm looks at time limits every 30 seconds, so this comes 15 to 45 seconds before one. */
#define WARNING "--signal=B:TERM@15"

/* The states from which a task does not come back. */
#define ENDED                                                                                      \
    "^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|TIMEOUT)$"

/* ---- Its files ---- */

static char *end_path(const SlurmArray *array)
{
    return g_strdup_printf("%s/%s.json", array->folder, array->job);
}

static bool is_job(const char *text)
{
    return *text && !text[strspn(text, G_CSET_DIGITS)];
}

SlurmArray *slurm_array_load(const Workspace *workspace, const char *sweep)
{
    g_autoptr(SlurmArray) array = g_new0(SlurmArray, 1);
    array->folder = sweep_file(workspace, sweep, FOLDER);
    g_autofree char *path = g_build_filename(array->folder, RECORD, NULL);
    array->record = load_json(path, NULL);
    array->job = text_at(array->record, "job");
    if (!is_job(array->job) || !*text_at(array->record, "name"))
        return NULL;
    g_autofree char *end = end_path(array);
    array->end = load_json(end, NULL);
    return g_steal_pointer(&array);
}

void slurm_array_free(SlurmArray *array)
{
    g_free(array->folder);
    g_free(array->waiting);
    json_decref(array->record);
    json_decref(array->end);
    g_free(array);
}

bool slurm_array_is_live(const Workspace *workspace, const char *sweep)
{
    g_autoptr(SlurmArray) array = slurm_array_load(workspace, sweep);
    return array && !array->end;
}

json_t *slurm_array_value(const SlurmArray *array)
{
    g_autofree char *logs = g_utf8_make_valid(array->folder, -1);
    json_t *value = json_pack("{ss ss sb}", "job", array->job, "logs", logs, "ended", !!array->end);
    json_object_update_new(value, json_deep_copy(json_object_get(array->record, "request")));
    json_object_update_new(value, json_deep_copy(array->end));
    return value;
}

/* This only spares others a question, so it does not matter if the folder is gone or read-only. */
static void mark_ended(SlurmArray *array, const char *why)
{
    g_autofree char *path = end_path(array);
    if (array->end)
        return;
    array->end = json_pack("{ss*}", "error", why);
    store_json_lightly(path, array->end, NULL);
}

/* ---- Cancelling ---- */

/* By name, since job numbers come round again, and one that Slurm has forgotten is an error. */
static char *ask(const SlurmArray *array, const char *const *start, Progress *progress,
                 GError **error)
{
    g_autofree char *name = g_strconcat("--name=", text_at(array->record, "name"), NULL);
    g_autofree char *user = g_strconcat("--user=", text_at(array->record, "user"), NULL);
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    g_strv_builder_add_many(line, *start, name, user, NULL);
    g_strv_builder_addv(line, (const char **)start + 1);
    g_auto(GStrv) words = g_strv_builder_end(line);
    return slurm_tool((const char *const *)words, progress, error);
}

static bool cancel(SlurmArray *array, const char *const *words, GError **error)
{
    g_autofree char *printed = ask(array, words, NULL, error);
    if (!printed)
        g_prefix_error(error, "Slurm job %s is not cancelled: ", array->job);
    else
        mark_ended(array, NULL);
    return printed;
}

bool slurm_array_cancel(SlurmArray *array, GError **error)
{
    return cancel(array, (const char *[]){"scancel", NULL}, error);
}

bool slurm_array_dismiss(SlurmArray *array, GError **error)
{
    return cancel(array, (const char *[]){"scancel", "--state=PENDING", NULL}, error);
}

/* ---- Submitting ---- */

/* Slurm expands % in the path unless that has a backslash, which itself must then be doubled. Such
 * a path can only name one log for all the workers. */
static char *output_option(const char *folder)
{
    g_autoptr(GString) path = g_string_new(folder);
    bool literal = g_string_replace(path, "\\", "\\\\", 0) > 0;
    if (!literal)
        g_string_replace(path, "%", "%%", 0);
    return g_strconcat("--output=", path->str, literal ? "/all.log" : "/%A_%a.log", NULL);
}

/* Of two options, sbatch heeds the later. */
static GStrv sbatch_line(const SlurmArray *array, const char *script, char **command)
{
    json_t *request = json_object_get(array->record, "request");
    g_autofree char *tasks = g_strdup_printf("--array=1-%.0f", number_at(request, "workers"));
    g_autofree char *name = g_strconcat("--job-name=", text_at(array->record, "name"), NULL);
    g_autofree char *output = output_option(array->folder);
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    g_strv_builder_add_many(line, "sbatch", "--requeue", WARNING, NULL);
    slurm_request_spell(request, line);
    g_strv_builder_add_many(line, "--open-mode=append", "--parsable", tasks, name, output, script,
                            NULL);
    g_strv_builder_addv(line, (const char **)command);
    return g_strv_builder_end(line);
}

/* It prints JOB, or JOB;CLUSTER, after whatever a site has added. */
static bool run_sbatch(SlurmArray *array, char **command, Progress *progress, GError **error)
{
    g_autofree char *script = g_build_filename(array->folder, "worker.sh", NULL);
    g_auto(GStrv) words = sbatch_line(array, script, command);
    (void)mkdir(array->folder, 0777);
    g_autofree char *printed = store_bytes(script, SCRIPT, strlen(SCRIPT), error)
                                   ? slurm_tool((const char *const *)words, progress, error)
                                   : NULL;
    if (!printed)
        return false;
    char *job = strrchr(printed, '\n') ? strrchr(printed, '\n') + 1 : printed;
    job[strcspn(job, ";")] = '\0';
    json_object_set_new(array->record, "job", json_string(job));
    array->job = text_at(array->record, "job");
    return is_job(job) || FAIL(error, "sbatch gave no job number, but \"%s\"", job);
}

SlurmArray *slurm_array_submit(const Workspace *workspace, const char *sweep, json_t *request,
                               char **command, Progress *progress, GError **error)
{
    g_autoptr(SlurmArray) array = g_new(SlurmArray, 1);
    *array = (SlurmArray){sweep_file(workspace, sweep, FOLDER), .job = ""};
    /* The name is this array's alone, so that it can be cancelled before its number is known. */
    array->record =
        json_pack("{so so so}", "name", json_sprintf("dymem-%s-%08x", sweep, g_random_int()),
                  "user", json_sprintf("%u", getuid()), "request", json_deep_copy(request));
    bool submitted = run_sbatch(array, command, progress, error);
    g_autofree char *path = g_build_filename(array->folder, RECORD, NULL), *end = end_path(array);
    if (submitted)
        unlink(end); /* of an earlier job that had this number */
    if (submitted && store_json(path, array->record, error))
        return g_steal_pointer(&array);
    g_free(ask(array, (const char *[]){"scancel", NULL}, NULL, NULL)); /* it may have got through */
    return NULL;
}

/* ---- Looking ---- */

/* Of those that this job wrote, the one that changed last; or NULL. */
static char *latest_log(const SlurmArray *array)
{
    g_autofree char *pattern = g_strdup_printf("^(%s_[0-9]+|all)\\.log$", array->job);
    g_autoptr(GDir) folder = g_dir_open(array->folder, 0, NULL);
    char *latest = NULL;
    time_t newest = 0;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(array->folder, name, NULL);
        struct stat status;
        if (g_regex_match_simple(pattern, name, 0, 0) && stat(path, &status) == 0 &&
            status.st_mtime >= newest) {
            newest = status.st_mtime;
            g_free(latest);
            latest = g_steal_pointer(&path);
        }
    }
    return latest;
}

/* The last line that says more than that the worker was interrupted. */
static char *last_words(const char *log)
{
    g_autofree char *text = NULL;
    g_file_get_contents(log, &text, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", 0);
    for (guint i = g_strv_length(lines); i-- > 0;)
        if (*lines[i] && !strstr(lines[i], "interrupted"))
            return g_strdup(lines[i]);
    return NULL;
}

static char *obituary(const SlurmArray *array, json_t *states)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Slurm job %s has no worker left", array->job);
    const char *state, *joint = " (";
    json_t *unused;
    json_object_foreach (states, state, unused) {
        g_string_append_printf(text, "%s%s", joint, state);
        joint = ", ";
    }
    g_string_append(text, json_object_size(states) ? ")" : "");
    g_autofree char *log = latest_log(array), *words = log ? last_words(log) : NULL;
    if (words)
        g_string_append_printf(text, "; %s says: %s", log, words);
    else if (log)
        g_string_append_printf(text, "; its log is %s", log);
    else
        g_string_append_printf(text, "; none wrote a log in %s, which every node must reach",
                               array->folder);
    return g_utf8_make_valid(text->str, -1);
}

bool slurm_array_look(SlurmArray *array, Progress *progress, GError **error)
{
    static const char *const squeue[] = {"squeue",       "--noheader",     "--all",
                                         "--states=all", "--format=%T|%r", NULL};
    g_autofree char *printed = ask(array, squeue, progress, error);
    if (!printed)
        return false;
    g_auto(GStrv) lines = g_strsplit(printed, "\n", 0);
    json_auto_t *ends = json_object();
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "|", 2);
        if (g_strv_length(fields) < 2)
            continue;
        if (g_regex_match_simple(ENDED, fields[0], 0, 0)) {
            json_object_set(ends, fields[0], json_null());
            continue;
        }
        g_clear_pointer(&array->waiting, g_free);
        if (!g_str_equal(fields[0], "PENDING"))
            return true;
        array->waiting = g_strdup(fields[1]);
    }
    g_autofree char *why = array->waiting ? NULL : obituary(array, ends);
    if (why)
        mark_ended(array, why);
    return true;
}

char *slurm_array_own_task(const SlurmArray *array)
{
    const char *task = g_getenv("SLURM_ARRAY_TASK_ID");
    bool own = task && g_strcmp0(g_getenv("SLURM_ARRAY_JOB_ID"), array->job) == 0;
    return own ? g_strconcat(array->job, "_", task, NULL) : NULL;
}

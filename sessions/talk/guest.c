#include "sessions/talk/guest.h"

#include "datasets/checksum.h"
#include "sessions/exported.h"
#include "sessions/material.h"
#include "sessions/state.h"

#include <fcntl.h>
#include <glib/gstdio.h>

enum { KEY_DIGITS = 16, UNUSED_SECONDS = 90 * 24 * 3600 };

static char *shelf_path(const Workbench *workbench, const char *key)
{
    return g_build_filename(workbench->workspace->folder, "talks", key, NULL);
}

static Run *guest_new(Workbench *workbench, const char *name, const char *key)
{
    Run *run = run_new(workbench, name);
    Workspace *shelf = run->link->shelf = workspace_new(workbench->workspace->folder);
    g_free(shelf->runs);
    shelf->runs = shelf_path(workbench, key);
    return run;
}

/* ---- Settings ---- */

/* A name that is no file there is left as it is, for the catalogue or the workspace to know. */
static char *beside(const char *folder, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    g_autofree char *file = file_of_input(path);
    return g_strdup(g_file_test(file, G_FILE_TEST_IS_REGULAR) ? path : name);
}

/* Takes the setting's text, and returns it with each file that it names looked for in `folder`. */
static char *all_beside(const char *folder, const Setting *setting, char *taken)
{
    g_autofree char *text = taken;
    g_auto(GStrv) files = g_strsplit(text, ",", g_str_equal(setting->name, "lexicons") ? 0 : 1);
    for (char **file = files; *file; file++) {
        g_autofree char *relative = *file;
        *file = beside(folder, relative);
    }
    return g_strjoinv(",", files);
}

Settings *guest_settings(Workbench *workbench, const char *name, json_t *given, const char *folder,
                         GError **error)
{
    g_autoptr(Settings) settings =
        workspace_check_name(name, error) ? settings_new(given, error) : NULL;
    if (!settings)
        return NULL;
    g_free(settings->name);
    settings->name = g_strdup(name);
    settings->speed = 0;
    for (const Setting *setting = setting_table; setting->name; setting++) {
        char **text = (char **)((char *)settings + setting->offset);
        if ((setting->type == SETTING_PATH || text == &settings->data) && *text)
            *text = all_beside(folder, setting, *text);
    }
    if (!material_locate(settings, workbench->workspace, error))
        return NULL;
    if (settings->train)
        return g_steal_pointer(&settings);
    (void)FAIL_USAGE(error, "%s needs something to learn from: train = FILE, or data = \"demo\"",
                     name);
    return NULL;
}

/* By its size and time, since reading gigabytes of vectors would be the stall that this avoids. */
static void add_file(Checksum *checksum, const char *path)
{
    g_autofree char *file = file_of_input(path);
    struct stat status;
    if (stat(file, &status) == 0) {
        int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        checksum_add(checksum, facts, sizeof facts);
    }
}

char *guest_key(const Settings *settings)
{
    json_auto_t *all = json_pack("[so]", DYMEM_VERSION, settings_to_json(settings));
    g_autofree char *text = json_dumps(all, JSON_SORT_KEYS);
    g_autoptr(Checksum) checksum = checksum_new();
    checksum_add(checksum, text, strlen(text));
    g_auto(GStrv) inputs = material_inputs(settings);
    for (char **path = inputs; *path; path++)
        add_file(checksum, *path);
    char *key = checksum_text(checksum);
    key[KEY_DIGITS] = '\0';
    return key;
}

/* ---- Shelves ---- */

Run *guest_open(Workbench *workbench, const char *name, const char *key)
{
    g_autofree char *path = shelf_path(workbench, key);
    utimensat(AT_FDCWD, path, NULL, 0);
    for (guint i = 0; i < workbench->guests->len; i++) {
        Run *seated = workbench->guests->pdata[i];
        if (g_str_equal(run_workspace(seated)->runs, path))
            return seated;
    }
    Run *run = guest_new(workbench, name, key);
    if (!run_refresh(run, READ_WHOLE, NULL) || run->state != RUN_FINISHED) {
        run_free(run);
        return NULL;
    }
    run_read_curves(run);
    g_ptr_array_add(workbench->owned, run);
    return run;
}

void guest_discard(Workbench *workbench, const char *key)
{
    g_autofree char *path = shelf_path(workbench, key);
    delete_tree(path);
}

void guests_prune(Workbench *workbench)
{
    g_autofree char *path = shelf_path(workbench, NULL);
    delete_stale(path, UNUSED_SECONDS);
}

typedef struct {
    Run *run;
    char *home; /* or NULL */
} Shelving;

/* The rename fails if another process has got there first, with the same model. */
static void shelve(G_GNUC_UNUSED Job *job, void *data)
{
    g_autofree Shelving *shelving = data;
    g_autofree char *home = shelving->home;
    Run *run = shelving->run;
    const char *shelf = run_workspace(run)->runs;
    if (!home || run->state != RUN_FINISHED || rename(shelf, home) != 0)
        delete_tree(shelf);
    workbench_forget_run(run->link->workbench, run);
}

Run *guest_train(Workbench *workbench, const Settings *settings, const char *key, GError **error)
{
    g_autofree char *passing = unique_name();
    Run *run = guest_new(workbench, settings->name, passing);
    json_t *record = run_record_new(settings, settings->name);
    run_adopt_summary(run, record, NULL);
    g_ptr_array_add(workbench->owned, run);
    if (!(run->link->lease = lease_create(run_workspace(run), run->name, record, error)))
        return NULL;
    Assignment assignment = {.settings = settings_copy(settings),
                             .summary = json_deep_copy(record)};
    if (!live_start(run, assignment, NULL, true, error))
        return NULL;
    Shelving shelving = {run, key ? shelf_path(workbench, key) : NULL};
    job_then(run->job, shelve, g_memdup2(&shelving, sizeof shelving));
    return run;
}

/* ---- Models from elsewhere ---- */

Run *guest_borrow(Workbench *workbench, const char *name, const char *source, const char *folder,
                  GError **error)
{
    g_autofree char *place = beside(folder, source);
    Run *lender = workspace_check_name(name, error) ? exported_find(workbench, place, error) : NULL;
    if (!lender || !question_check(lender, error))
        return NULL;
    if (run_is_live(lender))
        return run_refuse(lender, "present", error), NULL;
    workbench_load(workbench, lender);
    Run *run = run_new(workbench, name);
    run_adopt_summary(run, json_deep_copy(lender->summary), NULL);
    json_object_set_new(run->summary, "run", json_string(name));
    json_object_del(run->summary, "group");
    run->state = lender->state;
    run->scores = json_incref(lender->scores);
    run->link->file = exported_model_path(lender);
    run->link->answers = exported_answers_path(lender);
    for (Curve curve = 0; curve < CURVE_COUNT; curve++)
        g_array_append_vals(run->curves[curve], lender->curves[curve]->data,
                            lender->curves[curve]->len);
    g_ptr_array_add(workbench->owned, run);
    return run;
}

/* ---- In memory ---- */

static json_t *answer_nothing(G_GNUC_UNUSED const Predictor *predictor, G_GNUC_UNUSED void *data,
                              G_GNUC_UNUSED Progress *progress, G_GNUC_UNUSED GError **error)
{
    return json_true();
}

Job *guest_load(Run *run)
{
    run->link->reloadable = false;
    return question_ask(run->link->workbench, run, (Question){answer_nothing, NULL, NULL});
}

void guests_seat(Workbench *workbench, GPtrArray *runs)
{
    g_ptr_array_unref(workbench->guests);
    workbench->guests = runs ? g_ptr_array_ref(runs) : g_ptr_array_new();
}

void guests_dismiss(Workbench *workbench, const GPtrArray *runs)
{
    for (guint i = 0; i < runs->len; i++)
        if (!g_ptr_array_find(workbench->guests, runs->pdata[i], NULL))
            workbench_forget_run(workbench, runs->pdata[i]);
}

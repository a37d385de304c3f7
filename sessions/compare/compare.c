#include "sessions/compare.h"

#include "engine/model_file.h"
#include "sessions/compare/answers.h"
#include "sessions/compare/significance.h"
#include "sessions/exported.h"
#include "sessions/fields.h"
#include "sessions/figures/roster.h"
#include "sessions/material.h"
#include "sessions/outcome.h"
#include "sessions/state.h"

/* What the job's thread has of the runs. */
typedef struct {
    json_t *value;  /* so far */
    json_t *dev[2]; /* their scores */
    char *paths[2]; /* of their answers */
    Settings *file; /* whose `train` it is; or NULL */
    Loan second;    /* with a file */
    Cores *cores;
} Work;

static void work_free(void *data)
{
    Work *work = data;
    json_decref(work->value);
    for (int side = 0; side < 2; side++) {
        json_decref(work->dev[side]);
        g_free(work->paths[side]);
    }
    g_clear_pointer(&work->file, settings_free);
    loan_return(&work->second);
    g_free(work);
}

/* ---- Judging answers ---- */

/* Labels match in any letter case, as a model's do. A new one is added. */
static int label_id(GPtrArray *labels, GHashTable *ids, const char *name)
{
    char *folded = g_utf8_casefold(name, -1);
    void *id;
    if (!g_hash_table_lookup_extended(ids, folded, NULL, &id)) {
        id = GUINT_TO_POINTER(labels->len);
        g_ptr_array_add(labels, (char *)name);
    }
    g_hash_table_insert(ids, folded, id);
    return GPOINTER_TO_INT(id);
}

/* Of Dispute, with a count of 1, one for each row whether it is disputed or not. */
static GArray *number_answers(json_t *rows, char *const *known, GPtrArray *labels)
{
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *known; known++)
        label_id(labels, ids, *known);
    GArray *answers = g_array_new(false, false, sizeof(Dispute));
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        Dispute answer = {label_id(labels, ids, text_at(row, "label")), .count = 1};
        for (int side = 0; side < 2; side++)
            answer.predicted[side] = label_id(
                labels, ids,
                json_string_value(json_array_get(json_object_get(row, "predicted"), side)));
        g_array_append_val(answers, answer);
    }
    return answers;
}

static void add_dispute(GArray *disputes, Dispute answer)
{
    for (guint i = 0; i < disputes->len; i++) {
        Dispute *dispute = &g_array_index(disputes, Dispute, i);
        if (!memcmp(dispute, &answer, offsetof(Dispute, predicted[2]))) {
            dispute->count++;
            return;
        }
    }
    g_array_append_val(disputes, answer);
}

static json_t *scores_json(const Scores *scores)
{
    json_t *json = scores_to_json(scores);
    json_object_del(json, "loss");
    return json;
}

static json_t *judge(const Work *work, json_t *rows, char *const *known, GStrv scored)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    g_autoptr(GArray) answers = number_answers(rows, known, labels);
    g_autoptr(GArray) disputes = g_array_new(false, false, sizeof(Dispute));
    g_ptr_array_add(labels, NULL);
    Model labelling = {.labels = (GStrv)labels->pdata, .label_count = (int)labels->len - 1};
    g_autoptr(Scores) first = scores_new(&labelling, scored),
                      second = scores_new(&labelling, scored);
    Scores *const scores[] = {first, second};
    json_t *disagreements = json_array();
    json_int_t only_right[2] = {0};
    for (guint i = 0; i < answers->len; i++) {
        Dispute answer = g_array_index(answers, Dispute, i);
        json_t *confidence = json_object_get(json_array_get(rows, i), "confidence");
        bool disputed = answer.predicted[0] != answer.predicted[1];
        for (int side = 0; side < 2; side++) {
            scores_rate(scores[side], answer.gold, answer.predicted[side],
                        json_number_value(json_array_get(confidence, side)));
            only_right[side] += disputed && answer.predicted[side] == answer.gold;
        }
        if (disputed) {
            add_dispute(disputes, answer);
            json_array_append(disagreements, json_array_get(rows, i));
        }
    }
    json_t *value = json_deep_copy(work->value);
    json_object_update_new(
        value, json_pack("{s[oo] sf sf s[II] sf so}", "scores", scores_json(first),
                         scores_json(second), "difference", scores_f1(first) - scores_f1(second),
                         "p", significance_of_f1(scores, (Dispute *)disputes->data, disputes->len),
                         "only_right", only_right[0], only_right[1], "accuracy_p",
                         significance_of_accuracy(only_right[0], only_right[1]), "disagreements",
                         disagreements));
    return value;
}

/* ---- Getting them ---- */

static json_t *compare_on_dev(void *data, G_GNUC_UNUSED Progress *progress, GError **error)
{
    const Work *work = data;
    const char *names[2];
    json_unpack(work->value, "{s[ss]}", "runs", &names[0], &names[1]);
    json_auto_t *rows = answers_saved(work->paths, names, error);
    if (!rows)
        return NULL;
    for (int side = 0; side < 2; side++)
        if (number_at(work->dev[side], "examples") != (double)json_array_size(rows))
            return (void)FAIL(error, "%s is cut short or out of date; give on=FILE",
                              work->paths[side]),
                   NULL;
    g_auto(GStrv) labels = names_from_json(json_object_get(work->dev[0], "labels"));
    g_auto(GStrv) scored = names_from_json(json_object_get(work->dev[0], "scored"));
    return judge(work, rows, labels, *scored ? scored : NULL);
}

static json_t *compare_on_file(const Predictor *first, void *data, Progress *progress,
                               GError **error)
{
    Work *work = data;
    const Predictor *second = loan_open(&work->second, error);
    if (!second)
        return NULL;
    int task = first->model->settings->task, other = second->model->settings->task;
    if (task != other)
        return (void)FAIL(error, "one has the task %s and the other %s, so they cannot be compared",
                          task_names[task], task_names[other]),
               NULL;
    g_autoptr(Dataset) file = material_read_for(work->file, first->model, progress, error);
    if (!file || !progress_report(progress, "scoring", -1, error))
        return NULL;
    g_autoptr(Predictor) one = outcome_fair_to(first, work->file->train);
    g_autoptr(Predictor) other_one = outcome_fair_to(second, work->file->train);
    cores_join(work->cores);
    json_auto_t *rows = answers_fresh((const Predictor *[]){one, other_one}, file,
                                      cores_grant(work->cores, work->file->threads), error);
    cores_leave(work->cores);
    return rows ? judge(work, rows, first->model->labels, file->scored) : NULL;
}

/* ---- On the main thread ---- */

static json_t *differences(Run *const runs[2])
{
    json_t *different = json_object(), *first;
    const char *name;
    json_object_foreach (json_object_get(runs[0]->summary, "settings"), name, first) {
        json_t *second = json_object_get(json_object_get(runs[1]->summary, "settings"), name);
        if (roster_matters(name) && !json_equal(first, second))
            json_object_set_new(different, name,
                                json_pack("[oo]", json_deep_copy(first), json_deep_copy(second)));
    }
    return different;
}

static json_t *changes_of(const Run *run)
{
    return json_deep_copy(json_object_get(run->summary, "changes")) ?: json_array();
}

static Job *start_on_dev(Workbench *workbench, Work *work, Run *const runs[2])
{
    for (int side = 0; side < 2; side++) {
        work->dev[side] = json_deep_copy(json_object_get(runs[side]->summary, "dev"));
        if (!run_is_live(runs[side]) && runs[side]->state != RUN_INTERRUPTED)
            work->paths[side] = exported_answers_path(runs[side]);
    }
    return workbench_start_job(workbench, compare_on_dev, work, work_free);
}

Job *compare_runs(Workbench *workbench, Comparison comparison)
{
    Run *const *runs = comparison.runs;
    GError *error = NULL;
    g_autoptr(Settings) file = NULL;
    Loan second = {0};
    if (comparison.file && (!(file = material_locate_test(comparison.options, comparison.file,
                                                          workbench->workspace, &error)) ||
                            !loan_take(&second, runs[1], &error)))
        return job_ready(NULL, error);
    Work *work = g_new(Work, 1);
    *work = (Work){json_pack("{s[ss] ss so s[oo] si}", "runs", runs[0]->name, runs[1]->name, "on",
                             comparison.file ?: "dev", "settings", differences(runs), "changes",
                             changes_of(runs[0]), changes_of(runs[1]), "shown", comparison.shown),
                   .file = g_steal_pointer(&file), .second = second, .cores = &workbench->cores};
    if (!work->file)
        return start_on_dev(workbench, work, runs);
    return question_ask(workbench, runs[0], (Question){compare_on_file, work, work_free});
}

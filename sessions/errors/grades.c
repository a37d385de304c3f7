#include "sessions/errors/grades.h"

#include "datasets/survey.h"
#include "engine/inference.h"

static int by_text_and_label(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* How many are right when each text gets the commonest label of its aspects. */
static int64_t right_if_blind(const Cases *cases, const GArray *some)
{
    g_autoptr(GArray) sorted = g_array_sized_new(false, false, sizeof(int64_t), some->len);
    for (guint i = 0; i < some->len; i++) {
        int64_t key = (int64_t)cases->text_of[grade_at(some, i)->index] << 32;
        g_array_append_vals(sorted, &(int64_t){key | grade_at(some, i)->gold}, 1);
    }
    g_array_sort(sorted, by_text_and_label);
    const int64_t *keys = (int64_t *)sorted->data;
    int64_t right = 0;
    for (guint i = 0, alike = 0, most = 0; i < some->len; i++) {
        most = i && keys[i] >> 32 == keys[i - 1] >> 32 ? most : 0;
        alike = i && keys[i] == keys[i - 1] ? alike + 1 : 1;
        right += alike > most;
        most = MAX(most, alike);
    }
    return right;
}

Standing grades_standing(const Grades *grades, const GArray *some)
{
    const Model *model = grades->predictor->model;
    Scores *scores = scores_new(model, grades->cases->part.scored);
    int64_t right = 0;
    for (guint i = 0; i < some->len; i++) {
        const Grade *grade = grade_at(some, i);
        scores_rate(scores, grade->gold, grade->predicted, grade->confidence);
        right += grade->gold == grade->predicted;
    }
    double count = MAX(some->len, 1);
    return (Standing){scores, 100.0 * right / count, scores_f1(scores),
                      100.0 * right_if_blind(grades->cases, some) / count};
}

static void add_grade(const Reply *reply, void *data)
{
    Grades *grades = data;
    const float *probabilities = reply->probabilities;
    int label = likeliest(probabilities, grades->predictor->model->label_count);
    Grade grade = {reply->index, reply->sample->label, label, probabilities[label]};
    g_array_append_val(grades->all, grade);
}

static int most_confident_first(const void *left, const void *right)
{
    const Grade *a = left, *b = right;
    return (a->confidence < b->confidence) - (a->confidence > b->confidence);
}

Grades *grades_new(Cases *cases, const Predictor *predictor, int cores, GError **error)
{
    g_autoptr(Grades) grades = g_atomic_rc_box_new0(Grades);
    *grades =
        (Grades){cases_ref(cases),
                 cases->dev ? predictor_held_out(predictor) : predictor_ref((Predictor *)predictor),
                 .all = g_array_new(false, false, sizeof(Grade))};
    g_autoptr(Inference) inference = inference_new(grades->predictor, PURPOSE_ANSWER);
    if (!inference_run(inference, cases->part.corpus, cores, add_grade, grades, error))
        return NULL;
    g_array_sort(grades->all, most_confident_first); /* which is stable */
    g_autoptr(GArray) opposite = g_array_new(false, false, sizeof(Grade));
    for (guint i = 0; i < grades->all->len; i++)
        if (cases_text(cases, grade_at(grades->all, i)->index)->opposite)
            g_array_append_vals(opposite, grade_at(grades->all, i), 1);
    grades->whole = grades_standing(grades, grades->all);
    grades->opposite = grades_standing(grades, opposite);
    return g_steal_pointer(&grades);
}

Grades *grades_ref(Grades *grades)
{
    return g_atomic_rc_box_acquire(grades);
}

static void grades_clear(void *data)
{
    Grades *grades = data;
    g_free(grades->whole.scores);
    g_free(grades->opposite.scores);
    g_array_unref(grades->all);
    predictor_unref(grades->predictor);
    cases_unref(grades->cases);
}

void grades_unref(Grades *grades)
{
    g_atomic_rc_box_release_full(grades, grades_clear);
}

json_t *grades_explain(const Grades *grades, const Grade *some, guint count, GError **error)
{
    g_autoptr(GArray) examples = g_array_new(false, false, sizeof(Example));
    for (guint i = 0; i < count; i++)
        g_array_append_vals(examples, cases_example(grades->cases, some[i].index), 1);
    json_t *rows = predictor_explain(grades->predictor, examples, (Inquiry){0}, error);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_auto_t *asked = survey_row(&g_array_index(examples, Example, i));
        json_object_update_missing(row, asked);
        json_object_set_new(row, "gold",
                            json_string(grades->predictor->model->labels[some[i].gold]));
    }
    return rows;
}

#include "sessions/errors/review.h"

static int commonest_mistake_first(const void *left, const void *right)
{
    const ConfusionCell *a = left, *b = right;
    return (a->gold == a->predicted) - (b->gold == b->predicted)
               ?: (a->count < b->count) - (a->count > b->count);
}

static GArray *list_cells(const Scores *scores)
{
    int labels = scores->model->label_count;
    GArray *cells = g_array_new(false, false, sizeof(ConfusionCell));
    ConfusionCell mistakes = EVERY_MISTAKE;
    for (int i = 0; i < labels * labels; i++) {
        ConfusionCell cell = {i / labels, i % labels, scores->count[i]};
        mistakes.count += cell.gold != cell.predicted ? cell.count : 0;
        if (cell.count)
            g_array_append_val(cells, cell);
    }
    if (labels > MATRIX_LABELS_MOST)
        g_array_sort(cells, commonest_mistake_first);
    return g_array_prepend_val(cells, mistakes);
}

Review *review_new(Grades *grades, json_t *slice)
{
    GArray *passed = slice_sift(slice, grades);
    Standing standing = grades_standing(grades, passed);
    Review review = {grades_ref(grades), json_deep_copy(slice), passed, standing,
                     list_cells(standing.scores)};
    return g_memdup2(&review, sizeof review);
}

void review_free(Review *review)
{
    g_array_unref(review->cells);
    g_free(review->standing.scores);
    g_array_unref(review->passed);
    json_decref(review->slice);
    grades_unref(review->grades);
    g_free(review);
}

static bool cell_holds(ConfusionCell cell, const Grade *grade)
{
    if (cell.gold != ANY_LABEL && cell.predicted != ANY_LABEL)
        return grade->gold == cell.gold && grade->predicted == cell.predicted;
    return grade->gold != grade->predicted &&
           (cell.gold == ANY_LABEL || grade->gold == cell.gold) &&
           (cell.predicted == ANY_LABEL || grade->predicted == cell.predicted);
}

GArray *review_list(const Review *review, ConfusionCell cell)
{
    GArray *listed = g_array_new(false, false, sizeof(Grade));
    for (guint i = 0; i < review->passed->len; i++)
        if (cell_holds(cell, grade_at(review->passed, i)))
            g_array_append_vals(listed, grade_at(review->passed, i), 1);
    return listed;
}

static bool name_label(const Model *model, const char *name, int *label, GError **error)
{
    *label = name ? model_label(model, name) : ANY_LABEL;
    if (!name || *label != NO_LABEL)
        return true;
    g_autofree char *labels = g_strjoinv(", ", model->labels);
    return FAIL_USAGE(error, "%s is not one of the model's labels: %s", name, labels);
}

bool review_name_cell(const Review *review, const char *gold, const char *predicted,
                      ConfusionCell *cell, GError **error)
{
    return name_label(review_model(review), gold, &cell->gold, error) &&
           name_label(review_model(review), predicted, &cell->predicted, error);
}

/* ---- As JSON ---- */

static json_t *standing_to_json(const Review *review, const Standing *standing)
{
    json_t *scores = scores_to_json(standing->scores);
    json_object_del(scores, "loss");
    if (grades_have_aspects(review->grades))
        json_object_set_new(scores, "blind", json_real(standing->blind));
    return scores;
}

static json_t *confusions_to_json(const Review *review)
{
    g_autoptr(GArray) cells = g_array_copy(review->cells);
    g_array_sort(cells, commonest_mistake_first);
    json_t *list = json_array();
    for (guint i = 0; i < cells->len; i++) {
        ConfusionCell cell = g_array_index(cells, ConfusionCell, i);
        if (cell.gold != cell.predicted)
            json_array_append_new(list,
                                  json_pack("{ss ss sI}", "gold", review_label(review, cell.gold),
                                            "predicted", review_label(review, cell.predicted),
                                            "count", (json_int_t)cell.count));
    }
    return list;
}

static json_t *explain_first(const Grades *grades, const GArray *listed, guint rows,
                             Progress *progress, GError **error)
{
    enum { CHUNK = 256 };
    json_auto_t *examples = json_array();
    for (guint first = 0; first < rows; first += CHUNK) {
        if (!progress_report(progress, "explaining", (double)first / rows, error))
            return NULL;
        json_auto_t *some =
            grades_explain(grades, grade_at(listed, first), MIN(CHUNK, rows - first), error);
        if (!some)
            return NULL;
        json_array_extend(examples, some);
    }
    return json_incref(examples);
}

json_t *review_to_json(const Review *review, ConfusionCell cell, guint rows, Progress *progress,
                       GError **error)
{
    const Grades *grades = review->grades;
    g_autoptr(GArray) listed = review_list(review, cell);
    json_t *examples = explain_first(grades, listed, MIN(rows, listed->len), progress, error);
    if (!examples)
        return NULL;
    return json_pack(
        "{so so? so? so so so ss? ss? si so}", "scores", standing_to_json(review, &grades->whole),
        "opposite",
        grades->opposite.scores->examples ? standing_to_json(review, &grades->opposite) : NULL,
        "slice",
        json_object_size(review->slice) ? standing_to_json(review, &review->standing) : NULL,
        "filter", json_deep_copy(review->slice), "skipped", json_deep_copy(grades->cases->skipped),
        "confusions", confusions_to_json(review), "gold", review_label(review, cell.gold),
        "predicted", review_label(review, cell.predicted), "count", listed->len, "examples",
        examples);
}

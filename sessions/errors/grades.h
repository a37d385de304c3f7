/* One model's answers to a set of cases. Immutable and counted; any thread may call these. */
#pragma once

#include "engine/predictor.h"
#include "engine/scores.h"
#include "sessions/errors/cases.h"

typedef struct {
    int index; /* of its case */
    int gold, predicted;
    float confidence; /* the predicted label's probability */
} Grade;

/* How some of the cases went, in percent. */
typedef struct {
    Scores *scores;
    double accuracy, f1;
    double blind; /* the best accuracy open to one answer a text, whatever the aspect */
} Standing;

typedef struct {
    Cases *cases;
    Predictor *predictor;
    GArray *all; /* of Grade, the most confident first */
    Standing whole, opposite;
} Grades;

Grades *grades_new(Cases *cases, const Predictor *predictor, int cores, GError **error);
Grades *grades_ref(Grades *grades);
void grades_unref(Grades *grades);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grades, grades_unref)

static inline const Grade *grade_at(const GArray *grades, int index)
{
    return &g_array_index(grades, Grade, index);
}

static inline bool grades_have_aspects(const Grades *grades)
{
    return grades->predictor->model->settings->task != TASK_MESSAGE;
}

/* Of `some` of the grades. The caller frees its scores. */
Standing grades_standing(const Grades *grades, const GArray *some);

/* For each of `some`, predictor_explain()'s object with the "gold" label, "from" and "to". */
json_t *grades_explain(const Grades *grades, const Grade *some, guint count, GError **error);

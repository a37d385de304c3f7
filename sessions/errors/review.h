/* A slice of a model's graded cases, by confusion cell. Immutable; any thread may call these. */
#pragma once

#include "sessions/errors/slice.h"

/* With either label left open, a cell stands for the mistakes that match the other. */
enum { ANY_LABEL = -1 };

typedef struct {
    int gold, predicted;
    long count; /* in a review's `cells` */
} ConfusionCell;

#define EVERY_MISTAKE ((ConfusionCell){ANY_LABEL, ANY_LABEL, 0})

static inline bool cell_equal(ConfusionCell a, ConfusionCell b)
{
    return a.gold == b.gold && a.predicted == b.predicted;
}

/* More labels than this are easier to read as a list of confusions than as a matrix. */
enum { MATRIX_LABELS_MOST = 8 };

typedef struct {
    Grades *grades;
    json_t *slice;
    GArray *passed; /* of Grade: the slice, the most confident first */
    Standing standing;

    /* Of ConfusionCell: every mistake, and then each cell that is not empty. Those are in a
     * matrix's order; or for a list, the commonest mistake first. */
    GArray *cells;
} Review;

/* It takes its own references. */
Review *review_new(Grades *grades, json_t *slice);
void review_free(Review *review);

static inline const Model *review_model(const Review *review)
{
    return review->grades->predictor->model;
}

/* NULL for ANY_LABEL. */
static inline const char *review_label(const Review *review, int label)
{
    return label == ANY_LABEL ? NULL : review_model(review)->labels[label];
}

/* Of Grade: those of the slice that are in the cell, the most confident first. */
GArray *review_list(const Review *review, ConfusionCell cell);

/* Either name may be NULL. */
bool review_name_cell(const Review *review, const char *gold, const char *predicted,
                      ConfusionCell *cell, GError **error);

/* {"scores", "opposite", "slice", "filter", "skipped", "confusions", "gold", "predicted", "count",
 * "examples"}, as the manual's errors.md has them, with the cell's first `rows` examples. */
json_t *review_to_json(const Review *review, ConfusionCell cell, guint rows, Progress *progress,
                       GError **error);

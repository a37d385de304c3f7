/* A confusion matrix: rows are gold labels, columns predictions. */
#pragma once

#include "sessions/figures/palette.h"

#include <glib.h>
#include <jansson.h>

typedef struct {
    int size;
    GStrv labels;
    long *counts; /* size × size */
    long *totals; /* of each row */
    double *f1;   /* of each label */
} Matrix;

/* From a scores object. */
Matrix *matrix_new(json_t *scores);
void matrix_free(Matrix *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, matrix_free)

/* Blue for right and red for wrong, by the share of the row, so that rare labels count as much. */
Ink matrix_ink(const Matrix *matrix, int row, int column);

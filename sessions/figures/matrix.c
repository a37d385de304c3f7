#include "sessions/figures/matrix.h"

#include "sessions/fields.h"

#include <math.h>

Matrix *matrix_new(json_t *scores)
{
    json_t *labels = json_object_get(scores, "labels");
    int size = json_array_size(labels);
    Matrix *matrix = g_new(Matrix, 1);
    *matrix = (Matrix){size, g_new0(char *, size + 1), g_new(long, size *size), g_new0(long, size),
                       g_new(double, size)};
    for (int row = 0; row < size; row++) {
        json_t *counts = json_array_get(json_object_get(scores, "confusion"), row);
        json_t *own = json_array_get(json_object_get(scores, "per_label"), row);
        matrix->labels[row] = g_strdup(json_string_value(json_array_get(labels, row)) ?: "");
        matrix->f1[row] = number_at(own, "f1");
        for (int column = 0; column < size; column++) {
            long count = json_integer_value(json_array_get(counts, column));
            matrix->counts[row * size + column] = count;
            matrix->totals[row] += count;
        }
    }
    return matrix;
}

void matrix_free(Matrix *matrix)
{
    g_strfreev(matrix->labels);
    g_free(matrix->counts);
    g_free(matrix->totals);
    g_free(matrix->f1);
    g_free(matrix);
}

Ink matrix_ink(const Matrix *matrix, int row, int column)
{
    long count = matrix->counts[row * matrix->size + column];
    double share = (double)count / MAX(matrix->totals[row], 1);
    if (!count)
        return INK_TEXT;
    /* Errors are spread thin over several cells, and the root brings them out. */
    double strength = row == column ? share : sqrt(share);
    return palette_shade(row == column ? INK_COOL : INK_HEAT, fmax(strength, 1.0 / SHADES));
}

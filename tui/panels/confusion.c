/* The selected run's confusion matrix on dev. */
#include "tui/panels/errors.h"

#include "sessions/figures/report.h"

enum { USUAL_WIDTH = 34, LABELS_MOST = 40 };

typedef struct {
    Targets *targets;
    const Matrix *matrix;
    ConfusionCell chosen;
} Choosing;

static void offer_cell(Canvas cell, int row, int column, void *data)
{
    const Choosing *choosing = data;
    targets_add(choosing->targets, cell, GESTURE_CLICK, "cell %d,%d", row + 1, column + 1);
    if (!cell_equal(choosing->chosen, (ConfusionCell){row, column, 0}))
        return;
    Pen pen = matrix_ink(choosing->matrix, row, column) | BOLD;
    int last = cell.height - 1;
    for (int y = 0; y <= last; y++) {
        canvas_put(cell, 0, y, pen, !last ? '[' : !y ? U'┏' : y < last ? U'┃' : U'┗');
        canvas_put(cell, cell.width - 1, y, pen, !last ? ']' : !y ? U'┓' : y < last ? U'┃' : U'┛');
        if (last && y % last == 0)
            canvas_fill(cell, 1, y, cell.width - 2, pen, U'━');
    }
}

void panel_matrix(Canvas canvas, const Scene *scene, const Matrix *matrix, ConfusionCell chosen)
{
    draw_matrix_cells(canvas, matrix, offer_cell, &(Choosing){scene->targets, matrix, chosen});
}

static size_t count_labels(const Scene *scene)
{
    return scene->run ? json_array_size(json_object_get(scene->run->scores, "labels")) : 0;
}

/* Of a larger one only a corner would show, and it is slow to read. */
static Matrix *matrix_of(const Scene *scene)
{
    size_t labels = count_labels(scene);
    return labels && labels <= LABELS_MOST ? matrix_new(scene->run->scores) : NULL;
}

int panel_confusion_least_width(const Scene *scene)
{
    g_autoptr(Matrix) matrix = matrix_of(scene);
    return matrix ? MAX(draw_matrix_least_width(matrix) + MARGINS, USUAL_WIDTH) : USUAL_WIDTH;
}

void panel_confusion(Canvas canvas, const Scene *scene)
{
    Canvas inside = canvas_frame(canvas, "dev confusion");
    g_autoptr(Matrix) matrix = matrix_of(scene);
    targets_add(scene->targets, canvas, GESTURE_CLICK, "cell all");
    if (!matrix) {
        panel_placeholder(inside,
                          count_labels(scene) ? "many labels: see view 3" : "no scores yet");
        return;
    }
    json_t *scores = scene->run->scores;
    g_autoptr(Tabular) labels = report_labels_table(scores, false);
    int rows = tabular_rows(labels) + 1, spare = inside.width - draw_table_width(labels);
    if (spare >= 0 && inside.height >= 2 * rows + 1) {
        inside.height -= rows + (inside.height > 4 * rows);
        draw_table(canvas_from(inside, spare / 2, inside.height), labels);
    }
    panel_matrix(canvas_part(inside, 0, 0, inside.width, inside.height), scene, matrix,
                 EVERY_MISTAKE);
    g_autofree char *note =
        g_strdup_printf("accuracy %.1f · majority %.1f", number_at(scores, "accuracy"),
                        number_at(json_object_get(scores, "majority"), "accuracy"));
    if (text_width(note) + 6 > canvas.width)
        *strstr(note, " · ") = '\0';
    panel_footnote(canvas, note);
}

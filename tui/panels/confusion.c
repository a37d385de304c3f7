/* The selected run's confusion matrix on dev. */
#include "tui/panels/panels.h"

#include "sessions/figures/report.h"

enum { MARGINS = 4, USUAL_WIDTH = 34 };

static Matrix *matrix_of(const Scene *scene)
{
    return scene->run && scene->run->scores ? matrix_new(scene->run->scores) : NULL;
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
    if (!matrix) {
        panel_placeholder(inside, "no scores yet");
        return;
    }
    json_t *scores = scene->run->scores;
    g_autoptr(Tabular) labels = report_labels_table(scores, false);
    int rows = tabular_rows(labels) + 1, spare = inside.width - draw_table_width(labels);
    if (spare >= 0 && inside.height >= 2 * rows + 1) {
        inside.height -= rows + (inside.height > 4 * rows);
        draw_table(canvas_from(inside, spare / 2, inside.height), labels);
    }
    draw_matrix(canvas_part(inside, 0, 0, inside.width, inside.height), matrix);
    g_autofree char *note =
        g_strdup_printf("accuracy %.1f · majority %.1f", number_at(scores, "accuracy"),
                        number_at(json_object_get(scores, "majority"), "accuracy"));
    if (text_width(note) + 6 > canvas.width)
        *strstr(note, " · ") = '\0';
    panel_footnote(canvas, note);
}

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
    draw_matrix(inside, matrix);
    json_t *scores = scene->run->scores;
    g_autofree char *note =
        g_strdup_printf("accuracy %.1f · majority %.1f", number_at(scores, "accuracy"),
                        number_at(json_object_get(scores, "majority"), "accuracy"));
    if (text_width(note) + 6 > canvas.width)
        *strstr(note, " · ") = '\0';
    panel_footnote(canvas, note);
}

/* The Errors view: a slice's confusions and scores, beside or above the chosen cell's examples. */
#include "tui/panels/errors.h"

#include "sessions/attention.h"
#include "sessions/digits.h"
#include "sessions/figures/report_errors.h"

enum { SIDE_LEAST = 38, LIST_AMPLE = 76, LIST_ROWS_LEAST = 5 };
enum { BESIDE_ROWS_LEAST = 12 };

/* ---- Scores ---- */

static void add_standing(Tabular *table, bool chosen, const char *name, const Standing *standing)
{
    report_slices_add(table, chosen ? INK_ACCENT : INK_TEXT, name,
                      (SliceScores){standing->scores->examples, standing->f1, standing->accuracy,
                                    standing->blind});
}

static Tabular *scores_table(const Review *review)
{
    const Grades *grades = review->grades;
    size_t parts = json_object_size(review->slice);
    bool opposite = parts == 1 && json_object_get(review->slice, "opposite");
    Tabular *table = report_slices_new(grades_have_aspects(grades), true);
    add_standing(table, !parts, "all", &grades->whole);
    if (grades_have_aspects(grades))
        add_standing(table, opposite, "opposite", &grades->opposite);
    if (parts && !opposite)
        add_standing(table, true, "slice", &review->standing);
    return table;
}

static void draw_scores(Canvas canvas, const Scene *scene, const Review *review)
{
    Canvas inside = canvas_frame(canvas, "scores");
    g_autoptr(Tabular) table = scores_table(review);
    bool aspects = grades_have_aspects(review->grades);
    int y = draw_table(inside, table) + 1;
    targets_add(scene->targets, canvas_part(inside, 0, 1, inside.width, 1), GESTURE_CLICK, "slice");
    if (aspects)
        targets_add(scene->targets, canvas_part(inside, 0, 2, inside.width, 1), GESTURE_CLICK,
                    "slice opposite");
    static const char *const key = "opposite: texts with both a positive and a negative aspect\n"
                                   "blind: the best accuracy open to a model that ignores aspects";
    if (aspects && y + canvas_paragraph(canvas_hidden(inside), INK_MUTED, key) <= inside.height)
        canvas_paragraph(canvas_from(inside, 0, y), INK_MUTED, key);
    panel_footnote(canvas, aspects ? "slice word= aspect= length=" : "slice word= length=");
}

/* ---- Confusions ---- */

int panel_label(Canvas canvas, int x, int width, Pen pen, const char *label)
{
    int excess = text_width(label) - width;
    if (excess <= 0 || width < 5)
        return canvas_fit(canvas, x, 0, width, pen, label);
    const char *tail = label + text_prefix(label, width / 2 + excess + 1);
    g_autofree char *cut = g_strdup_printf("%.*s…%s", text_prefix(label, width / 2), label, tail);
    return canvas_fit(canvas, x, 0, width, pen, cut);
}

static void draw_listed_cell(Canvas line, const Scene *scene, const Model *model,
                             ConfusionCell cell, int digits)
{
    int x = 2 + digits + 2, half = (line.width - x - 3) / 2;
    canvas_right(line, x - 2, 0, INK_TEXT, "%s", digits_count(cell.count).text);
    if (cell.gold == ANY_LABEL) {
        canvas_text(line, x, 0, INK_TEXT, "every mistake");
        targets_add(scene->targets, line, GESTURE_CLICK, "cell all");
        return;
    }
    x = panel_label(line, x, half, INK_TEXT, model->labels[cell.gold]);
    x = canvas_text(line, x, 0, INK_MUTED, " → ");
    panel_label(line, x, line.width - x, cell.gold == cell.predicted ? INK_GOOD : INK_TEXT,
                model->labels[cell.predicted]);
    targets_add(scene->targets, line, GESTURE_CLICK, "cell %d,%d", cell.gold + 1,
                cell.predicted + 1);
}

/* The page with the chosen cell. */
static void draw_cell_list(Canvas inside, const Scene *scene, const Browser *browser)
{
    const Review *review = browser->review;
    int chosen = browser_cell_index(browser), page = MAX(inside.height, 1);
    int digits = strlen(digits_count(review->passed->len).text), top = MAX(chosen, 0) / page * page;
    for (int i = top; i < MIN(top + page, (int)review->cells->len); i++) {
        Canvas line = canvas_part(inside, 0, i - top, inside.width, 1);
        draw_listed_cell(line, scene, review_model(review),
                         g_array_index(review->cells, ConfusionCell, i), digits);
        if (i == chosen) {
            canvas_put(line, 0, 0, INK_TEXT, U'▸');
            canvas_emphasise(line, true);
        }
    }
}

static void draw_confusions(Canvas canvas, const Scene *scene, const Matrix *matrix)
{
    const Browser *browser = scene->desk->errors;
    g_autofree char *name = g_path_get_basename(browser->file ?: "dev");
    g_autoptr(GString) title = g_string_new(name);
    if (browser->moment.here)
        g_string_append_printf(title, " · epoch %.1f", browser->moment.epoch);
    else if (browser->moment.state <= RUN_PAUSED)
        g_string_append(title, " · last checkpoint");
    Canvas inside = canvas_frame(canvas, title->str);
    targets_add(scene->targets, canvas, GESTURE_CLICK, "cell all");
    targets_add_wheel(scene->targets, canvas, "cell previous", "cell next");
    if (matrix && matrix->size < inside.height && draw_matrix_least_width(matrix) <= inside.width)
        panel_matrix(inside, scene, matrix, browser->cell);
    else
        draw_cell_list(inside, scene, browser);
    panel_footnote(canvas, "← → cell");
}

/* ---- Editing ---- */

/* At the foot of the canvas, over the prompt. Returns what is left. */
static Canvas draw_edited(Canvas canvas, const Desk *desk)
{
    const Attention *attention = desk->attention;
    g_autofree char *title = g_strconcat("as edited · gold was ", desk->errors->editing, NULL);
    json_auto_t *own = json_array();
    for (int i = 0; i < attention_own_rows(attention); i++)
        json_array_append(own, json_array_get(attention_rows(attention), i));
    g_autoptr(Heat) heat = heat_new(own, (HeatOptions){.hop = LAST_HOP});
    HeatStyle style = {.verdicts = VERDICTS_ALL};
    int rows = draw_heat(canvas_frame(canvas_hidden(canvas), ""), heat, style);
    Canvas frame = canvas_cut_bottom(&canvas, MIN(MAX(rows, 3) + FRAME, canvas.height * 2 / 3));
    draw_heat(canvas_frame(frame, title), heat, style);
    panel_footnote(frame, "F4 pin · Esc done");
    return canvas;
}

/* ---- The whole ---- */

static Matrix *matrix_of(const Review *review)
{
    if (review_model(review)->label_count > MATRIX_LABELS_MOST)
        return NULL;
    json_auto_t *scores = scores_to_json(review->standing.scores);
    return matrix_new(scores);
}

/* Each returns what is left for the examples. */
static Canvas draw_beside(Canvas canvas, const Scene *scene, const Matrix *matrix, int width)
{
    enum { SCORES_LEAST = 4 + FRAME, SCORES_AMPLE = SCORES_LEAST + 5 };
    int rows = canvas.height - (canvas.height >= 2 * SCORES_AMPLE ? SCORES_AMPLE : SCORES_LEAST);
    if (matrix)
        rows = MIN(rows, 3 * matrix->size + 1 + 2 * FRAME);
    draw_confusions(canvas_part(canvas, 0, 0, width, rows), scene, matrix);
    draw_scores(canvas_part(canvas, 0, rows, width, canvas.height - rows), scene,
                scene->desk->errors->review);
    return canvas_part(canvas, width, 0, canvas.width - width, canvas.height);
}

static Canvas draw_above(Canvas canvas, const Scene *scene, const Matrix *matrix, int width)
{
    int rows = MAX(matrix ? matrix->size + 1 : canvas.height / 4, 4) + FRAME;
    rows = MIN(rows, MAX(canvas.height / 2, 4 + FRAME));
    if (canvas.height - rows < LIST_ROWS_LEAST || canvas.width < 2 * SIDE_LEAST)
        return canvas;
    width = CLAMP(width, canvas.width / 2, canvas.width - SIDE_LEAST);
    draw_confusions(canvas_part(canvas, 0, 0, width, rows), scene, matrix);
    draw_scores(canvas_part(canvas, width, 0, canvas.width - width, rows), scene,
                scene->desk->errors->review);
    return canvas_part(canvas, 0, rows, canvas.width, canvas.height - rows);
}

/* With no room for the table, the chief score goes on the list's frame. */
static void draw_accuracy(Canvas frame, const Review *review)
{
    int x = canvas_print(frame, 2, frame.height - 1, INK_MUTED, " accuracy %.1f ",
                         review->standing.accuracy);
    if (json_object_size(review->slice))
        canvas_print(frame, x, frame.height - 1, INK_MUTED, "· all %.1f ",
                     review->grades->whole.accuracy);
}

static void draw_waiting(Canvas canvas, const Scene *scene)
{
    const char *failure = scene->desk->errors->failure;
    Canvas inside = canvas_frame(canvas, "errors");
    if (failure && text_width(failure) > inside.width)
        canvas_paragraph(inside, INK_MUTED, failure);
    else
        panel_placeholder(inside, !scene->run ? NO_RUN_ADVICE
                                              : failure ?: "answering the examples…");
    if (failure && json_object_size(scene->desk->errors->slice))
        panel_footnote(canvas, "Alt-0 drops the slice");
}

void panel_errors(Canvas canvas, Scene *scene)
{
    Browser *browser = scene->desk->errors;
    browser_follow(browser);
    if (!browser->review) {
        draw_waiting(canvas, scene);
        return;
    }
    if (browser->editing)
        canvas = draw_edited(canvas, scene->desk);
    g_autoptr(Matrix) matrix = matrix_of(browser->review);
    int width = MAX(matrix ? draw_matrix_least_width(matrix) + MARGINS : 0, SIDE_LEAST);
    Canvas list = canvas.width - width >= LIST_AMPLE && canvas.height >= BESIDE_ROWS_LEAST
                      ? draw_beside(canvas, scene, matrix, MAX(width, MIN(canvas.width / 3, 48)))
                      : draw_above(canvas, scene, matrix, width);
    panel_examples(list, scene);
    if (list.width == canvas.width && list.height == canvas.height)
        draw_accuracy(list, browser->review);
}

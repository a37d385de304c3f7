/* The examples of a confusion cell, each with its attention. A long text is cut down to the part
 * about its term or its heaviest word; the chosen example has more room. */
#include "tui/panels/errors.h"

#include "sessions/digits.h"
#include "sessions/figures/report_errors.h"
#include "tui/draw/heat_columns.h"

enum { NUMBER_WIDTH = 6, ASPECT_MOST = 16, LINES_MOST = 2, AHEAD = 2 };

typedef struct {
    Browser *browser;
    const Model *model;
    int label, aspect, words; /* the widths of one label and of the category; where words start */
    int gap;                  /* blank rows after an example */
} List;

/* ---- An excerpt ---- */

static int word_width(Canvas canvas, const Heat *heat, int index)
{
    g_autofree char *text = word_text(canvas, heat, heat->rows, heat->rows->lines, index);
    return text_width(text) + 1;
}

/* As early a start as keeps the heaviest word in sight, and the term too if both fit. */
static int first_word(Canvas canvas, const Heat *heat, int lines)
{
    const HeatRow *row = heat->rows;
    int heaviest = 0, term = -1, room = lines * canvas.width * 2 / 3;
    for (int i = 0; i < row->word_count; i++) {
        heaviest = row->lines->values[i] > row->lines->values[heaviest] ? i : heaviest;
        term = row->words[i].term ? i : term;
    }
    int first = MAX(heaviest, term) + 1;
    while (first > 0 && (room -= word_width(canvas, heat, first - 1)) >= 0)
        first--;
    return MIN(first, term >= 0 ? MAX(term - 3, 0) : heaviest);
}

/* Draws from word `first` until `lines` are full. Returns the lines used, or one more if it cut. */
static int flow_words(Canvas canvas, const Heat *heat, int first, int lines)
{
    const HeatRow *row = heat->rows;
    int x = first ? canvas_text(canvas, 0, 0, INK_MUTED, "… ") : 0, y = 0;
    for (int i = first; i < row->word_count; i++) {
        g_autofree char *text = word_text(canvas, heat, heat->rows, heat->rows->lines, i);
        int reserved = y + 1 == lines && i + 1 < row->word_count ? 2 : 0;
        if (i > first && x + text_width(text) + reserved > canvas.width) {
            if (++y == lines)
                return canvas_put(canvas, x, y - 1, INK_MUTED, U'…'), lines + 1;
            x = 0;
        }
        if (x && i > first && row->words[i].term && row->words[i - 1].term)
            canvas_put(canvas, x - 1, y, UNDERLINE, ' ');
        x = canvas_fit(canvas, x, y, canvas.width - x, word_pen(row, row->lines, i), text) + 1;
    }
    return y + 1;
}

static bool rest_fits(Canvas canvas, const Heat *heat, int first, int lines)
{
    return flow_words(canvas_hidden(canvas), heat, first, lines) <= lines;
}

static int draw_excerpt(Canvas canvas, const Heat *heat, int lines)
{
    int first = rest_fits(canvas, heat, 0, lines) ? 0 : first_word(canvas, heat, lines);
    while (first > 0 && rest_fits(canvas, heat, first - 1, lines))
        first--;
    int used = flow_words(canvas, heat, first, lines);
    return MIN(used, lines);
}

/* Until its attention comes. */
static int draw_bare(Canvas canvas, const char *text, int lines)
{
    g_autofree char *start = g_strndup(text, text_prefix(text, lines * canvas.width));
    int used = canvas_paragraph(canvas_part(canvas, 0, 0, canvas.width, lines), INK_TEXT, start);
    return CLAMP(used, 1, lines);
}

/* ---- An example ---- */

/* Three letters say "negative" better than "ne…" does. */
static void draw_label(Canvas canvas, int x, const List *list, int label, Pen weight)
{
    const char *name = list->model->labels[label];
    g_autofree char *text =
        g_strndup(name, list->label > 3 ? strlen(name) : (size_t)text_prefix(name, 3));
    panel_label(canvas, x, list->label, palette_label(name) | weight, text);
}

static int draw_example(Canvas canvas, const List *list, int index, int lines)
{
    const Browser *browser = list->browser;
    const Grade *grade = grade_at(browser->listed, index);
    const Example *example = cases_example(browser->review->grades->cases, grade->index);
    Pen weight = index == browser->cursor ? BOLD : 0;
    int x = GUTTER;
    if (weight)
        canvas_put(canvas, 0, 0, INK_ACCENT | BOLD, U'▸');
    if (list->label) {
        draw_label(canvas, x, list, grade->gold, weight);
        x = canvas_text(canvas, x + list->label, 0, INK_MUTED, " → ");
        draw_label(canvas, x, list, grade->predicted, weight);
        x += list->label + 1;
    }
    canvas_print(canvas, x, 0, weight ?: INK_MUTED, "%.2f", grade->confidence);
    if (list->aspect)
        canvas_fit(canvas, x + NUMBER_WIDTH, 0, list->aspect - 2, INK_ACCENT, example->aspect);
    const Heat *heat = gallery_heat(browser->gallery, grade);
    Canvas words = canvas_from(canvas, list->words, 0);
    return heat ? draw_excerpt(words, heat, lines) : draw_bare(words, example->text, lines);
}

/* ---- The list ---- */

static int widest(char *const *names)
{
    int width = 0;
    for (; *names; names++)
        width = MAX(width, text_width(*names));
    return width;
}

static List list_of(Canvas inside, Browser *browser)
{
    List list = {browser, review_model(browser->review), .gap = inside.grid->height >= 32};
    if (MIN(browser->cell.gold, browser->cell.predicted) == ANY_LABEL) {
        bool is_short = list.model->label_count <= 3 && inside.width < 110;
        list.label = MIN(widest(list.model->labels), is_short ? 3 : MAX(inside.width / 8, 4));
    }
    if (list.model->settings->task == TASK_CATEGORY)
        list.aspect = MIN(widest(list.model->categories), MIN(ASPECT_MOST, inside.width / 6)) + 2;
    list.words = GUTTER + (list.label ? 2 * list.label + 4 : 0) + NUMBER_WIDTH + list.aspect;
    return list;
}

static int lines_for(Canvas inside, const List *list, int index)
{
    return index == list->browser->cursor ? MAX(inside.height / 3, LINES_MOST)
                                          : LINES_MOST + list->gap;
}

static int rows_of(Canvas inside, const List *list, int index)
{
    return draw_example(canvas_hidden(inside), list, index, lines_for(inside, list, index)) +
           list->gap;
}

static void keep_cursor_in_sight(Canvas inside, const List *list)
{
    Browser *browser = list->browser;
    int first = browser->cursor, room = inside.height + list->gap - rows_of(inside, list, first);
    while (first > browser->top && (room -= rows_of(inside, list, first - 1)) >= 0)
        first--;
    browser->top = first;
}

static void draw_page(Canvas inside, const Scene *scene, const List *list)
{
    int index = list->browser->top;
    for (int y = 0; y < inside.height && index < (int)list->browser->listed->len; index++) {
        int lines = MIN(lines_for(inside, list, index), inside.height - y);
        int rows = draw_example(canvas_from(inside, 0, y), list, index, lines);
        Canvas area = canvas_part(inside, 0, y, inside.width, rows);
        if (index == list->browser->cursor)
            targets_add(scene->targets, area, GESTURE_CLICK, "example edit");
        else
            targets_add(scene->targets, area, GESTURE_CLICK, "example %d", index + 1);
        y += rows + list->gap;
    }
}

static Canvas draw_frame(Canvas canvas, const Browser *browser)
{
    ConfusionCell cell = browser->cell;
    g_autofree char *what =
        report_cell_title(browser->listed->len, review_label(browser->review, cell.gold),
                          review_label(browser->review, cell.predicted));
    g_autofree char *slice = slice_text(browser->review->slice);
    g_autofree char *title = g_strconcat(what, *slice ? " · " : "", slice, NULL);
    return canvas_frame(canvas, title);
}

static void draw_foot(Canvas canvas, const Browser *browser)
{
    const Grade *grade = grade_at(browser->listed, browser->cursor);
    const Heat *heat = canvas.width >= 76 ? gallery_heat(browser->gallery, grade) : NULL;
    g_autofree char *note = g_strdup_printf(
        "%s%s↑ ↓ %s of %s", heat ? heat->title : "", heat ? " · " : "",
        digits_count(browser->cursor + 1).text, digits_count(browser->listed->len).text);
    panel_footnote(canvas, note);
}

void panel_examples(Canvas canvas, Scene *scene)
{
    Browser *browser = scene->desk->errors;
    Canvas inside = draw_frame(canvas, browser);
    if (!browser->listed->len) {
        panel_placeholder(inside, browser->review->passed->len
                                      ? "no examples here"
                                      : "no example passes; Alt-0 shows them all");
        return;
    }
    List list = list_of(inside, browser);
    int count = browser->listed->len, page = MAX(inside.height / (LINES_MOST + list.gap), 1);
    browser_move(browser, scene->desk->pages * page);
    int first = CLAMP(browser->top, browser->cursor - inside.height, browser->cursor);
    first = MAX(first - AHEAD, 0);
    gallery_want(browser->gallery, browser->review->grades, grade_at(browser->listed, first),
                 MIN(inside.height + 2 * AHEAD + 1, count - first), scene->desk->hop - 1);
    keep_cursor_in_sight(inside, &list);
    targets_add_wheel(scene->targets, canvas, "example previous", "example next");
    draw_page(inside, scene, &list);
    draw_foot(canvas, browser);
}

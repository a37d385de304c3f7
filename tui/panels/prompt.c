/* The line being edited, which wraps, and its completions. */
#include "tui/panels/panels.h"

#include "scripting/line.h"
#include "scripting/typing.h"

typedef struct {
    int x, y;
} Place;

static const char *label_of(const Scene *scene)
{
    return scene->prompt.label
               ?: console_wants_more(scene->console) ? "  ...> "
              : scene->sentence                      ? " text> "
                                                     : "dymem> ";
}

/* Returns the number of rows, and where the cursor is among them. */
static int draw_line(Canvas canvas, const Scene *scene, Place *cursor)
{
    const char *line = scene->prompt.line;
    const char *order = typing_order(line);
    int command =
        !scene->sentence && line_command(order) ? (int)(order - line + strspn(order, " ")) : -1;
    int lit = command < 0 ? 0 : command + (int)strcspn(line + command, " \t\n");
    int start = canvas_text(canvas, 0, 0, INK_ACCENT | BOLD, label_of(scene));
    Place at = {start, 0};
    start = start < canvas.width / 4 ? start : 0;
    for (int i = 0, length;; i += length) {
        char character[32] = "";
        length = text_prefix(line + i, 0);
        memcpy(character, line + i, MIN(length, (int)sizeof character - 1));
        if (at.x + MAX(text_width(character), 1) > canvas.width)
            at = (Place){start, at.y + 1};
        if (i <= scene->prompt.point)
            *cursor = at;
        if (!line[i])
            return at.y + 1;
        if (line[i] == '\n')
            at = (Place){start, at.y + 1};
        else
            at.x = canvas_text(canvas, at.x, at.y, i < lit ? BOLD : INK_TEXT, character);
    }
}

int panel_prompt_rows(Canvas canvas, const Scene *scene)
{
    Place cursor;
    return draw_line(canvas_hidden(canvas), scene, &cursor);
}

void panel_prompt(Canvas canvas, const Scene *scene, int *cursor_x, int *cursor_y)
{
    Place cursor = {0};
    draw_line(canvas_hidden(canvas), scene, &cursor);
    int hidden = MAX(cursor.y - canvas.height + 1, 0);
    draw_line(canvas_from(canvas, 0, -hidden), scene, &cursor);
    if (!*scene->prompt.line && !scene->prompt.label && typing_wants_sentences(scene->desk) &&
        !console_wants_more(scene->console))
        canvas_fit(canvas, cursor.x + 1, 0, canvas.width - cursor.x - 1, INK_MUTED | ITALIC,
                   "type a sentence, or / for a command");
    *cursor_x = canvas.x + cursor.x;
    *cursor_y = canvas.y + cursor.y - hidden;
}

void panel_choices(Canvas canvas, const Scene *scene)
{
    enum { GAP = 2 };
    const GPtrArray *choices = scene->prompt.choices;
    if (!choices)
        return;
    int count = choices->len, width = GAP;
    for (int i = 0; i < count; i++)
        width = MAX(width, text_width(choices->pdata[i]) + GAP);
    int columns = MAX((canvas.width - MARGINS + GAP) / width, 1);
    int rows = CLAMP((count + columns - 1) / columns, 1, MAX(canvas.height / 2, 1));
    canvas = canvas_part(canvas, 0, canvas.height - rows - FRAME, canvas.width, rows + FRAME);
    for (int y = 0; y < canvas.height; y++)
        canvas_fill(canvas, 0, y, canvas.width, INK_TEXT, ' ');
    g_autofree char *title = g_strdup_printf("%d choices", count);
    Canvas inside = canvas_frame(canvas, title);
    for (int i = 0; i < MIN(count, rows * columns); i++)
        canvas_fit(inside, i / rows * width, i % rows, inside.width, INK_TEXT, choices->pdata[i]);
}

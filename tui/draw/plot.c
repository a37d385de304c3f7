#include "tui/draw/plot.h"

enum { NAMED_AXIS = 24 };

/* The axis runs from the middle of the last row to that of the first, where its labels are. */
int plot_row(Canvas area, const Axis *y, double value)
{
    int count = (area.height - 1) * 4 + 1;
    return count - axis_place(y, value, count);
}

Canvas plot_y_axis(Canvas canvas, const Axis *y)
{
    Tick ticks[MOST_TICKS];
    int count = axis_ticks(y, ticks), x = 0;
    for (int i = 0; i < count; i++)
        x = MAX(x, text_width(ticks[i].label));
    Canvas area = canvas_part(canvas, x + 1, 0, canvas.width - x - 1, canvas.height - PLOT_FOOT);
    if (area.width < 2)
        return (Canvas){0};
    for (int row = 0; row < area.height; row++)
        canvas_put(canvas, x, row, INK_FAINT, U'│');
    for (int i = 0, below = -1; i < count; i++) {
        int row = plot_row(area, y, ticks[i].value) / 4;
        if (row == below)
            continue;
        canvas_right(canvas, x, below = row, INK_MUTED, "%s", ticks[i].label);
        canvas_put(canvas, x, row, INK_FAINT, U'┤');
    }
    return area;
}

void plot_x_axis(Canvas canvas, Canvas area, const Axis *x, const Tick *ticks, int count,
                 const char *name)
{
    Canvas foot =
        canvas_part(canvas, area.x - canvas.x - 1, area.height, area.width + 1, PLOT_FOOT);
    canvas_put(foot, 0, 0, INK_FAINT, U'╰');
    canvas_fill(foot, 1, 0, area.width, INK_FAINT, U'─');
    int room = foot.width;
    if (name && room >= NAMED_AXIS) /* on a shorter one, the numbers matter more */
        room = canvas_right(foot, room, 1, INK_MUTED, " %s", name);
    for (int i = 0, free = 0; i < count; i++) {
        int length = text_width(ticks[i].label);
        int column = 1 + axis_place(x, ticks[i].value, area.width * 2) / 2;
        int start = MAX(column - (length - 1) / 2, 0);
        if (!name) /* then a label may shift, so long as it stays under its tick */
            start = MIN(MIN(MAX(start, free), column), room - length);
        if (start < free || start + length > room)
            continue;
        canvas_put(foot, column, 0, INK_FAINT, U'┬');
        free = canvas_text(foot, start, 1, INK_MUTED, ticks[i].label) + 1;
    }
}

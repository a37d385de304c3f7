/* The commands and the keys, side by side where there is room. */
#include "tui/panels/panels.h"

#include "scripting/help.h"

enum { TWO_COLUMNS = 110, GAP = 4 };

static int draw_topic(Canvas canvas, const char *topic)
{
    json_auto_t *help = help_on(topic, NULL);
    g_autoptr(Figures) figures = figures_new();
    help_report(help, figures);
    return draw_figures(canvas, figures);
}

static int draw_help(Canvas canvas)
{
    int y = canvas_paragraph(canvas, INK_MUTED,
                             "Type a command, or any line of Lua. There is more in help COMMAND, "
                             "help settings and help lua.") +
            1;
    if (canvas.width < TWO_COLUMNS) {
        y += draw_topic(canvas_from(canvas, 0, y), "commands") + 1;
        return y + draw_topic(canvas_from(canvas, 0, y), "keys");
    }
    int left = MIN(canvas.width * 3 / 5, 84);
    int commands = draw_topic(canvas_part(canvas, 0, y, left, canvas.height), "commands");
    int keys = draw_topic(canvas_from(canvas, left + GAP, y), "keys");
    return y + MAX(commands, keys);
}

void panel_help(Canvas canvas, Scene *scene)
{
    Canvas inside = canvas_frame(canvas, "help");
    int rows = draw_help(canvas_hidden(inside));
    draw_help(panel_scroll(canvas, inside, scene, rows));
}

/* The log, when it has the screen to itself. */
#include "tui/panels/panels.h"

void panel_log(Canvas canvas, Scene *scene)
{
    int below = log_draw(scene->log, canvas_frame(canvas, "log"), scene->desk->pages);
    g_autofree char *more = g_strdup_printf("%d more · PgDn ↓ · Esc closes", below);
    panel_wheel(canvas, scene);
    if (below)
        panel_footnote(canvas, more);
    else if (scene->desk->view != VIEW_LOG)
        panel_footnote(canvas, "Esc closes");
}

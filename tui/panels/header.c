/* The top row: the views, and the selected run. */
#include "tui/panels/panels.h"

#include "scripting/views.h"
#include "sessions/fields.h"

static int draw_tab(Canvas canvas, int x, View view, bool current)
{
    const char *name = view_choices[view];
    Pen lit = canvas.grid->plain ? REVERSE : INK_COOL + 2;
    x = canvas_print(canvas, x, 0, current ? lit : INK_ACCENT, " %d", view + 1);
    return canvas_print(canvas, x, 0, current ? lit | BOLD : INK_MUTED, " %c%s ",
                        g_ascii_toupper(*name), name + 1);
}

/* The facts that matter least come last, and go first when room is short. */
static void draw_run(Canvas canvas, int start, const Run *run)
{
    g_autoptr(GString) facts = g_string_new(NULL);
    double speed = run->examples_per_s;
    if (*text_at(run->summary, "source"))
        g_string_append_printf(facts, " · %s", text_at(run->summary, "source"));
    if (run->state == RUN_TRAINING && speed > 0) {
        g_string_append_printf(facts, " · %.*f%s ex/s", speed >= 1e3 && speed < 1e4,
                               speed < 1e3 ? speed : speed / 1e3, speed < 1e3 ? "" : "k");
        if (json_object_get(json_object_get(run->summary, "machine"), "gpu"))
            g_string_append(facts, " · gpu");
        else
            g_string_append_printf(facts, " · cpu×%d", run->threads);
    }
    int room = canvas.width - 1 - start, name = MIN(text_width(run->name), room);
    while (facts->len && name + text_width(facts->str) > room)
        g_string_truncate(facts, g_strrstr(facts->str, " · ") - facts->str);
    int x = canvas_right(canvas, canvas.width - 1, 0, INK_MUTED, "%s", facts->str);
    canvas_fit(canvas, x - name, 0, name, BOLD, run->name);
}

void panel_header(Canvas canvas, const Scene *scene)
{
    int x = canvas_text(canvas, 1, 0, INK_BAD | BOLD, "dy");
    x = canvas_text(canvas, x, 0, BOLD, "mem ") + 1;
    for (View view = 0; view < VIEW_HELP; view++) {
        int start = x;
        x = draw_tab(canvas, x, view, view == scene->desk->view);
        targets_add(scene->targets, canvas_part(canvas, start, 0, x - start, 1), GESTURE_CLICK,
                    "view %s", view_choices[view]);
    }
    if (scene->run && scene->desk->view != VIEW_SWEEP)
        draw_run(canvas, x + 2, scene->run);
}

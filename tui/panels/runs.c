/* The workspace's runs. The page shown is the one with the selected run, and paging moves that. */
#include "tui/panels/panels.h"

#include "sessions/figures/report.h"

void panel_runs(Canvas canvas, Scene *scene)
{
    Workbench *workbench = scene->desk->workbench;
    const GPtrArray *runs = workbench_runs(workbench);
    Canvas inside = canvas_frame(canvas, "runs");
    guint found = 0;
    if (!g_ptr_array_find((GPtrArray *)runs, scene->run, &found)) {
        panel_placeholder(inside, "start a run with: train data=demo");
        return;
    }
    int count = runs->len, page = MAX(inside.height - 1, 1);
    int selected = CLAMP((int)found + scene->desk->pages * page, 0, count - 1);
    if (selected != (int)found)
        workbench_select(workbench, runs->pdata[selected]);
    scene->scroll = CLAMP(scene->scroll, MAX(selected - page + 1, 0), selected);
    scene->scroll = MIN(scene->scroll, MAX(count - page, 0));

    json_auto_t *summaries = json_array();
    for (int i = scene->scroll; i < MIN(count, scene->scroll + page); i++)
        json_array_append(summaries, ((Run *)runs->pdata[i])->summary);
    g_autoptr(Tabular) table = report_runs_table(summaries);
    int y = 1 + selected - scene->scroll;
    draw_table(canvas_from(inside, 2, 0), table);
    canvas_put(inside, 0, y, INK_ACCENT | BOLD, U'▸');
    canvas_fit(inside, 2, y, (inside.width - 2) * 2 / 5, INK_ACCENT | BOLD,
               tabular_cell(table, y, 0)->text);
    g_autofree char *note = g_strdup_printf("%d of %d · F7 ↑  F8 ↓", selected + 1, count);
    panel_footnote(canvas, note);
}

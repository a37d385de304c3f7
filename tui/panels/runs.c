/* The workspace's runs. The page shown is the one with the selected run, and paging moves that. */
#include "tui/panels/panels.h"

#include "scripting/browse.h"
#include "sessions/digits.h"
#include "sessions/fields.h"
#include "sessions/query.h"

enum { GUTTER = 4 };

/* A charted run has its curve's colour; the dot is filled if the run is marked. */
static void draw_dot(Canvas line, const Scene *scene, const GPtrArray *charted,
                     const RosterRow *row)
{
    for (guint i = 0; charted->len > 1 && i < charted->len; i++) {
        Run *run = charted->pdata[i];
        if (g_str_equal(row->members ? text_at(run->summary, "group") : run->name, row->name))
            canvas_put(line, 0, 0, chart_run_ink((Run **)charted->pdata, charted->len, run),
                       g_ptr_array_find(scene->desk->marked, run, NULL) ? U'●' : U'○');
    }
    if (charted->len == 1 && scene->desk->marked->len && !row->members &&
        g_str_equal(((Run *)*charted->pdata)->name, row->name))
        canvas_put(line, 0, 0, INK_SERIES, U'●');
}

static void draw_row_marks(Canvas line, const Scene *scene, const RosterRow *row, bool selected)
{
    if (selected)
        canvas_put(line, 2, 0, INK_ACCENT | BOLD, U'▸');
    if (selected || row->members)
        canvas_emphasise(canvas_part(line, GUTTER, 0, line.width, 1), selected);
    targets_add(scene->targets, line, GESTURE_CLICK, "pick %s", row[!!row->members].name);
    targets_add(scene->targets, line, GESTURE_RIGHT_CLICK, "mark %s", row->name);
    targets_add(scene->targets, canvas_part(line, 0, 0, 2, 1), GESTURE_CLICK, "mark %s", row->name);
}

/* A click on a heading sorts by it, and a second one reverses that. */
static void draw_headings(Canvas line, const Scene *scene, const Roster *roster,
                          const Tabular *table)
{
    const char *sort = scene->desk->listing.sort ?: "";
    for (int column = 0, x = 0, width; column < table->columns; column++, x += width + TABLE_GAP) {
        const char *key = roster_key(roster, column);
        width = draw_table_column_width(table, column, line.width);
        if (x + width > line.width)
            break;
        targets_add(scene->targets, canvas_part(line, x, 0, width, 1), GESTURE_CLICK, "sort %s%s",
                    g_str_equal(key, sort) ? "-" : "", key);
        int length = text_width(tabular_cell(table, 0, column)->text);
        if (g_str_equal(key, sort + (*sort == '-')))
            canvas_put(line, x + (table->numeric[column] ? width : length), 0, INK_ACCENT | BOLD,
                       query_descends(sort) ? U'↓' : U'↑');
    }
}

static Canvas draw_frame(Canvas canvas, const Scene *scene, const Roster *roster)
{
    const Listing *listing = &scene->desk->listing;
    long shown = json_array_size(roster->summaries),
         all = workbench_runs(scene->desk->workbench)->len;
    g_autoptr(GString) title = g_string_new(digits_count(shown).text);
    if (listing->filter)
        g_string_append_printf(title, " of %s runs · %s", digits_count(all).text, listing->filter);
    else
        g_string_append(title, shown == 1 ? " run" : " runs");
    if (listing->sort)
        g_string_append_printf(title, " · by %s", listing->sort);
    Canvas inside = canvas_frame(canvas, title->str);
    if (!shown)
        panel_placeholder(inside,
                          all ? "no run passes; filter alone shows them all" : NO_RUN_ADVICE);
    else
        panel_footnote(canvas, "F7 ↑  F8 ↓ · F9 mark · Alt-o sort · filter TERMS");
    targets_add_wheel(scene->targets, canvas, "pick previous", "pick next");
    return inside;
}

void panel_runs(Canvas canvas, Scene *scene, const GPtrArray *charted)
{
    const Roster *roster = browse_roster(scene->desk);
    Canvas inside = draw_frame(canvas, scene, roster);
    int count = roster->rows->len, page = MAX(inside.height - 1, 1);
    int selected = scene->run ? roster_find(roster, scene->run->name) : -1;
    if (!count)
        return;
    if (selected >= 0) {
        int top = selected - (selected && page > 1 && roster_row(roster, selected - 1)->members);
        scene->scroll = CLAMP(scene->scroll, selected - page + 1, top);
    }
    scene->scroll = CLAMP(scene->scroll, 0, MAX(count - page, 0));
    int below = count - page - scene->scroll;
    if (count > page && canvas.width >= 76)
        canvas_print(canvas, 2, canvas.height - 1, INK_MUTED, " %s ↑  %s ↓ ",
                     digits_count(scene->scroll).text, digits_count(below).text);
    g_autoptr(Tabular) table = roster_table(roster, scene->scroll, page);
    draw_table(canvas_from(inside, GUTTER, 0), table);
    draw_headings(canvas_from(inside, GUTTER, 0), scene, roster, table);
    for (int y = 1; y < tabular_rows(table); y++) {
        Canvas line = canvas_part(inside, 0, y, inside.width, 1);
        const RosterRow *row = roster_row(roster, scene->scroll + y - 1);
        draw_dot(line, scene, charted, row);
        draw_row_marks(line, scene, row, scene->scroll + y - 1 == selected);
    }
}

/* Prior paths as brackets under their words. Each takes the first lane with room for it and its
 * label, and those that count most choose first, so they lie nearest the sentence. */
#include "tui/draw/lattice.h"

typedef struct {
    int lane, from, to; /* columns, with the label */
} Claim;

static int claim_lane(GArray *claims, int lane, int from, int to)
{
    for (guint i = 0; i < claims->len;) {
        const Claim *other = &g_array_index(claims, Claim, i++);
        if (other->lane == lane && from <= other->to && other->from <= to)
            lane++, i = 0;
    }
    g_array_append_vals(claims, &(Claim){lane, from, to}, 1);
    return lane;
}

/* An end that lies on another line is left open. */
static void draw_bracket(Canvas lane, const HeatPath *path, Pen pen, Stretch at, bool starts,
                         bool ends)
{
    static const gunichar strokes[][4] = {
        [PATH_NEUTRAL] = U"╰┄╯╵", [PATH_POLAR] = U"╰─╯╵", [PATH_LEADING] = U"┗━┛╹"};
    const gunichar *stroke = strokes[path->rank];
    canvas_fill(lane, at.from, 0, at.to - at.from, pen, stroke[1]);
    if (starts)
        canvas_put(lane, at.from, 0, pen, stroke[0]);
    if (ends)
        canvas_put(lane, at.to - 1, 0, pen, stroke[starts && at.to - at.from == 1 ? 3 : 2]);
}

/* Where a label goes that is too wide for its bracket. */
static int beside(Stretch at, int width, int room)
{
    return at.to + width <= room || at.from < width ? at.to : at.from - width;
}

int draw_lattice(Canvas canvas, const HeatRow *row, const Stretch *places, Stretch words,
                 PathDetail detail)
{
    g_autoptr(GArray) claims = g_array_new(false, false, sizeof(Claim));
    int lanes = 0, polar_lanes = 0;
    for (const HeatPath *path = row->paths; path < row->paths + row->path_count; path++) {
        int first = MAX(path->first, words.from), end = MIN(path->end, words.to);
        bool neutral = path->rank == PATH_NEUTRAL, ends = end == path->end;
        if (first >= end || (neutral && detail == DETAIL_POLAR))
            continue;
        Stretch at = {places[first].from, places[end - 1].to};
        bool inside = text_width(path->label) + 2 <= at.to - at.from;
        bool labelled = ends && (!neutral || (inside && detail == DETAIL_FULL));
        int width = labelled ? text_width(path->label) : 0;
        int x =
            inside || !labelled ? (at.from + at.to - width) / 2 : beside(at, width, canvas.width);
        int lane =
            claim_lane(claims, neutral ? polar_lanes : 0, MIN(at.from, x), MAX(at.to, x + width));
        Pen pen = path->ink | (path->rank == PATH_LEADING ? BOLD : 0);
        draw_bracket(canvas_from(canvas, 0, lane), path, pen, at, first == path->first, ends);
        if (labelled)
            canvas_text(canvas, x, lane, path->rank == PATH_POLAR ? INK_MUTED : pen, path->label);
        lanes = MAX(lanes, lane + 1);
        polar_lanes = neutral ? polar_lanes : lanes;
    }
    return lanes;
}

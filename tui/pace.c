#include "tui/pace.h"

enum { LEAST_REST_MS = 50, MOST_REST_MS = 2000, BYTES_PER_MS = 24 };

/* About what ncurses sends to move the cursor, and to change colours in 24 bits. */
enum { MOVE_BYTES = 8, PEN_BYTES = 36 };

static int bytes_between(const Grid *before, const Grid *after)
{
    int bytes = 0;
    Pen pen = INK_TEXT;
    bool adjoins = false;
    for (size_t i = 0; i < (size_t)after->width * after->height; i++) {
        const GridCell *cell = &after->cells[i];
        bool changed = memcmp(cell, &before->cells[i], sizeof *cell) != 0;
        if (changed) {
            bytes += (adjoins ? 0 : MOVE_BYTES) + (cell->pen == pen ? 0 : PEN_BYTES) +
                     g_unichar_to_utf8(cell->glyphs[0], NULL);
            pen = cell->pen;
        }
        adjoins = changed;
    }
    return bytes;
}

int pace_rest_ms(const Grid *before, const Grid *after)
{
    int rest = before ? bytes_between(before, after) / BYTES_PER_MS : 0;
    return CLAMP(rest, LEAST_REST_MS, MOST_REST_MS);
}

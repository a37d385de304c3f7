/* A shell command to be copied from the screen: every row but the last ends in a backslash. */
#include "tui/draw/draw.h"

enum { INDENT = 4, LEAST_WIDTH = 12 };

/* Whether single quotes are open after the text, given whether they were before. */
static bool ends_quoted(const char *text, const char *end, bool quoted)
{
    for (; text < end; text++) {
        if (*text == '\'')
            quoted = !quoted;
        else if (*text == '\\' && !quoted)
            text++;
    }
    return quoted;
}

/* After the last space between words; or failing that in a word, but not within an escape. */
static const char *break_before(const char *text, const char *end, bool quoted, bool *at_space)
{
    for (const char *at = end; at > text + 1; at--)
        if (at[-1] == ' ' && !ends_quoted(text, at, quoted))
            return *at_space = true, at;
    *at_space = false;
    return end - (end[-1] == '\\' && !ends_quoted(text, end - 1, quoted));
}

int draw_command(Canvas canvas, const char *text)
{
    bool quoted = false, at_space = false;
    for (int y = 0;; y++) {
        int x = canvas_text(canvas, at_space ? INDENT : 0, y, INK_ACCENT, quoted ? "'" : "");
        int room = MAX(canvas.width, LEAST_WIDTH) - x;
        if (!text[text_prefix(text, room)]) {
            canvas_text(canvas, x, y, INK_ACCENT, text);
            return y + 1;
        }
        const char *end = break_before(text, text + text_prefix(text, room - 2), quoted, &at_space);
        g_autofree char *part = g_strndup(text, end - text);
        quoted = ends_quoted(text, end, quoted);
        x = canvas_print(canvas, x, y, INK_ACCENT, "%s%s", part, quoted ? "'" : "");
        canvas_put(canvas, x, y, INK_MUTED, '\\');
        text = end;
    }
}

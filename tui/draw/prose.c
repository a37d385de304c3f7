#include "tui/draw/prose.h"

/* Text without its marks, and a pen for each byte. */
typedef struct {
    GString *text;
    GArray *pens;
} Styled;

/* The mark that closes the one at `at`, or NULL: so 2 * 3 and a lone ` stay as they are. */
static const char *closing_mark(const char *at)
{
    const char *end = (*at == '*' || *at == '`') && at[1] > ' ' ? strchr(at + 1, *at) : NULL;
    return end && end > at + 1 && end[-1] != ' ' ? end : NULL;
}

static void add_styled(Styled *styled, const char *text, const char *end, Pen pen)
{
    g_string_append_len(styled->text, text, end - text);
    for (; text < end; text++)
        g_array_append_val(styled->pens, pen);
}

static Styled styled_new(const char *text, Pen pen)
{
    Styled styled = {g_string_new(NULL), g_array_new(false, false, sizeof(Pen))};
    for (; *text; text++) {
        const char *end = closing_mark(text);
        if (end)
            add_styled(&styled, text + 1, end, *text == '*' ? INK_ACCENT | BOLD : INK_TEXT | BOLD);
        else
            add_styled(&styled, text, text + 1, pen);
        text = end ?: text;
    }
    return styled;
}

static void draw_row(Canvas canvas, const Styled *styled, int from, int to, bool centred)
{
    const Pen *pens = (const Pen *)styled->pens->data;
    g_autofree char *row = g_strndup(styled->text->str + from, to - from);
    int x = centred ? MAX(canvas.width - text_width(row), 0) / 2 : 0;
    for (int end = from; from < to; from = end) {
        while (end < to && pens[end] == pens[from])
            end++;
        g_autofree char *piece = g_strndup(styled->text->str + from, end - from);
        x = canvas_text(canvas, x, 0, pens[from], piece);
    }
}

static int draw_paragraph(Canvas canvas, const char *marked, ProseStyle style)
{
    Styled styled = styled_new(marked, style.pen);
    const char *text = styled.text->str;
    int y = 0;
    for (const char *at = text; *at; y++) {
        const char *end = at + text_prefix(at, canvas.width);
        end = memchr(at, '\n', end - at + 1) ?: (*end ? memrchr(at, ' ', end - at + 1) : end) ?: end;
        draw_row(canvas_from(canvas, 0, y), &styled, at - text, end - text, style.centred);
        at = end + strspn(end, " \n");
    }
    g_string_free(styled.text, true);
    g_array_unref(styled.pens);
    return y;
}

/* The length of the "- " or "12. " that starts an item; 0 for any other line, as after a year. */
static int marker_length(const char *line)
{
    int digits = (int)strspn(line, G_CSET_DIGITS);
    return digits <= 2 && g_str_has_prefix(line + digits, digits ? ". " : "- ") ? digits + 2 : 0;
}

/* Joins the lines of a paragraph or an item, and moves past them. */
static char *take_paragraph(char ***line)
{
    GString *text = g_string_new(*(*line)++);
    for (; **line && ***line && !marker_length(**line); (*line)++) {
        if (g_str_has_suffix(text->str, "\\"))
            text->str[text->len - 1] = '\n';
        else
            g_string_append_c(text, ' ');
        g_string_append(text, **line);
    }
    return g_string_free(text, false);
}

int draw_prose(Canvas canvas, const char *text, ProseStyle style)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++)
        g_strstrip(*line);
    int y = 0;
    for (char **line = lines; *line;) {
        if (!**line) {
            line++;
            continue;
        }
        y += y > 0 && style.air > (*line[-1] != '\0');
        g_autofree char *paragraph = take_paragraph(&line);
        int hang = style.centred ? 0 : marker_length(paragraph);
        if (hang && *paragraph == '-')
            canvas_put(canvas, 0, y, INK_ACCENT, U'•');
        else if (hang)
            canvas_print(canvas, 0, y, INK_ACCENT, "%.*s", hang, paragraph);
        y += draw_paragraph(canvas_from(canvas, hang, y), paragraph + hang, style);
    }
    return y;
}

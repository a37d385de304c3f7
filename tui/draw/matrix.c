#include "tui/draw/draw.h"

enum { NAME_LEAST = 4, NAME_MOST = 14, F1_WIDTH = 6, CELL_MOST = 12 };

static int name_width(const Matrix *matrix)
{
    int width = NAME_LEAST;
    for (int i = 0; i < matrix->size; i++)
        width = MAX(width, text_width(matrix->labels[i]));
    return MIN(width, NAME_MOST) + 1;
}

static int count_width(const Matrix *matrix)
{
    long most = 100;
    for (int i = 0; i < matrix->size * matrix->size; i++)
        most = MAX(most, matrix->counts[i]);
    return snprintf(NULL, 0, "%ld", most);
}

int draw_matrix_least_width(const Matrix *matrix)
{
    return name_width(matrix) + matrix->size * (count_width(matrix) + 2) + F1_WIDTH;
}

/* Three letters say "negative" better than "nega…" does. Where those are another label's too, the
 * letter at which the two part is given, as in "v…n" and "v…p". */
static char *abbreviation(const Matrix *matrix, const char *label)
{
    int start = text_prefix(label, 3);
    const char *parting = label;
    for (int i = 0; i < matrix->size; i++) {
        const char *own = label, *theirs = matrix->labels[i];
        while (theirs != own && *own && g_utf8_get_char(own) == g_utf8_get_char(theirs))
            own = g_utf8_next_char(own), theirs = g_utf8_next_char(theirs);
        parting = MAX(parting, own);
    }
    parting += strspn(parting, " _-");
    if (parting < label + start || !*parting)
        return g_strndup(label, start);
    return g_strdup_printf("%.*s…%.*s", text_prefix(label, 1), label, text_prefix(parting, 1),
                           parting);
}

static void draw_heading(Canvas cell, const Matrix *matrix, const char *label)
{
    bool fits = MAX(name_width(matrix) - 1, text_width(label)) + 1 < cell.width;
    g_autofree char *text = fits ? g_strdup(label) : abbreviation(matrix, label);
    canvas_text(cell, (cell.width - text_width(text) + 1) / 2, 0, INK_MUTED, text);
}

static void draw_cell(Canvas cell, const Matrix *matrix, int row, int column, int digits)
{
    Pen pen = matrix_ink(matrix, row, column);
    for (int y = 0; y < cell.height; y++)
        canvas_fill(cell, 0, y, cell.width, pen, ' ');
    canvas_right(cell, (cell.width + digits) / 2, (cell.height - 1) / 2,
                 row == column ? pen | BOLD : pen ?: INK_MUTED, "%ld",
                 matrix->counts[row * matrix->size + column]);
}

typedef struct {
    Canvas canvas; /* in the middle of the room */
    int names, width, height, end;
} Placing;

static Placing place(Canvas canvas, const Matrix *matrix)
{
    int size = MAX(matrix->size, 1), digits = count_width(matrix);
    /* A name is cut before a number is. */
    int names =
        CLAMP(canvas.width - size * (digits + 1) - F1_WIDTH, NAME_LEAST + 1, name_width(matrix));
    int width = CLAMP((canvas.width - names - F1_WIDTH) / size, digits + 1,
                      MAX(MAX(CELL_MOST, canvas.width / 7), digits));
    int height = (CLAMP((canvas.height - 1) / size, 1, MAX(width / 2, 1)) - 1) |
                 1; /* odd, to have a middle */
    int end = names + size * width + F1_WIDTH;
    canvas = canvas_from(canvas, MAX(0, (canvas.width - end) / 2),
                         MAX(0, (canvas.height - 1 - size * height) / 2));
    return (Placing){canvas, names, width, height, end};
}

static Canvas cell_at(const Placing *at, int row, int column)
{
    return canvas_part(at->canvas, at->names + column * at->width, 1 + row * at->height, at->width,
                       at->height);
}

void draw_matrix_cells(Canvas canvas, const Matrix *matrix, CellVisitor *visit, void *data)
{
    Placing at = place(canvas, matrix);
    int digits = count_width(matrix);
    canvas = at.canvas;
    canvas_text(canvas, 0, 0, INK_MUTED,
                at.names > 9 || (at.names == 9 && at.width > 5) ? "gold╲pred" : "gold");
    canvas_right(canvas, at.end, 0, INK_MUTED, "F1");
    for (int row = 0; row < matrix->size; row++) {
        int middle = 1 + row * at.height + (at.height - 1) / 2;
        draw_heading(canvas_part(canvas, at.names + row * at.width, 0, at.width, 1), matrix,
                     matrix->labels[row]);
        canvas_fit(canvas, 0, middle, at.names - 1, INK_TEXT, matrix->labels[row]);
        for (int column = 0; column < matrix->size; column++) {
            Canvas cell = cell_at(&at, row, column);
            draw_cell(cell, matrix, row, column, digits);
            if (visit && cell.top < cell.bottom && cell.x < cell.right)
                visit(cell, row, column, data);
        }
        canvas_right(canvas, at.end, middle, INK_TEXT, "%.1f", matrix->f1[row]);
    }
}

void draw_matrix(Canvas canvas, const Matrix *matrix)
{
    draw_matrix_cells(canvas, matrix, NULL, NULL);
}

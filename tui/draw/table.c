#include "tui/draw/draw.h"

enum { CUT_LEAST = 6 };

static int column_width(const Tabular *table, int column)
{
    int width = 0;
    for (int row = 0; row < tabular_rows(table); row++)
        width = MAX(width, text_width(tabular_cell(table, row, column)->text));
    return width;
}

int draw_table_column_width(const Tabular *table, int column, int room)
{
    int width = column_width(table, column);
    return MIN(width, room * 2 / 5);
}

int draw_table_width(const Tabular *table)
{
    int width = -TABLE_GAP;
    for (int column = 0; column < table->columns; column++)
        width += column_width(table, column) + TABLE_GAP;
    return width;
}

static int draw_row(Canvas canvas, const Tabular *table, int row, const int *widths)
{
    for (int column = 0, x = 0; column < table->columns; x += widths[column++] + TABLE_GAP) {
        const TabularCell *cell = tabular_cell(table, row, column);

        if (table->prose && column == table->columns - 1)
            return canvas_paragraph(canvas_from(canvas, x, 0), cell->ink, cell->text);
        if (x + widths[column] > canvas.width) {
            if (column == table->columns - 1 && !table->numeric[column] &&
                canvas.width - x >= CUT_LEAST)
                canvas_fit(canvas, x, 0, canvas.width - x, cell->ink, cell->text);
            break;
        }
        if (table->numeric[column])
            canvas_right(canvas, x + widths[column], 0, cell->ink, "%s", cell->text);
        else
            canvas_fit(canvas, x, 0, widths[column], cell->ink, cell->text);
    }
    return 1;
}

int draw_table(Canvas canvas, const Tabular *table)
{
    g_autofree int *widths = g_new(int, table->columns);
    for (int column = 0; column < table->columns; column++)
        widths[column] = draw_table_column_width(table, column, canvas.width);
    int y = 0;
    for (int row = !table->headed; row < tabular_rows(table); row++)
        y += draw_row(canvas_from(canvas, 0, y), table, row, widths);
    return y;
}

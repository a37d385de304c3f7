#include "sessions/figures/tabular.h"

static void clear_cell(void *cell)
{
    g_free(((TabularCell *)cell)->text);
}

Tabular *tabular_new(const char *headings, bool prose)
{
    g_auto(GStrv) names = g_strsplit(headings, "|", 0);
    Tabular *table = g_new0(Tabular, 1);
    table->columns = g_strv_length(names);
    table->numeric = g_new(bool, table->columns);
    table->headed = headings[strspn(headings, "|>")];
    table->prose = prose;
    table->cells = g_array_new(false, false, sizeof(TabularCell));
    g_array_set_clear_func(table->cells, clear_cell);
    for (int i = 0; i < table->columns; i++) {
        table->numeric[i] = names[i][0] == '>';
        tabular_add(table, INK_MUTED, "%s", names[i] + table->numeric[i]);
    }
    return table;
}

void tabular_free(Tabular *table)
{
    g_array_unref(table->cells);
    g_free(table->numeric);
    g_free(table);
}

void tabular_add(Tabular *table, Ink ink, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    TabularCell cell = {g_strdup_vprintf(format, values), ink};
    va_end(values);
    g_array_append_val(table->cells, cell);
}

void tabular_head(Tabular *table, int column, Ink ink, const char *text)
{
    TabularCell *cell = &g_array_index(table->cells, TabularCell, column);
    g_free(cell->text);
    *cell = (TabularCell){g_strdup(text), ink};
}

void tabular_end_row(Tabular *table)
{
    while (table->cells->len % table->columns)
        tabular_add(table, INK_TEXT, "%s", "");
}

int tabular_rows(const Tabular *table)
{
    return table->cells->len / table->columns;
}

const TabularCell *tabular_cell(const Tabular *table, int row, int column)
{
    return &g_array_index(table->cells, TabularCell, row * table->columns + column);
}

static void write_row(const Tabular *table, int row, GString *out)
{
    for (int column = 0; column < table->columns; column++) {
        const TabularCell *cell = tabular_cell(table, row, column);
        g_autoptr(GString) text = g_string_new(cell->text);
        g_string_replace(text, "|", "\\|", 0);
        /* The accent is for what a user would type. */
        g_string_append_printf(out, cell->ink == INK_ACCENT ? "| `%s` " : "| %s ", text->str);
    }
    g_string_append(out, "|\n");
}

void tabular_write_markdown(const Tabular *table, GString *out)
{
    write_row(table, 0, out);
    for (int column = 0; column < table->columns; column++)
        g_string_append(out, table->numeric[column] ? "| ---: " : "| --- ");
    g_string_append(out, "|\n");
    for (int row = 1; row < tabular_rows(table); row++)
        write_row(table, row, out);
}

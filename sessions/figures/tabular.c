#include "sessions/figures/tabular.h"

static void clear_cell(void *cell)
{
    g_free(((TabularCell *)cell)->text);
}

Tabular *tabular_new(const char *headings, bool prose)
{
    Tabular *table = g_new(Tabular, 1);
    *table = (Tabular){.prose = prose, .cells = g_array_new(false, false, sizeof(TabularCell))};
    g_array_set_clear_func(table->cells, clear_cell);
    tabular_add_columns(table, headings);
    return table;
}

void tabular_add_column(Tabular *table, const char *heading, bool numeric)
{
    table->numeric = g_renew(bool, table->numeric, table->columns + 1);
    table->numeric[table->columns++] = numeric;
    table->headed |= *heading != '\0';
    tabular_add(table, INK_MUTED, "%s", heading);
}

void tabular_add_columns(Tabular *table, const char *headings)
{
    g_auto(GStrv) names = g_strsplit(headings, "|", 0);
    for (char **name = names; *name; name++)
        tabular_add_column(table, *name + (**name == '>'), **name == '>');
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

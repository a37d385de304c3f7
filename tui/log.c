#include "tui/log.h"

#include "sessions/digits.h"

enum { MOST_ENTRIES = 5000, LONGEST_TEXT = 32768, LONGEST_TABLE = 200 };

typedef struct {
    Figures *figures;
    guint index;
    const char *prompt; /* of an echo */
    int width, rows;    /* as last measured */
} Entry;

/* Entries are numbered from the start of the session, dropped ones included. */
struct Log {
    GQueue entries;
    uint64_t added, seen; /* how many there have been, and had been at the last drawing */
    uint64_t echo, held;  /* the last echo, and the end of what is held with it */
    uint64_t revision;
    bool reveal; /* the next drawing scrolls to the echo */
    int below;   /* rows scrolled back */
};

Log *log_new(void)
{
    return g_new0(Log, 1);
}

static void entry_free(void *entry)
{
    g_array_unref(((Entry *)entry)->figures);
    g_free(entry);
}

void log_free(Log *log)
{
    g_queue_clear_full(&log->entries, entry_free);
    g_free(log);
}

static void shorten_table(Tabular *table)
{
    int more = tabular_rows(table) - LONGEST_TABLE;
    if (more < 2)
        return;
    g_array_set_size(table->cells, LONGEST_TABLE * table->columns);
    tabular_add(table, INK_MUTED, "and %s more", digits_count(more).text);
    tabular_end_row(table);
}

/* A figure is laid out afresh in every frame that shows it, so none may be huge. */
static void shorten(Figure *figure)
{
    if (figure->kind == FIGURE_TABLE)
        shorten_table(figure->table);
    if (figure->kind != FIGURE_TEXT || strnlen(figure->text, LONGEST_TEXT) < LONGEST_TEXT)
        return;
    g_autofree char *whole = figure->text;
    const char *end = g_utf8_find_prev_char(whole, whole + LONGEST_TEXT) ?: whole;
    figure->text = g_strdup_printf("%.*s…", (int)(end - whole), whole);
}

void log_add(Log *log, Figures *figures, guint count)
{
    for (guint i = 0; i < MIN(count, figures->len); i++, log->added++) {
        shorten(figures_at(figures, i));
        Entry entry = {.figures = g_array_ref(figures), .index = i};
        g_queue_push_tail(&log->entries, g_memdup2(&entry, sizeof entry));
        if (log->entries.length > MOST_ENTRIES)
            entry_free(g_queue_pop_head(&log->entries));
    }
    log->revision++;
}

void log_say(Log *log, Ink ink, const char *text)
{
    g_autoptr(Figures) figures = figures_new();
    figures_say(figures, ink, "%s", text);
    log_add(log, figures, 1);
}

void log_echo(Log *log, const char *prompt, const char *line)
{
    log_release(log);
    log->echo = log->added;
    log_say(log, INK_TEXT, line);
    ((Entry *)g_queue_peek_tail(&log->entries))->prompt = prompt;
}

void log_hold(Log *log)
{
    log->held = log->added;
    log->reveal = true;
    log->revision++;
}

void log_release(Log *log)
{
    log->held = log->below = log->reveal = 0;
    log->revision++;
}

uint64_t log_length(const Log *log)
{
    return log->added;
}

const char *log_error_since(const Log *log, uint64_t length)
{
    const Entry *last = log->added > length ? log->entries.tail->data : NULL;
    const Figure *figure = last ? figures_at(last->figures, last->index) : NULL;
    return figure && figure->kind == FIGURE_TEXT && figure->ink == INK_BAD ? figure->text : NULL;
}

uint64_t log_revision(const Log *log)
{
    return log->revision;
}

static int draw_entry(Canvas canvas, const Entry *entry)
{
    const Figure *figure = figures_at(entry->figures, entry->index);
    if (!entry->prompt)
        return draw_figure(canvas, figure);
    int x = canvas_text(canvas, 0, 0, INK_ACCENT | BOLD, entry->prompt);
    return canvas_paragraph(canvas_from(canvas, x, 0), BOLD, figure->text);
}

static int entry_rows(Entry *entry, Canvas canvas)
{
    if (entry->width != canvas.width) {
        entry->width = canvas.width;
        entry->rows = draw_entry(canvas_hidden(canvas), entry);
    }
    return entry->rows;
}

/* The rows of entries `from` to `to`; it stops counting at `enough`. */
static int rows_between(Log *log, Canvas canvas, uint64_t from, uint64_t to, int enough)
{
    int rows = 0;
    uint64_t number = log->added;
    for (GList *link = log->entries.tail; link && number > from && rows < enough; link = link->prev)
        if (number-- <= to)
            rows += entry_rows(link->data, canvas);
    return rows;
}

int log_wanted_rows(Log *log, Canvas canvas)
{
    return log->below ? G_MAXINT : rows_between(log, canvas, log->echo, log->held, canvas.height);
}

static void scroll(Log *log, Canvas canvas, int pages)
{
    if (log->reveal)
        log->below = rows_between(log, canvas, log->echo, log->added, G_MAXINT) - canvas.height;
    else if (log->below) /* what is being read stays put as more arrives */
        log->below += rows_between(log, canvas, log->seen, log->added, G_MAXINT);
    log->below = MAX(log->below - pages * MAX(canvas.height - 1, 1), 0);
    log->reveal = false;
    log->seen = log->added;
}

int log_draw(Log *log, Canvas canvas, int pages)
{
    scroll(log, canvas, pages);
    int rows = rows_between(log, canvas, 0, log->added, log->below + canvas.height);
    log->below = CLAMP(rows - canvas.height, 0, log->below);
    int y = MIN(rows, canvas.height) + log->below;
    for (GList *link = log->entries.tail; link && y > 0; link = link->prev) {
        y -= entry_rows(link->data, canvas);
        if (y < canvas.height)
            draw_entry(canvas_from(canvas, 0, y), link->data);
    }
    return log->below;
}

int log_draw_answer(Log *log, Canvas canvas, uint64_t length)
{
    guint count = MIN(log->added - MAX(log->echo, length), log->entries.length);
    int y = 0;
    for (GList *link = g_queue_peek_nth_link(&log->entries, log->entries.length - count);
         link && y <= canvas.height; link = link->next)
        y += draw_entry(canvas_from(canvas, 0, y), link->data);
    return y;
}

#include "tui/terminal.h"

#include "tui/terminfo.h"

#include <fcntl.h>
#include <ncurses.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"
#define MOUSE_ON "\033[?1002;1006h"
#define MOUSE_OFF "\033[?1002;1006l"
#define CURSOR_COLOUR "\033]12;#%06x\033\\"
#define CURSOR_RESET "\033]112\033\\"
#define ASK_BACKGROUND "\033]11;?\033\\"

struct Terminal {
    FILE *in, *out;
    SCREEN *screen;
    Look look;
    bool cursor_coloured;
    Grid *shown;
};

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGQUIT, SIGTRAP};

/* All that a signal handler needs to put the terminal back, since it cannot call ncurses. */
static struct {
    int descriptor, last_words;
    struct termios modes;
    char farewell[128];
    struct sigaction before[NSIG];
} rescue;

static void restore_and_crash(int number)
{
    (void)!write(rescue.descriptor, rescue.farewell, strlen(rescue.farewell));
    tcsetattr(rescue.descriptor, TCSANOW, &rescue.modes);
    dup2(rescue.descriptor, STDERR_FILENO);
    char words[4096];
    ssize_t count = read(rescue.last_words, words, sizeof words);
    (void)!write(STDERR_FILENO, words, MAX(count, 0));
    sigaction(number, &rescue.before[number], NULL);
    raise(number);
}

static void write_farewell(const char *first)
{
    g_snprintf(rescue.farewell, sizeof rescue.farewell, PASTE_OFF MOUSE_OFF "%s%s%s%s\r\n", first,
               tigetstr("sgr0") ?: "", tigetstr("cnorm") ?: "", tigetstr("rmcup") ?: "");
}

static void prepare_rescue(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = restore_and_crash},
                  &rescue.before[crashes[i]]);
}

static void send_now(Terminal *terminal, const char *sequence)
{
    fputs(sequence, terminal->out);
    fflush(terminal->out);
}

/* An ink is the colour pair of the same number; but pair 0 is the terminal's own colours. */
static short pair_of(const Look *look, Ink ink)
{
    return !look->colours ? 0 : ink == INK_TEXT && look_paints_page(look) ? INK_COUNT : ink;
}

static void define_inks(Terminal *terminal)
{
    for (Ink ink = INK_TEXT; ink < INK_COUNT; ink++) {
        Tone tone = look_tone(&terminal->look, ink);
        short pair = pair_of(&terminal->look, ink);
        if (pair)
            init_extended_pair(pair, tone.text, tone.ground);
    }
}

static void reset_cursor(Terminal *terminal)
{
    if (terminal->cursor_coloured)
        send_now(terminal, CURSOR_RESET);
    terminal->cursor_coloured = false;
}

/* The terminal's own cursor may not show on a page of the other kind. */
static void colour_cursor(Terminal *terminal)
{
    const Look *look = &terminal->look;
    reset_cursor(terminal);
    terminal->cursor_coloured = look->colours >= COLOURS_256 && look_paints_page(look);
    write_farewell(terminal->cursor_coloured ? CURSOR_RESET : "");
    if (terminal->cursor_coloured)
        fprintf(terminal->out, CURSOR_COLOUR,
                palette_page(theme_resolve(look->choice, look->ground)).text);
}

static void terminal_free(Terminal *terminal)
{
    g_clear_pointer(&terminal->screen, delscreen);
    g_clear_pointer(&terminal->shown, grid_free);
    g_clear_pointer(&terminal->in, fclose);
    g_clear_pointer(&terminal->out, fclose);
    g_free(terminal);
}

Terminal *terminal_open(ThemeChoice choice, GError **error)
{
    Terminal *terminal = g_new0(Terminal, 1);
    rescue.descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    rescue.last_words = -1;
    tcgetattr(rescue.descriptor, &rescue.modes);
    terminal->in = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r");
    terminal->out = fdopen(rescue.descriptor, "w");
    g_autofree char *name = terminfo_name(rescue.descriptor);
    if (terminal->in && terminal->out)
        terminal->screen = newterm(name, terminal->out, terminal->in);
    if (!terminal->screen || !tigetstr("cup")) {
        if (terminal->screen)
            endwin();
        terminal_free(terminal);
        (void)FAIL(error, "this terminal cannot show the workbench; check TERM");
        return NULL;
    }
    prepare_rescue();
    raw(); /* Ctrl-C is a key, so it reaches neither `make run` nor the rest of a pipeline */
    noecho();
    nonl();
    typeahead(-1);
    bool coloured = has_colors() && start_color() == OK && use_default_colors() == OK;
    terminal->look = look_new(coloured && COLOR_PAIRS > INK_COUNT ? COLORS : 0, choice);
    define_inks(terminal);
    terminal_repaint(terminal);
    if (terminal->look.colours >= COLOURS_256)
        send_now(terminal, ASK_BACKGROUND);
    return terminal;
}

static void leave(Terminal *terminal)
{
    send_now(terminal, PASTE_OFF MOUSE_OFF);
    reset_cursor(terminal);
    endwin();
}

void terminal_close(Terminal *terminal)
{
    leave(terminal);
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigaction(crashes[i], &rescue.before[crashes[i]], NULL);
    terminal_free(terminal);
}

void terminal_set_last_words(int descriptor)
{
    rescue.last_words = descriptor;
}

int terminal_input(const Terminal *terminal)
{
    return fileno(terminal->in);
}

const Look *terminal_look(const Terminal *terminal)
{
    return &terminal->look;
}

static bool recolour(Terminal *terminal, ThemeChoice choice, Theme ground)
{
    if (terminal->look.choice == choice && terminal->look.ground == ground)
        return false;
    terminal->look.choice = choice;
    terminal->look.ground = ground;
    define_inks(terminal);
    terminal_repaint(terminal);
    return true;
}

void terminal_set_light(Terminal *terminal, bool light)
{
    recolour(terminal, terminal->look.choice, light ? THEME_LIGHT : THEME_DARK);
}

bool terminal_set_theme(Terminal *terminal, ThemeChoice choice)
{
    return recolour(terminal, choice, terminal->look.ground);
}

Grid *terminal_grid(const Terminal *terminal)
{
    return look_grid(&terminal->look, COLS, LINES);
}

static void show_cell(const Terminal *terminal, const GridCell *cell, int x, int y)
{
    wchar_t glyphs[CELL_GLYPHS + 1] = {look_glyph(&terminal->look, cell->glyphs[0])};
    for (int i = 1; terminal->look.unicode && i < CELL_GLYPHS; i++)
        glyphs[i] = cell->glyphs[i];
    if (wcwidth(glyphs[0]) < 0)
        glyphs[0] = '?';
    Pen pen = cell->pen;
    Tone tone = look_tone(&terminal->look, pen);
    attr_t attributes = (tone.dim ? A_DIM : 0) | (tone.bold ? A_BOLD : 0) |
                        (pen & UNDERLINE ? A_UNDERLINE : 0) | (pen & ITALIC ? A_ITALIC : 0) |
                        (pen & REVERSE ? A_REVERSE : 0);
    cchar_t character;
    setcchar(&character, glyphs, attributes, pair_of(&terminal->look, pen & PEN_INK), NULL);
    mvadd_wch(y, x, &character);
}

void terminal_show(Terminal *terminal, Grid *grid, int x, int y)
{
    for (int row = 0; row < grid->height; row++) {
        const GridCell *cells = grid_row(grid, row);
        if (terminal->shown &&
            !memcmp(cells, grid_row(terminal->shown, row), grid->width * sizeof(GridCell)))
            continue;
        move(row, 0);
        clrtoeol();
        for (int column = 0; column < grid->width; column++)
            if (cells[column].glyphs[0])
                show_cell(terminal, &cells[column], column, row);
    }
    g_clear_pointer(&terminal->shown, grid_free);
    terminal->shown = grid;
    curs_set(x >= 0);
    move(MAX(y, 0), MAX(x, 0));
    refresh();
}

const Grid *terminal_shown(const Terminal *terminal)
{
    return terminal->shown;
}

void terminal_repaint(Terminal *terminal)
{
    int width, height;
    if (look_size(rescue.descriptor, &width, &height))
        resize_term(height, width);
    reset_prog_mode();
    clearok(curscr, true);
    colour_cursor(terminal);
    g_clear_pointer(&terminal->shown, grid_free);
    send_now(terminal, g_strcmp0(g_getenv("DYMEM_MOUSE"), "off") ? PASTE_ON MOUSE_ON : PASTE_ON);
}

void terminal_suspend(Terminal *terminal)
{
    struct sigaction caught;
    leave(terminal);
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &caught);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &caught, NULL);
    terminal_repaint(terminal);
}

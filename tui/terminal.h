/* The terminal under ncurses. It keeps descriptors of its own, so that the standard three can point
 * elsewhere. There is one at most, and it is restored on every exit, crashes included. */
#pragma once

#include "datasets/error.h"
#include "tui/look.h"

typedef struct Terminal Terminal;

Terminal *terminal_open(ThemeChoice choice, GError **error);
void terminal_close(Terminal *terminal);

/* After a crash, what waits on this non-blocking descriptor is shown: it may say why. */
void terminal_set_last_words(int descriptor);

int terminal_input(const Terminal *terminal); /* the descriptor to poll */
const Look *terminal_look(const Terminal *terminal);

/* The terminal has answered the question, asked on opening, of what its background is. */
void terminal_set_light(Terminal *terminal, bool light);

/* Recolours the screen. False if that was its theme already. */
bool terminal_set_theme(Terminal *terminal, ThemeChoice choice);

/* A blank grid of the terminal's size. */
Grid *terminal_grid(const Terminal *terminal);

/* Takes the grid, and sends what differs from the last. The cursor is put at (x, y), or hidden if x
 * is negative. */
void terminal_show(Terminal *terminal, Grid *grid, int x, int y);

/* The last grid, or NULL if the screen has been repainted since. */
const Grid *terminal_shown(const Terminal *terminal);

/* After a resize, or anything else that may have spoilt the screen. */
void terminal_repaint(Terminal *terminal);

/* Gives the terminal back and stops the process group; returns when it is continued. */
void terminal_suspend(Terminal *terminal);

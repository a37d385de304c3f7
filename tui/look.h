/* What a terminal can show, and how pens and glyphs come down to that. */
#pragma once

#include "sessions/theme.h"
#include "tui/draw/canvas.h"

#include <jansson.h>

typedef enum { COLOURS_NONE, COLOURS_8, COLOURS_16, COLOURS_256, COLOURS_DIRECT } Colours;

typedef struct {
    Colours colours;
    bool unicode;
    bool whole_screen; /* rather than lines among a shell's */
    Theme ground;      /* the terminal's own, as far as is known: THEME_DARK or THEME_LIGHT */
    ThemeChoice choice;
} Look;

/* For the whole screen of a terminal with `count` colours, as the environment allows. */
Look look_new(int count, ThemeChoice choice);

/* For a stream, from the environment alone. One that is no terminal gets no colour. */
Look look_of_stream(int descriptor, ThemeChoice choice);

/* If COLORTERM promises 24 bits where TERM says 256 colours, terminfo's name for that; or NULL. */
char *look_direct_terminal(void);

/* Whether the theme's page is painted over the terminal's ground. */
bool look_paints_page(const Look *look);

/* A blank grid that tells figures what this look cannot show. */
Grid *look_grid(const Look *look, int width, int height);

/* A colour is a number in the terminal's own scheme, or -1 for its default. */
typedef struct {
    int text, ground;
    bool dim, bold;
} Tone;

/* The colours of a pen's ink, and the weight that is safe with them. */
Tone look_tone(const Look *look, Pen pen);

/* Without Unicode, lines, dots and signs become ASCII. Letters are left as they are. */
gunichar look_glyph(const Look *look, gunichar glyph);

/* The columns of the terminal on a descriptor, and its rows; false if it is none. */
bool look_size(int descriptor, int *width, int *height);

/* What `doctor` says of the terminal. */
json_t *look_facts(const Look *look, int descriptor);

/* What a terminal can show, and how pens and glyphs come down to that. */
#pragma once

#include "tui/draw/canvas.h"

#include <jansson.h>

typedef enum { COLOURS_NONE, COLOURS_8, COLOURS_256, COLOURS_DIRECT } Colours;

typedef struct {
    Colours colours;
    bool unicode;
    bool light;
    bool theme_chosen; /* by $DYMEM_THEME, so the terminal is not to be asked */
} Look;

/* For a terminal that has `count` colours, as the environment would have it used. */
Look look_new(int count);

/* For a stream, from the environment alone. One that is no terminal gets no colour. */
Look look_of_stream(int descriptor);

/* A colour is a number in the terminal's own scheme, or -1 for its default. */
typedef struct {
    int text, ground;
    bool dim, bold;
} Tone;

Tone look_tone(const Look *look, Ink ink);

/* Without Unicode, lines, dots and signs become ASCII. Letters are left as they are. */
gunichar look_glyph(const Look *look, gunichar glyph);

/* The columns of the terminal on a descriptor, and its rows; false if it is none. */
bool look_size(int descriptor, int *width, int *height);

/* What `doctor` says of the terminal. */
json_t *look_facts(const Look *look, int descriptor);

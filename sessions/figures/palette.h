/* Colours by role. A figure names inks; whoever shows it asks here what they look like. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SHADES = 5, HUES = 6 };

typedef enum {
    INK_TEXT,
    INK_MUTED,
    INK_FAINT,
    INK_ACCENT,
    INK_GOOD,
    INK_WARNING,
    INK_BAD,
    INK_SERIES, /* the first of HUES for curves */
    INK_TRAIN = INK_SERIES,
    INK_DEV,
    INK_PALE = INK_SERIES + HUES, /* the same, for what lies behind them */
    INK_HEAT = INK_PALE + HUES,   /* the weakest of SHADES red backgrounds */
    INK_COOL = INK_HEAT + SHADES, /* and of as many blue ones */
    INK_COUNT = INK_COOL + SHADES,
} Ink;

typedef int32_t Rgb; /* 0xRRGGBB */
enum { RGB_DEFAULT = -1 };

typedef struct {
    Rgb text, ground;
} Paint;

Paint palette_paint(Ink ink, bool light);

static inline Ink palette_pale(Ink series)
{
    return series - INK_SERIES + INK_PALE;
}

/* The shade of `ramp` for a strength from 0 to 1; plain text when that is next to nothing. */
Ink palette_shade(Ink ramp, double strength);

/* Green, amber and red for the usual names of sentiments. */
Ink palette_label(const char *label);

/* The contrast ratio of WCAG 2, from 1 to 21. */
double palette_contrast(Rgb a, Rgb b);

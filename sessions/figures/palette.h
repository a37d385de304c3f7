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
    INK_HEAT = INK_PALE + HUES,   /* the weakest of SHADES red grounds; rose, if safe */
    INK_COOL = INK_HEAT + SHADES, /* and of as many blue ones */
    INK_FOR = INK_COOL,           /* with orange ones, the two halves of the signed ramp */
    INK_AGAINST = INK_COOL + SHADES,
    INK_COUNT = INK_AGAINST + SHADES,
} Ink;

/* Two flags. A safe theme keeps its hues apart for colour-blind readers. */
typedef enum {
    THEME_DARK,
    THEME_LIGHT,
    THEME_SAFE,
    THEME_SAFE_LIGHT = THEME_SAFE | THEME_LIGHT,
    THEME_COUNT,
} Theme;

typedef int32_t Rgb; /* 0xRRGGBB */
enum { RGB_DEFAULT = -1 };

typedef struct {
    Rgb text, ground;
} Paint;

/* What the ink leaves to the page is RGB_DEFAULT. A shade leaves nothing. */
Paint palette_paint(Ink ink, Theme theme);

/* Plain text, and the ground that the theme is made for. */
Paint palette_page(Theme theme);

static inline Ink palette_pale(Ink series)
{
    return series - INK_SERIES + INK_PALE;
}

/* The shade of `ramp` for a strength from 0 to 1; plain text when that is next to nothing. */
Ink palette_shade(Ink ramp, double strength);

/* The same from -1, wholly against a label, to 1, wholly for it. */
Ink palette_signed(double strength);

/* Good, warning and bad, for the usual names of sentiments. */
Ink palette_label(const char *label);

/* The contrast ratio of WCAG 2, from 1 to 21. */
double palette_contrast(Rgb a, Rgb b);

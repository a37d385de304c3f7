#include "sessions/figures/palette.h"

#include <glib.h>
#include <math.h>

/* Dark, light, and the safe pair. Each lies near its own entry of xterm's 256 colours, so ramps
 * survive there. */
// clang-format off
static const Rgb colours[INK_COUNT][THEME_COUNT] = {
    [INK_TEXT]    = {RGB_DEFAULT, RGB_DEFAULT, RGB_DEFAULT, RGB_DEFAULT},
    [INK_MUTED]   = {0x8c929c, 0x666b73, 0x8c929c, 0x666b73},
    [INK_FAINT]   = {0x4a4f58, 0xb4b8be, 0x4a4f58, 0xb4b8be},
    [INK_ACCENT]  = {0x6cb2f5, 0x0f62b0, 0x6cb2f5, 0x0f62b0},
    [INK_GOOD]    = {0x7fd18b, 0x1a7f45, 0x5fafff, 0x005fd7},
    [INK_WARNING] = {0xe0b962, 0xa06400, 0xffffaf, 0x3a3a3a},
    [INK_BAD]     = {0xf57d7d, 0xc82424, 0xff8700, 0xaf5f00},
    [INK_SERIES]  = {0x62b0e0, 0x1478c8, 0x5fafff, 0x005fd7},
                    {0xf5a962, 0xd4620a, 0xff8700, 0xd75f00},
                    {0x87d787, 0x1a8a45, 0xd7ffff, 0x00005f},
                    {0xd787d7, 0xa42ca4, 0xaf00ff, 0xaf5faf},
                    {0xf5f087, 0x878700, 0xffd787, 0x5f0000},
                    {0xff7587, 0xd01c4c, 0x87875f, 0x87875f},
    [INK_PALE]    = {0x1c5478, 0xb0d7ff, 0x1c5478, 0xb0d7ff},
                    {0x7c5424, 0xffd7af, 0x7c5424, 0xffd7af},
                    {0x245c30, 0xafe8af, 0x525e60, 0xb0b0d4},
                    {0x5f2c5f, 0xf0bcf8, 0x4b1a78, 0xf4d4f4},
                    {0x5f5f24, 0xdcdc8c, 0x6b5c2c, 0xd4b0b0},
                    {0x782c2c, 0xffc0cc, 0x3c3c2c, 0xd7d7b4},
    [INK_HEAT]    = {0x311f22, 0xfaeaea, 0x311f26, 0xfff2d8},
                    {0x571a1e, 0xffd4d4, 0x5c1a2a, 0xffd4d4},
                    {0x801b1f, 0xffb0b0, 0x963246, 0xff8aa8},
                    {0xab1c20, 0xff8a8a, 0xd8506c, 0xff6288},
                    {0xd61f22, 0xff6262, 0xff6490, 0xd7005f},
    [INK_COOL]    = {0x1a2c44, 0xe0f0fc, 0x1a2c44, 0xe0f0fc},
                    {0x164a74, 0xc0e0ff, 0x164a74, 0xc0e0ff},
                    {0x15569c, 0x98ccff, 0x15569c, 0x98ccff},
                    {0x1663c4, 0x70b4ff, 0x1663c4, 0x70b4ff},
                    {0x1a6aec, 0x4898ff, 0x1a6aec, 0x4898ff},
    [INK_AGAINST] = {0x433110, 0xfff2d8, 0x433110, 0xfff2d8},
                    {0x74480c, 0xffe0b0, 0x74480c, 0xffe0b0},
                    {0x9f5c08, 0xffcc88, 0x9f5c08, 0xffcc88},
                    {0xcf7c08, 0xffb05c, 0xcf7c08, 0xffb05c},
                    {0xf8a018, 0xff9020, 0xf8a018, 0xff9020},
};
// clang-format on

/* Not quite black, which a terminal with direct colour would take for its own colour 0. */
enum { BLACK = 0x080808, WHITE = 0xffffff };

Paint palette_paint(Ink ink, Theme theme)
{
    Rgb colour = colours[ink][theme];
    if (ink < INK_HEAT)
        return (Paint){colour, RGB_DEFAULT};
    return (Paint){palette_contrast(WHITE, colour) >= 4.5 ? WHITE : BLACK, colour};
}

Paint palette_page(Theme theme)
{
    return theme & THEME_LIGHT ? (Paint){BLACK, WHITE} : (Paint){0xdcdfe4, 0x121417};
}

Ink palette_shade(Ink ramp, double strength)
{
    if (!(strength >= 0.5 / SHADES))
        return INK_TEXT;
    return ramp + (int)lround(fmin(strength, 1) * SHADES) - 1;
}

Ink palette_signed(double strength)
{
    return palette_shade(strength < 0 ? INK_AGAINST : INK_FOR, fabs(strength));
}

Ink palette_label(const char *label)
{
    if (!g_ascii_strncasecmp(label, "pos", 3) || !g_ascii_strncasecmp(label, "favo", 4))
        return INK_GOOD;
    if (!g_ascii_strncasecmp(label, "neg", 3) || !g_ascii_strcasecmp(label, "against"))
        return INK_BAD;
    return g_ascii_strncasecmp(label, "neu", 3) ? INK_ACCENT : INK_WARNING;
}

static double linear(Rgb colour, int shift)
{
    double channel = (colour >> shift & 0xff) / 255.0;
    return channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4);
}

static double luminance(Rgb colour)
{
    return 0.2126 * linear(colour, 16) + 0.7152 * linear(colour, 8) + 0.0722 * linear(colour, 0);
}

double palette_contrast(Rgb a, Rgb b)
{
    double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
    return fmax(ratio, 1 / ratio);
}

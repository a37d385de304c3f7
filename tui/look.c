#include "tui/look.h"

#include <langinfo.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *variable(const char *name)
{
    return g_getenv(name) ?: "";
}

Look look_new(int count)
{
    const char *theme = variable("DYMEM_THEME"), *hint = variable("COLORFGBG");
    Look look = {.unicode = g_str_equal(nl_langinfo(CODESET), "UTF-8"),
                 .theme_chosen = g_str_equal(theme, "light") || g_str_equal(theme, "dark")};
    look.light = look.theme_chosen ? g_str_equal(theme, "light")
                                   : g_str_has_suffix(hint, ";15") || g_str_has_suffix(hint, ";7");
    if (!*variable("NO_COLOR"))
        look.colours = (count >= 8) + (count >= 256) + (count >= 1 << 24);
    return look;
}

Look look_of_stream(int descriptor)
{
    const char *term = variable("TERM"), *depth = variable("COLORTERM");
    if (!isatty(descriptor) || !*term || g_str_equal(term, "dumb"))
        return look_new(0);
    if (g_str_equal(depth, "truecolor") || g_str_equal(depth, "24bit") || strstr(term, "direct"))
        return look_new(1 << 24);
    return look_new(strstr(term, "256") ? 256 : 8);
}

/* xterm's 256 colours are a cube with levels 0, 95, 135 ... 255, and then greys 8, 18 ... 238. */
static int nearest_of_256(Rgb colour)
{
    int least = 255, most = 0, sum = 0, cube = 0;
    for (int shift = 16; shift >= 0; shift -= 8) {
        int level = colour >> shift & 0xff;
        least = MIN(least, level);
        most = MAX(most, level);
        sum += level;
        cube = cube * 6 + (level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40);
    }
    bool grey = most - least < 24 && most > 0 && least < 255;
    return grey ? 232 + CLAMP((sum / 3 - 3) / 10, 0, 23) : 16 + cube;
}

static int colour_number(const Look *look, Rgb colour)
{
    return colour == RGB_DEFAULT || look->colours == COLOURS_DIRECT ? colour
                                                                    : nearest_of_256(colour);
}

static Tone tone_of_8(Ink ink)
{
    enum { RED = 1, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };
    static const int hues[INK_PALE] = {[INK_ACCENT] = CYAN,
                                       [INK_GOOD] = GREEN,
                                       [INK_WARNING] = YELLOW,
                                       [INK_BAD] = RED,
                                       [INK_SERIES] = CYAN,
                                       YELLOW,
                                       GREEN,
                                       MAGENTA,
                                       BLUE,
                                       RED};
    if (ink >= INK_PALE && ink < INK_HEAT)
        return (Tone){hues[ink - HUES], -1, .dim = true};
    if (ink < INK_HEAT)
        return (Tone){hues[ink] ?: -1, -1, .dim = ink == INK_MUTED || ink == INK_FAINT};
    int shade = (ink - INK_HEAT) % SHADES, hue = ink - shade == INK_COOL ? BLUE : RED;
    if (shade < 2)
        return (Tone){shade ? hue : -1, -1, false, false};
    return (Tone){WHITE, hue, .bold = shade == SHADES - 1};
}

Tone look_tone(const Look *look, Ink ink)
{
    if (look->colours == COLOURS_NONE)
        return (Tone){-1, -1, false, false};
    if (look->colours == COLOURS_8)
        return tone_of_8(ink);
    Paint paint = palette_paint(ink, look->light);
    return (Tone){colour_number(look, paint.text), colour_number(look, paint.ground), false, false};
}

gunichar look_glyph(const Look *look, gunichar glyph)
{
    static const gunichar signs[] = U"─━╸╌│╭╮╰╯┤┬╲★•▸›·…–°×↑↓┄╵┗┛╹┊▲●±←→○├";
    static const char ascii[] = "-==.|++++++\\**>>-~-?x^v.'##!:^*~<>o+";
    if (look->unicode || glyph < 0x80)
        return glyph;
    if (glyph >> 8 == 0x28) /* braille: which of its halves have dots */
        return " '.:"[!!(glyph & 0x1b) + 2 * !!(glyph & 0xe4)];
    for (int i = 0; signs[i]; i++)
        if (signs[i] == glyph)
            return ascii[i];
    return glyph;
}

bool look_size(int descriptor, int *width, int *height)
{
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size))
        return false;
    *width = size.ws_col ?: 80;
    *height = size.ws_row ?: 24;
    return true;
}

json_t *look_facts(const Look *look, int descriptor)
{
    static const char *const colours[] = {"none", "8", "256", "24-bit"};
    int width, height;
    g_autofree char *name = g_utf8_make_valid(variable("TERM"), -1);
    g_autofree char *terminal = look_size(descriptor, &width, &height)
                                    ? g_strdup_printf("%s, %dx%d", name, width, height)
                                    : g_strdup("none");
    return json_pack("{ssssssss}", "terminal", terminal, "colours", colours[look->colours], "theme",
                     look->light ? "light" : "dark", "charset", nl_langinfo(CODESET));
}

#include "tui/look.h"

#include <langinfo.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *variable(const char *name)
{
    return g_getenv(name) ?: "";
}

Look look_new(int count, ThemeChoice choice)
{
    const char *hint = variable("COLORFGBG");
    bool light = g_str_has_suffix(hint, ";15") || g_str_has_suffix(hint, ";7");
    Look look = {.unicode = g_str_equal(nl_langinfo(CODESET), "UTF-8"),
                 .whole_screen = true,
                 .ground = light ? THEME_LIGHT : THEME_DARK,
                 .choice = choice};
    if (!*variable("NO_COLOR"))
        look.colours = (count >= 8) + (count >= 16) + (count >= 256) + (count >= 1 << 24);
    return look;
}

static bool claims_direct(void)
{
    return g_strv_contains((const char *[]){"truecolor", "24bit", NULL}, variable("COLORTERM"));
}

char *look_direct_terminal(void)
{
    static const char suffix[] = "-256color";
    const char *term = variable("TERM");
    return claims_direct() && g_str_has_suffix(term, suffix)
               ? g_strdup_printf("%.*s-direct", (int)(strlen(term) - strlen(suffix)), term)
               : NULL;
}

static int colours_of_stream(int descriptor)
{
    const char *term = variable("TERM");
    if (!isatty(descriptor) || !*term || g_str_equal(term, "dumb"))
        return 0;
    if (claims_direct() || strstr(term, "direct"))
        return 1 << 24;
    return strstr(term, "256") ? 256 : strstr(term, "16color") ? 16 : 8;
}

Look look_of_stream(int descriptor, ThemeChoice choice)
{
    Look look = look_new(colours_of_stream(descriptor), choice);
    look.whole_screen = false;
    return look;
}

static Theme theme_of(const Look *look)
{
    return theme_resolve(look->choice, look->ground);
}

/* Among a shell's lines a painted block stands out, so there it is painted only if it must be. */
bool look_paints_page(const Look *look)
{
    return look->colours && theme_is_fixed(look->choice) &&
           (look->whole_screen || (theme_of(look) & THEME_LIGHT) != look->ground);
}

Grid *look_grid(const Look *look, int width, int height)
{
    Grid *grid = grid_new(width, height, look->colours == COLOURS_NONE);
    grid->dashed |= look->colours < COLOURS_256 && theme_of(look) & THEME_SAFE;
    return grid;
}

/* ---- Many colours ---- */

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

static Tone tone_of_paint(const Look *look, Paint paint)
{
    return (Tone){.text = colour_number(look, paint.text),
                  .ground = colour_number(look, paint.ground)};
}

/* ---- Eight colours, or sixteen. Contrasts are reckoned in xterm's. ---- */

enum { OWN = -1, BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE, BRIGHT_WHITE = 15 };

/* Only blue, red and magenta can be read on white. */
static Tone basic_text(Ink ink, Theme theme)
{
    // clang-format off
    static const int hues[THEME_COUNT][INK_PALE - INK_ACCENT] = {
        /* accent, good, warning, bad; and the curves */
        [THEME_DARK]       = {CYAN, GREEN, YELLOW, RED,  CYAN, YELLOW, GREEN, MAGENTA, BLUE, RED},
        [THEME_LIGHT]      = {BLUE, BLUE, MAGENTA, RED,  BLUE, RED, BLACK, MAGENTA, GREEN, CYAN},
        [THEME_SAFE]       = {CYAN, CYAN, YELLOW, RED,   CYAN, YELLOW, RED, MAGENTA, BLUE, WHITE},
        [THEME_SAFE_LIGHT] = {BLUE, BLUE, BLACK, RED,    BLUE, RED, BLACK, GREEN, CYAN, MAGENTA},
    };
    // clang-format on
    if (ink == INK_FAINT && theme & THEME_LIGHT) /* dim black is black, but bold black is grey */
        return (Tone){BLACK, OWN, .bold = true};
    if (ink < INK_ACCENT)
        return (Tone){OWN, OWN, .dim = ink != INK_TEXT};
    bool pale = ink >= INK_PALE;
    return (Tone){hues[theme][ink - pale * HUES - INK_ACCENT], OWN, .dim = pale};
}

/* A ramp goes from plain text, through coloured text and a bright ground, to a deep one. Magenta,
 * which sets "against" apart from attention, has one deep shade, as only bold white is legible on
 * it. */
static Tone basic_shade(Ink ink, Theme theme)
{
    int shade = (ink - INK_HEAT) % SHADES;
    bool cool = ink - shade == INK_COOL;
    int bright = cool ? CYAN : YELLOW, deep = cool ? BLUE : RED;
    if (shade < 2)
        return (Tone){!shade ? OWN : theme & THEME_LIGHT ? deep : bright, .ground = OWN};
    if (shade > 2 && ink >= INK_AGAINST)
        return (Tone){WHITE, MAGENTA, .bold = true};
    return shade == 2 ? (Tone){BLACK, .ground = bright}
                      : (Tone){WHITE, deep, .bold = shade == SHADES - 1};
}

/* ---- Either ---- */

static Tone tone_of_ink(const Look *look, Ink ink)
{
    Theme theme = theme_of(look);
    if (look->colours >= COLOURS_256)
        return tone_of_paint(look, palette_paint(ink, theme));
    return ink < INK_HEAT ? basic_text(ink, theme) : basic_shade(ink, theme);
}

static Tone tone_of_page(const Look *look)
{
    Theme theme = theme_of(look);
    if (look->colours >= COLOURS_256)
        return tone_of_paint(look, palette_page(theme));
    if (theme & THEME_LIGHT)
        return (Tone){BLACK, .ground = look->colours == COLOURS_16 ? BRIGHT_WHITE : WHITE};
    return (Tone){WHITE, .ground = BLACK};
}

/* Many terminals show bold in the bright twin of a basic colour, which fades on a bright ground. */
static bool fades_in_bold(const Look *look, Tone tone)
{
    bool on_light = theme_of(look) & THEME_LIGHT && tone.text != OWN && tone.text != WHITE;
    return look->colours < COLOURS_256 && (tone.text == BLACK || on_light);
}

Tone look_tone(const Look *look, Pen pen)
{
    if (look->colours == COLOURS_NONE)
        return (Tone){OWN, OWN, .bold = pen & BOLD};
    Tone tone = tone_of_ink(look, pen & PEN_INK);
    if (look_paints_page(look)) {
        Tone page = tone_of_page(look);
        tone.text = tone.text == OWN ? page.text : tone.text;
        tone.ground = tone.ground == OWN ? page.ground : tone.ground;
    }
    tone.bold |= pen & BOLD && !fades_in_bold(look, tone);
    return tone;
}

gunichar look_glyph(const Look *look, gunichar glyph)
{
    static const gunichar signs[] = U"─━╸╌│╭╮╰╯┤┬╲★•▸›·…–°×↑↓┄╵┗┛┏┓┃╹┊▲●±←→○├▁▂▃▄▅▆▇█";
    static const char ascii[] = "-==.|++++++\\**>>-~-?x^v.'#####!:^*~<>o+__..--##";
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
    static const char *const colours[] = {"none", "8", "16", "256", "24-bit"};
    static const char *const themes[] = {"dark", "light", "safe-dark", "safe-light"};
    int width, height;
    g_autofree char *name = g_utf8_make_valid(variable("TERM"), -1);
    g_autofree char *terminal = look_size(descriptor, &width, &height)
                                    ? g_strdup_printf("%s, %dx%d", name, width, height)
                                    : g_strdup("none");
    return json_pack("{ssssssss}", "terminal", terminal, "colours", colours[look->colours], "theme",
                     themes[theme_of(look)], "charset", nl_langinfo(CODESET));
}

/* Colours as a reader sees them: each pen is printed, and its escape sequence read back as xterm
 * would show it. */
#include "tui/printer.h"

#include <math.h>
#include <setjmp.h>

#include <cmocka.h>

static const Ink ramps[] = {INK_HEAT, INK_FOR, INK_AGAINST};

static Rgb xterm_colour(int number)
{
    static const Rgb basic[] = {0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd,
                                0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00,
                                0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff};
    static const int levels[] = {0, 95, 135, 175, 215, 255};
    if (number < 16)
        return basic[number];
    if (number >= 232)
        return (8 + 10 * (number - 232)) * 0x010101;
    number -= 16;
    return levels[number / 36] << 16 | levels[number / 6 % 6] << 8 | levels[number % 6];
}

/* What follows 38 or 48. */
static Rgb take_long_colour(char **at)
{
    if (strtol(*at + 1, at, 10) == 5)
        return xterm_colour(strtol(*at + 1, at, 10));
    Rgb colour = 0;
    for (int channel = 0; channel < 3; channel++)
        colour = colour << 8 | strtol(*at + 1, at, 10);
    return colour;
}

/* Bold brightens the first eight colours, and dim keeps two thirds. */
static Paint read_back(char *at, Paint own)
{
    Paint paint = own;
    bool bold = false, dim = false;
    while (*at == ';') {
        int code = strtol(at + 1, &at, 10);
        bold |= code == 1;
        dim |= code == 2;
        if (code == 38 || code == 48)
            *(code == 38 ? &paint.text : &paint.ground) = take_long_colour(&at);
        else if (code / 10 == 3)
            paint.text = xterm_colour(code % 10 + 8 * bold);
        else if (code / 10 == 4 || code / 10 == 10)
            paint.ground = xterm_colour(code % 10 + 8 * (code > 99));
    }
    for (int shift = 0; dim && shift < 24; shift += 8)
        paint.text -= (paint.text >> shift & 0xff) / 3 << shift;
    return paint;
}

static Paint seen(const Look *look, Pen pen)
{
    g_autoptr(Grid) grid = look_grid(look, 1, 1);
    g_autoptr(GString) out = g_string_new("\033[0m");
    canvas_put(canvas_of(grid), 0, 0, pen, 'x');
    print_row(out, look, grid, 0);
    char *last = g_strrstr_len(out->str, strchr(out->str, 'x') - out->str, "\033[0");
    return read_back(last + 3, look->ground ? (Paint){0, 0xffffff} : (Paint){0xe5e5e5, 0});
}

/* Every theme, at every depth, in a dark terminal and a light one. */
static void for_each_look(void (*check)(const Look *look, Theme theme))
{
    for (Colours colours = COLOURS_8; colours <= COLOURS_DIRECT; colours++)
        for (ThemeChoice choice = 0; choice < CHOICE_COUNT; choice++)
            for (int kind = 0; kind < 4; kind++) {
                Look look = {colours, true, kind / 2, kind % 2, choice};
                check(&look, theme_resolve(choice, look.ground));
            }
}

static void demand(const Look *look, Pen pen, double value, double least)
{
    if (value < least)
        fail_msg("pen %#x in %s on ground %d, at depth %d, has %.2f and needs %.1f", pen,
                 theme_names[look->choice], look->ground, look->colours, value, least);
}

static void check_legible(const Look *look, Pen pen, double least)
{
    Paint paint = seen(look, pen);
    demand(look, pen, palette_contrast(paint.text, paint.ground), least);
}

static void check_contrast(const Look *look, Theme theme)
{
    for (Ink ink = INK_TEXT; ink < INK_COUNT; ink++) {
        bool is_word = ink <= INK_MUTED || ink >= INK_HEAT;
        bool is_label = ink >= INK_ACCENT && ink <= INK_BAD;
        if (is_word || is_label) {
            double least = is_word || look->colours >= COLOURS_256 ? 4.5 : 3;
            check_legible(look, ink, least);
            check_legible(look, ink | BOLD, least);
        } else if (ink >= INK_SERIES && ink < INK_PALE && look->colours >= COLOURS_256) {
            check_legible(look, ink, 3);
        }
    }
    bool light = palette_contrast(seen(look, INK_TEXT).ground, 0) > 10;
    assert_int_equal(light, theme & THEME_LIGHT);
}

static void words_are_legible_on_every_shade(G_GNUC_UNUSED void **state)
{
    assert_float_equal(palette_contrast(0, 0xffffff), 21, 1e-4);
    assert_float_equal(palette_contrast(0x767676, 0xffffff), 4.54, 0.01);
    for_each_look(check_contrast);
}

static void check_steps(const Look *look, G_GNUC_UNUSED Theme theme)
{
    for (const Ink *ramp = ramps; ramp < ramps + G_N_ELEMENTS(ramps); ramp++)
        for (Ink ink = *ramp + 1; ink < *ramp + SHADES; ink++) {
            Paint now = seen(look, ink), before = seen(look, ink - 1);
            if (look->colours >= COLOURS_256 || ink != INK_AGAINST + SHADES - 1)
                assert_memory_not_equal(&now, &before, sizeof now);
            Rgb page = seen(look, INK_TEXT).ground;
            if (look->colours >= COLOURS_256)
                demand(look, ink, palette_contrast(now.ground, page),
                       palette_contrast(before.ground, page));
        }
}

static void each_shade_is_stronger_than_the_last(G_GNUC_UNUSED void **state)
{
    for_each_look(check_steps);
}

/* ---- Colour blindness ---- */

/* Normal sight, protanopia, deuteranopia and tritanopia in linear RGB, from Machado, Oliveira and
 * Fernandes (2009), "A physiologically-based model for simulation of color vision deficiency". */
static const double sights[][3][3] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
    {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
    {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
};

static void transform(const double matrix[3][3], double vector[3])
{
    double in[] = {vector[0], vector[1], vector[2]};
    for (int i = 0; i < 3; i++)
        vector[i] = fmax(matrix[i][0] * in[0] + matrix[i][1] * in[1] + matrix[i][2] * in[2], 0);
}

static void to_cielab(Rgb colour, const double sight[3][3], double lab[3])
{
    static const double to_xyz[3][3] = {
        {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};
    double v[3];
    for (int i = 0; i < 3; i++) {
        double channel = (colour >> (16 - 8 * i) & 0xff) / 255.0;
        v[i] = channel <= 0.04045 ? channel / 12.92 : pow((channel + 0.055) / 1.055, 2.4);
    }
    transform(sight, v);
    transform(to_xyz, v);
    for (int i = 0; i < 3; i++)
        v[i] = v[i] > 0.008856 ? cbrt(v[i]) : 7.787 * v[i] + 16.0 / 116;
    lab[0] = 116 * v[1] - 16;
    lab[1] = 500 * (v[0] - v[1]);
    lab[2] = 200 * (v[1] - v[2]);
}

/* The least distance in CIELAB under any of the first sights. About 2 is just noticeable. */
static double least_distance(Rgb first, Rgb second, size_t sight_count)
{
    double least = INFINITY, a[3], b[3];
    for (size_t sight = 0; sight < sight_count; sight++) {
        to_cielab(first, sights[sight], a);
        to_cielab(second, sights[sight], b);
        least = fmin(least, hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]));
    }
    return least;
}

enum { RED_GREEN_SIGHTS = 3 };

static double apart_under(const Look *look, Ink first, Ink second, size_t sight_count)
{
    Paint a = seen(look, first), b = seen(look, second);
    Rgb page = seen(look, INK_TEXT).ground;
    bool by_text = a.ground == page || b.ground == page;
    return fmax(least_distance(a.ground, b.ground, sight_count),
                by_text ? least_distance(a.text, b.text, sight_count) : 0);
}

static double apart(const Look *look, Ink first, Ink second)
{
    return apart_under(look, first, second, G_N_ELEMENTS(sights));
}

enum { FAINTLY = 10, PLAINLY = 20, DASHES = 3 };

static void check_safe(const Look *look, Theme theme)
{
    if (!(theme & THEME_SAFE))
        return;
    /* With basic colours the weakest shade is plain text, which claims no sign. */
    for (int a = look->colours < COLOURS_256; a < SHADES; a++)
        for (int b = 0; b < SHADES; b++) {
            double least = a && b ? PLAINLY : FAINTLY;
            demand(look, INK_FOR + a, apart(look, INK_FOR + a, INK_AGAINST + b), least);
            demand(look, INK_COOL + a, apart(look, INK_COOL + a, INK_HEAT + b), least);
            if (look->colours >= COLOURS_256 && a && b)
                demand(look, INK_HEAT + b,
                       apart_under(look, INK_AGAINST + a, INK_HEAT + b, RED_GREEN_SIGHTS),
                       b > 1 ? PLAINLY : FAINTLY);
        }
    for (Ink a = INK_GOOD; a <= INK_BAD; a++)
        for (Ink b = a + 1; b <= INK_BAD; b++)
            demand(look, a, apart(look, a, b), PLAINLY);
    g_autoptr(Grid) grid = look_grid(look, 1, 1);
    for (Ink a = INK_SERIES; a < INK_PALE; a++)
        for (Ink b = a + 1; b < INK_PALE; b++)
            if (!grid->dashed || (b - a) % DASHES == 0)
                demand(look, a, apart(look, a, b), PLAINLY);
}

static void safe_themes_keep_signs_labels_and_curves_apart(G_GNUC_UNUSED void **state)
{
    for_each_look(check_safe);
    Look usual = {COLOURS_DIRECT, .choice = CHOICE_DARK};
    assert_true(apart(&usual, INK_GOOD, INK_BAD) < PLAINLY);
}

static void check_deep_shades(const Look *look, G_GNUC_UNUSED Theme theme)
{
    for (int a = SHADES - 2; a < SHADES; a++)
        for (int b = SHADES - 2; b < SHADES; b++)
            demand(look, INK_AGAINST + a, apart_under(look, INK_AGAINST + a, INK_HEAT + b, 1),
                   PLAINLY);
}

static void strong_attention_never_looks_like_against(G_GNUC_UNUSED void **state)
{
    for_each_look(check_deep_shades);
}

static void the_signed_ramp_follows_sign_and_size(G_GNUC_UNUSED void **state)
{
    assert_int_equal(palette_signed(1), INK_FOR + SHADES - 1);
    assert_int_equal(palette_signed(-7), INK_AGAINST + SHADES - 1);
    assert_int_equal(palette_signed(-0.2), INK_AGAINST);
    assert_int_equal(palette_signed(-0.01), INK_TEXT);
    assert_int_equal(palette_signed(NAN), INK_TEXT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_are_legible_on_every_shade),
        cmocka_unit_test(each_shade_is_stronger_than_the_last),
        cmocka_unit_test(safe_themes_keep_signs_labels_and_curves_apart),
        cmocka_unit_test(strong_attention_never_looks_like_against),
        cmocka_unit_test(the_signed_ramp_follows_sign_and_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "scripting/lens.h"

#include "sessions/fields.h"

#include <math.h>

/* In epochs. */
#define NARROWEST 1e-4
#define FURTHEST 1e7

enum { CURSOR_STOPS = 40 };

static bool is_epochs(double number)
{
    return number >= 0 && number <= FURTHEST;
}

static bool read_epochs(const char *text, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end > text && !*end && is_epochs(*number);
}

static bool set_smoothing(Lens *lens, const char *text, GError **error)
{
    bool next = g_str_equal(text, "next"), chosen = lens->smoothing_chosen;
    lens->smoothing_chosen = next ? !chosen || lens->half_life < 2 : !g_str_equal(text, "auto");
    if (next || !lens->smoothing_chosen)
        lens->half_life = !chosen || !lens->smoothing_chosen ? 0 : lens->half_life < 0.5 ? 0.5 : 2;
    else if (!read_epochs(text, &lens->half_life))
        return FAIL_USAGE(error, "smooth is a half-life in epochs, auto or next; not \"%s\"", text);
    return true;
}

static bool set_scale(Lens *lens, const char *text, GError **error)
{
    lens->log = g_str_equal(text, "next") ? !lens->log : g_str_equal(text, "log");
    return g_strv_contains((const char *[]){"log", "linear", "next", NULL}, text) ||
           FAIL_USAGE(error, "scale is log, linear or next; not \"%s\"", text);
}

static void set_window(Lens *lens, double from, double width, double whole)
{
    lens->from = CLAMP(from, 0, fmax(whole - width, 0));
    lens->to = width < whole * 0.999 ? lens->from + width : 0;
    lens->from = lens->to > 0 ? lens->from : 0;
}

/* It stops at round numbers, and takes a zoomed window along. */
static bool set_cursor(Lens *lens, const char *text, double whole, GError **error)
{
    double end = lens->to > 0 ? lens->to : whole, width = end - lens->from;
    int way = g_str_equal(text, "right") - g_str_equal(text, "left");
    double step = axis_round_step(width / CURSOR_STOPS), stop = lens->cursor / step;
    if (way && lens->has_cursor)
        lens->cursor = step * (way > 0 ? floor(stop + 1e-6) + 1 : ceil(stop - 1e-6) - 1);
    else if (way)
        lens->cursor = way > 0 ? lens->from : end;
    else if (!g_str_equal(text, "off") && !read_epochs(text, &lens->cursor))
        return FAIL_USAGE(error, "cursor is an epoch, left, right or off; not \"%s\"", text);
    lens->has_cursor = !g_str_equal(text, "off");
    lens->cursor = fmin(fmax(lens->cursor, 0), fmax(whole, end)) + 0.0;
    if (lens->has_cursor && lens->to > 0 && (lens->cursor < lens->from || lens->cursor > end))
        set_window(lens, lens->cursor - (lens->cursor > end ? width : 0), width, whole);
    return true;
}

/* In and out keep the cursor, or else the middle, where it is on screen. */
static bool set_zoom(Lens *lens, const char *text, double whole, GError **error)
{
    double width = (lens->to > 0 ? lens->to : whole) - lens->from;
    double factor = g_str_equal(text, "in") ? 0.5 : g_str_equal(text, "out") ? 2 : 0;
    double fixed = lens->has_cursor ? lens->cursor : lens->from + width / 2;
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    if (g_str_equal(text, "all"))
        lens->from = lens->to = 0;
    else if (factor > 0 && width * factor >= NARROWEST)
        set_window(lens, fixed - (fixed - lens->from) * factor, width * factor, whole);
    else if (factor == 0 &&
             !(g_strv_length(ends) == 2 && read_epochs(ends[0], &lens->from) &&
               read_epochs(ends[1], &lens->to) && lens->to - lens->from >= NARROWEST))
        return FAIL_USAGE(error, "zoom is in, out, all, or epochs such as 2..8; not \"%s\"", text);
    return true;
}

bool lens_adjust(Lens *lens, const Call *call, double whole, GError **error)
{
    const char *smooth = call_option(call, "smooth"), *scale = call_option(call, "scale");
    const char *cursor = call_option(call, "cursor"), *zoom = call_option(call, "zoom");
    return (!smooth || set_smoothing(lens, smooth, error)) &&
           (!scale || set_scale(lens, scale, error)) &&
           (!cursor || set_cursor(lens, cursor, whole, error)) &&
           (!zoom || set_zoom(lens, zoom, whole, error));
}

json_t *lens_to_json(const Lens *lens)
{
    return json_pack("{so? sb sf sf so?}", "smooth",
                     lens->smoothing_chosen ? json_real(lens->half_life) : NULL, "log", lens->log,
                     "from", lens->from, "to", lens->to, "cursor",
                     lens->has_cursor ? json_real(lens->cursor) : NULL);
}

Lens lens_from_json(json_t *saved)
{
    Lens lens = {json_is_number(json_object_get(saved, "smooth")),
                 number_at(saved, "smooth"),
                 json_is_true(json_object_get(saved, "log")),
                 number_at(saved, "from"),
                 number_at(saved, "to"),
                 json_is_number(json_object_get(saved, "cursor")),
                 number_at(saved, "cursor")};
    bool sound = is_epochs(lens.half_life) && is_epochs(lens.from) && is_epochs(lens.to) &&
                 is_epochs(lens.cursor) &&
                 (lens.to - lens.from >= NARROWEST / 2 || lens.from + lens.to == 0);
    return sound ? lens : (Lens){0};
}

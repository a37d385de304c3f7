#include "sessions/sweep/options.h"

#include "sessions/figures/report.h"

static char *text_of(json_t *given, const char *name)
{
    json_t *value = json_object_get(given, name);
    return value ? report_setting_text(value) : NULL;
}

bool option_whole(json_t *given, const char *name, int least, int most, int *number, GError **error)
{
    g_autofree char *text = text_of(given, name);
    gint64 read = *number;
    if (text && !g_ascii_string_to_signed(text, 10, least, most, &read, NULL))
        return FAIL_USAGE(error, "%s must be a whole number from %d to %d, not \"%s\"", name, least,
                          most, text);
    *number = (int)read;
    return true;
}

bool option_seconds(json_t *given, const char *name, double *seconds, GError **error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    g_autofree char *text = text_of(given, name);
    if (!text)
        return true;
    char *unit;
    double number = g_ascii_strtod(text, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units) && number > 0; i++)
        if (g_str_equal(unit, units[i].name) && number * units[i].seconds < 1e9) {
            *seconds = number * units[i].seconds;
            return true;
        }
    return FAIL_USAGE(error, "%s must be a time such as 90s, 5m or 2h, not \"%s\"", name, text);
}

bool option_choice(json_t *given, const char *name, const char *const *choices, int *index,
                   GError **error)
{
    g_autofree char *text = text_of(given, name);
    if (!text)
        return true;
    for (*index = 0; choices[*index]; ++*index)
        if (g_str_equal(text, choices[*index]))
            return true;
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    return FAIL_USAGE(error, "%s must be one of %s, not \"%s\"", name, all, text);
}

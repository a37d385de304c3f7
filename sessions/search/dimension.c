#include "sessions/search/dimension.h"

#include "sessions/fields.h"

#include <math.h>
#include <string.h>

#define LARGEST 1e15 /* doubles still count in ones here */
#define SMALLEST 1e-100

/* By 2 * whole + log. */
static const char *const range_names[] = {"float", "log", "int", "log-int", NULL};

/* A new reference to the value as the setting holds it. */
static json_t *as_setting(const Setting *setting, json_t *value, GError **error)
{
    g_autoptr(Settings) settings = g_new0(Settings, 1);
    json_auto_t *given = json_pack("{sO}", setting->name, value);
    if (!settings_change(settings, given, error))
        return NULL;
    json_auto_t *all = settings_to_json(settings);
    json_t *typed = json_object_get(all, setting->name);
    return json_is_null(typed) ? json_string("") : json_incref(typed);
}

/* A free name's value is a number or a boolean if it reads as one. */
static json_t *as_guessed(const char *text)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    if (end != text && !*end && fabs(number) <= LARGEST)
        return strpbrk(text, ".eE") ? json_real(number) : json_integer((json_int_t)number);
    if (g_str_equal(text, "true") || g_str_equal(text, "false"))
        return json_boolean(*text == 't');
    return json_string(text);
}

/* ---- Choices ---- */

/* Numbers go in by size, and nothing goes in twice. */
static void add_choice(Dimension *dimension, json_t *value)
{
    size_t place = 0;
    for (size_t i = 0; i < json_array_size(dimension->values); i++) {
        json_t *other = json_array_get(dimension->values, i);
        bool numbers = json_is_number(value) && json_is_number(other);
        if (numbers ? json_number_value(value) == json_number_value(other)
                    : json_equal(value, other))
            return;
        place += !dimension->ordered || json_number_value(other) < json_number_value(value);
    }
    json_array_insert(dimension->values, place, value);
}

static bool read_choices(Dimension *dimension, const Setting *setting, json_t *list, GError **error)
{
    json_auto_t *typed = json_array();
    dimension->ordered = true;
    size_t i;
    json_t *item;
    json_array_foreach (list, i, item) {
        if (json_is_null(item) || json_is_object(item) || (!setting && json_is_array(item)))
            return FAIL_USAGE(error, "each choice of %s must be a string, a number or a boolean",
                              dimension->name);
        json_t *value = setting ? as_setting(setting, item, error) : json_copy(item);
        if (!value)
            return false;
        dimension->ordered &= json_is_number(value);
        json_array_append_new(typed, value);
    }
    dimension->kind = DIMENSION_CHOICE;
    dimension->values = json_array();
    json_array_foreach (typed, i, item)
        add_choice(dimension, item);
    dimension->high = (double)json_array_size(dimension->values) - 1;
    return dimension->high >= 0 || FAIL_USAGE(error, "%s has no choices", dimension->name);
}

static bool read_list(Dimension *dimension, const Setting *setting, const char *text,
                      GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 0);
    json_auto_t *list = json_array();
    for (char **part = parts; *part; part++) {
        g_strstrip(*part);
        json_array_append_new(list, setting ? json_string(*part) : as_guessed(*part));
    }
    return read_choices(dimension, setting, list, error);
}

/* ---- Ranges ---- */

static bool is_numeric(const Setting *setting)
{
    return setting->type == SETTING_INT || setting->type == SETTING_REAL;
}

static bool check_end(const Dimension *dimension, const Setting *setting, double end,
                      GError **error)
{
    if (!(fabs(end) <= LARGEST))
        return FAIL_USAGE(error, "the range of %s must lie within %g of 0", dimension->name,
                          LARGEST);
    json_auto_t *value = end == floor(end) ? json_integer((json_int_t)end) : json_real(end);
    json_auto_t *typed = setting ? as_setting(setting, value, error) : NULL;
    if (setting && !typed)
        return false;
    return dimension->kind == DIMENSION_REAL || end == floor(end) ||
           FAIL_USAGE(error, "the range of %s must end in whole numbers, not %g", dimension->name,
                      end);
}

static bool check_range(Dimension *dimension, const Setting *setting, GError **error)
{
    const char *name = dimension->name;
    if (setting && !is_numeric(setting))
        return FAIL_USAGE(error, "%s is not a number, so it takes a list and not a range", name);
    if (setting && setting->type == SETTING_INT)
        dimension->kind = DIMENSION_INT;
    dimension->ordered = true;
    if (!check_end(dimension, setting, dimension->low, error) ||
        !check_end(dimension, setting, dimension->high, error))
        return false;
    if (dimension->high - dimension->low < fmax(SMALLEST, 1e-9 * fabs(dimension->high)))
        return FAIL_USAGE(error, "the range of %s must rise, but it goes from %g to %g", name,
                          dimension->low, dimension->high);
    return !dimension->log || dimension->low >= SMALLEST ||
           FAIL_USAGE(error, "the range of %s is logarithmic, so it must start above 0", name);
}

static bool read_range(Dimension *dimension, const Setting *setting, json_t *given, GError **error)
{
    int kind = choice_at(given, "range", range_names, -1);
    if (kind < 0 || json_unpack(given, "{ss sF sF !}", "range", &(const char *){0}, "from",
                                &dimension->low, "to", &dimension->high) != 0)
        return FAIL_USAGE(error, "%s needs a list of values, or a range such as dymem.int(1, 4)",
                          dimension->name);
    dimension->kind = kind / 2 ? DIMENSION_INT : DIMENSION_REAL;
    dimension->log = kind % 2;
    return check_range(dimension, setting, error);
}

/* With a free name, whole numbers make a range of them, and two decades a logarithmic one. */
static bool read_written(Dimension *dimension, const Setting *setting, const char *text,
                         GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    if (g_strv_length(ends) < 2 || (setting && !is_numeric(setting)))
        return read_list(dimension, setting, text, error);
    json_auto_t *low = as_guessed(g_strstrip(ends[0]));
    json_auto_t *high = as_guessed(g_strstrip(ends[1]));
    if (!json_is_number(low) || !json_is_number(high) || *ends[1] == '.')
        return setting ? FAIL_USAGE(error, "a range of %s is two numbers, as in 1..4, not \"%s\"",
                                    dimension->name, text)
                       : read_list(dimension, setting, text, error);
    bool whole = !setting && json_is_integer(low) && json_is_integer(high);
    dimension->kind = whole ? DIMENSION_INT : DIMENSION_REAL;
    dimension->low = json_number_value(low);
    dimension->high = json_number_value(high);
    dimension->log = dimension->low > 0 &&
                     (setting ? setting->log : !whole && dimension->high >= 99.9 * dimension->low);
    return check_range(dimension, setting, error);
}

bool dimension_read(Dimension *dimension, const Setting *setting, json_t *given, GError **error)
{
    if (json_is_string(given))
        return read_written(dimension, setting, json_string_value(given), error);
    if (json_is_object(given))
        return read_range(dimension, setting, given, error);
    json_auto_t *list = json_is_array(given) ? json_incref(given) : json_pack("[O]", given);
    return read_choices(dimension, setting, list, error);
}

json_t *dimension_to_json(const Dimension *dimension)
{
    if (dimension->kind == DIMENSION_CHOICE)
        return json_deep_copy(dimension->values);
    bool whole = dimension->kind == DIMENSION_INT;
    const char *name = range_names[2 * whole + dimension->log];
    return whole ? json_pack("{ss sI sI}", "range", name, "from", (json_int_t)dimension->low, "to",
                             (json_int_t)dimension->high)
                 : json_pack("{ss sf sf}", "range", name, "from", dimension->low, "to",
                             dimension->high);
}

bool space_is_written(const char *name, const char *text)
{
    const Setting *setting = setting_find(name, NULL);
    if (!setting || setting->list)
        return false;
    return strchr(text, ',') || (is_numeric(setting) && strstr(text, ".."));
}

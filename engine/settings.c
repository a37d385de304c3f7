#include "engine/settings.h"

#include "engine/models/models.h"

#include <math.h>
#include <string.h>

#define FIELD(type, settings, setting) G_STRUCT_MEMBER(type, settings, (setting)->offset)

/* ---- Names ---- */

const Setting *setting_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Setting *setting = setting_table; setting->name; setting++) {
        if (strcmp(setting->name, name) == 0)
            return setting;
        g_ptr_array_add(names, (char *)setting->name);
    }
    g_ptr_array_add(names, NULL);
    const char *nearest = nearest_name(name, (const char *const *)names->pdata);
    if (nearest)
        (void)FAIL_USAGE(error, "no setting is named %s; did you mean %s?", name, nearest);
    else
        (void)FAIL_USAGE(error, "no setting is named %s; `help settings` lists them", name);
    return NULL;
}

bool setting_check_live(const Setting *setting, GError **error)
{
    return setting->live ||
           FAIL_USAGE(error, "%s cannot change in mid-run; fork the run, or train another",
                      setting->name);
}

/* ---- Parsing ---- */

static bool parse_flag(Settings *settings, const Setting *setting, const char *text, GError **error)
{
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_ascii_strcasecmp(text, spellings[i]) == 0) {
            FIELD(bool, settings, setting) = i % 2;
            return true;
        }
    return FAIL_USAGE(error, "%s must be true or false, not \"%s\"", setting->name, text);
}

static bool store_number(Settings *settings, const Setting *setting, double number)
{
    bool whole = setting->type == SETTING_INT;
    if (!(number >= setting->least && number <= setting->most) ||
        (whole && number != floor(number)))
        return false;
    if (whole)
        FIELD(int, settings, setting) = (int)number;
    else
        FIELD(double, settings, setting) = number;
    return true;
}

static bool parse_number(Settings *settings, const Setting *setting, const char *text,
                         GError **error)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    return (end != text && !*end && store_number(settings, setting, number)) ||
           FAIL_USAGE(error, "%s must be a %snumber from %.10g to %.10g, not \"%s\"", setting->name,
                      setting->type == SETTING_INT ? "whole " : "", setting->least, setting->most,
                      text);
}

static bool parse_choice(Settings *settings, const Setting *setting, const char *text,
                         GError **error)
{
    for (int i = 0; setting->choice(i); i++)
        if (g_ascii_strcasecmp(text, setting->choice(i)) == 0) {
            FIELD(int, settings, setting) = i;
            return true;
        }
    g_autoptr(GString) all = g_string_new(NULL);
    for (int i = 0; setting->choice(i); i++) {
        const char *joint = setting->choice(i + 1) ? ", " : " or ";
        g_string_append_printf(all, "%s%s", i > 0 ? joint : "", setting->choice(i));
    }
    return FAIL_USAGE(error, "%s must be %s, not \"%s\"", setting->name, all->str, text);
}

static bool parse(Settings *settings, const Setting *setting, const char *text, GError **error)
{
    switch (setting->type) {
    case SETTING_BOOL: return parse_flag(settings, setting, text, error);
    case SETTING_INT:
    case SETTING_REAL: return parse_number(settings, setting, text, error);
    case SETTING_CHOICE: return parse_choice(settings, setting, text, error);
    default:
        g_free(FIELD(char *, settings, setting));
        FIELD(char *, settings, setting) = *text ? g_strdup(text) : NULL;
        return true;
    }
}

/* A typed value as it would be written on a command line, so that there is one parser. */
static char *as_written(json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (!json_is_array(value))
        return json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_autofree char *item = as_written(json_array_get(value, i));
        g_string_append_printf(list, "%s%s", i > 0 ? "," : "", item);
    }
    return g_string_free(list, false);
}

static bool take(Settings *settings, const Setting *setting, json_t *value, GError **error)
{
    if (json_is_string(value))
        return parse(settings, setting, json_string_value(value), error);
    /* Listing a workspace reads a great many values, so sound ones are not written out. */
    if (json_is_boolean(value))
        return parse(settings, setting, json_is_true(value) ? "true" : "false", error);
    bool numeric = setting->type == SETTING_INT || setting->type == SETTING_REAL;
    if (numeric && json_is_number(value) &&
        store_number(settings, setting, json_number_value(value)))
        return true;
    g_autofree char *text = as_written(value);
    return parse(settings, setting, text, error);
}

static bool resolve(Settings *settings, const Setting *setting, json_t *given, GError **error)
{
    json_t *value = json_object_get(given, setting->name);
    if (value && !json_is_null(value))
        return take(settings, setting, value, error);
    const char *by_preset[] = {[PRESET_PAPER] = setting->paper, [PRESET_BEST] = setting->best};
    const char *text = architecture_default(settings, setting->name)
                           ?: by_preset[settings->preset] ?: setting->initial;
    return !text || parse(settings, setting, text, error);
}

Settings *settings_new(json_t *given, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value)
        if (!setting_find(name, error))
            return NULL;

    /* The table lists `model`, `preset` and `encoder` before the settings that they
     * change. */
    g_autoptr(Settings) settings = g_new0(Settings, 1);
    for (const Setting *setting = setting_table; setting->name; setting++)
        if (!resolve(settings, setting, given, error))
            return NULL;
    return g_steal_pointer(&settings);
}

/* ---- The rest ---- */

static bool is_text(const Setting *setting)
{
    return setting->type == SETTING_TEXT || setting->type == SETTING_PATH;
}

static bool restore(Settings *settings, const Setting *setting, json_t *value, GError **error)
{
    if (value && !json_is_null(value))
        return take(settings, setting, value, error);
    if (!value && setting->absent)
        return parse(settings, setting, setting->absent, error);
    bool unset = value ? !setting->initial : is_text(setting);
    return unset || FAIL(error, "it lacks the setting %s", setting->name);
}

Settings *settings_restore(json_t *saved, GError **error)
{
    g_autoptr(Settings) settings = g_new0(Settings, 1);
    size_t known = 0;
    for (const Setting *setting = setting_table; setting->name; setting++) {
        json_t *value = json_object_get(saved, setting->name);
        known += value != NULL;
        if (!restore(settings, setting, value, error))
            return NULL;
    }
    if (known == json_object_size(saved))
        return g_steal_pointer(&settings);
    (void)FAIL(error, "it has a setting of a newer dymem");
    return NULL;
}

bool settings_change(Settings *settings, json_t *given, GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value) {
        const Setting *setting = setting_find(name, error);
        if (!setting || (!json_is_null(value) && !take(settings, setting, value, error)))
            return false;
    }
    return true;
}

Settings *settings_copy(const Settings *settings)
{
    Settings *copy = g_memdup2(settings, sizeof *settings);
    for (const Setting *setting = setting_table; setting->name; setting++)
        if (is_text(setting))
            FIELD(char *, copy, setting) = g_strdup(FIELD(char *, copy, setting));
    return copy;
}

void settings_free(Settings *settings)
{
    for (const Setting *setting = setting_table; setting->name; setting++)
        if (is_text(setting))
            g_free(FIELD(char *, settings, setting));
    g_free(settings);
}

static json_t *to_json(const Settings *settings, const Setting *setting)
{
    switch (setting->type) {
    case SETTING_BOOL: return json_boolean(FIELD(bool, settings, setting));
    case SETTING_REAL: return json_real(FIELD(double, settings, setting));
    case SETTING_CHOICE: return json_string(setting->choice(FIELD(int, settings, setting)));
    case SETTING_INT: {
        int number = FIELD(int, settings, setting); /* out of range only until it is worked out */
        return number < setting->least ? json_null() : json_integer(number);
    }
    default: return json_pack("s?", FIELD(char *, settings, setting));
    }
}

json_t *settings_to_json(const Settings *settings)
{
    json_t *object = json_object();
    for (const Setting *setting = setting_table; setting->name; setting++)
        json_object_set_new(object, setting->name, to_json(settings, setting));
    return object;
}

json_t *settings_live(json_t *given, GError **error)
{
    g_autoptr(Settings) settings = g_new0(Settings, 1);
    if (!settings_change(settings, given, error))
        return NULL;
    json_auto_t *typed = json_object();
    for (const Setting *setting = setting_table; setting->name; setting++) {
        json_t *value = json_object_get(given, setting->name);
        if (!value || json_is_null(value))
            continue;
        if (!setting_check_live(setting, error))
            return NULL;
        json_object_set_new(typed, setting->name, to_json(settings, setting));
    }
    return json_incref(typed);
}

ReadOptions settings_reading(const Settings *settings)
{
    return (ReadOptions){.task = settings->task,
                         .labels = settings->labels,
                         .encoding = settings->encoding,
                         .text_column = settings->text_column,
                         .aspect_column = settings->aspect_column,
                         .label_column = settings->label_column};
}

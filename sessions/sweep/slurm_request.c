#include "sessions/sweep/slurm_request.h"

#include "sessions/figures/report.h"
#include "sessions/sweep/options.h"

#include <math.h>

/* Slurm's arrays end at 1000, unless a site says otherwise. */
enum { USUAL_WORKERS = 4, MOST_WORKERS = 1000 };

/* --gres works with every way of selecting nodes, which --gpus does not. */
static const struct {
    const char *name, *flag;
} passed[] = {
    {"partition", "--partition="}, {"walltime", "--time="}, {"gpus", "--gres=gpu:"},
    {"cpus", "--cpus-per-task="},  {"memory", "--mem="},    {"account", "--account="},
};

/* With any of these, the workers could not be found, followed or cancelled. */
#define RESERVED "^--(array|job-name|output|error|wrap|wait|clusters?|test-only)(=|$)"

/* A bare number is seconds to `time` and minutes to Slurm, so it is neither here. */
static bool settle_walltime(json_t *request, GError **error)
{
    const char *text = text_at(request, "walltime");
    double seconds = 0;
    if (!*text || g_regex_match_simple("^[0-9]+([-:][0-9]+){1,3}$", text, 0, 0))
        return true;
    if (!g_ascii_isalpha(text[strlen(text) - 1]) ||
        !option_seconds(request, "walltime", &seconds, NULL))
        return FAIL_USAGE(
            error, "walltime must be a time such as 90m, 4h or 1-12:00:00, not \"%s\"", text);
    json_object_set_new(request, "walltime", json_sprintf("%.0f:00", ceil(seconds / 60)));
    return true;
}

/* A string is split as a shell would split it, but nothing in it is expanded. */
static json_t *split_extras(json_t *extras, GError **error)
{
    if (json_is_array(extras))
        return json_deep_copy(extras);
    if (json_is_object(extras) && json_object_size(extras) == 0) /* Lua's empty list */
        return json_array();
    const char *text = json_string_value(extras);
    g_auto(GStrv) words = NULL;
    if (!text || (*text && !g_shell_parse_argv(text, NULL, &words, NULL)))
        return (void)FAIL_USAGE(error, "sbatch must be a list of options, or a string of them "
                                       "with its quotes closed"),
               NULL;
    json_t *list = json_array();
    for (char **word = words; word && *word; word++)
        json_array_append_new(list, json_string(*word));
    return list;
}

/* sbatch would take a word that is no option for the script to run. */
static bool settle_extras(json_t *request, json_t *extras, GError **error)
{
    json_auto_t *list = split_extras(extras, error);
    size_t i;
    json_t *extra;
    json_array_foreach (list, i, extra) {
        g_autofree char *word = report_setting_text(extra);
        if (!json_is_string(extra) || !g_regex_match_simple("^--[a-z]", word, 0, 0))
            return FAIL_USAGE(error, "sbatch takes long options such as --qos=long, not \"%s\"",
                              word);
        if (g_regex_match_simple(RESERVED, word, 0, 0))
            return FAIL_USAGE(error, "sbatch cannot have %s: dymem would lose track of its workers",
                              word);
    }
    return list && json_object_set(request, "sbatch", list) == 0;
}

json_t *slurm_request_new(json_t *given, json_t *earlier, GError **error)
{
    json_auto_t *request = json_is_object(earlier) ? json_deep_copy(earlier) : json_object();
    int workers = USUAL_WORKERS;
    if (!option_whole(request, "workers", 1, MOST_WORKERS, &workers, error) ||
        !option_whole(given, "workers", 1, MOST_WORKERS, &workers, error))
        return NULL;
    json_object_set_new(request, "workers", json_integer(workers));
    for (size_t i = 0; i < G_N_ELEMENTS(passed); i++) {
        json_t *value = json_object_get(given, passed[i].name);
        g_autofree char *text = value ? report_setting_text(value) : NULL;
        if (json_is_string(value) && json_string_length(value) == 0)
            json_object_del(request, passed[i].name);
        else if (text)
            json_object_set_new(request, passed[i].name, json_string(text));
    }
    json_t *extras = json_object_get(given, "sbatch") ?: json_object_get(request, "sbatch");
    bool good =
        settle_walltime(request, error) && (!extras || settle_extras(request, extras, error));
    return good ? json_incref(request) : NULL;
}

const char *slurm_request_named(json_t *given)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
        if (json_object_get(given, passed[i].name))
            return passed[i].name;
    return json_object_get(given, "workers")  ? "workers"
           : json_object_get(given, "sbatch") ? "sbatch"
                                              : NULL;
}

void slurm_request_spell(json_t *request, GStrvBuilder *words)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passed); i++) {
        const char *value = text_at(request, passed[i].name);
        g_autofree char *word = g_strconcat(passed[i].flag, value, NULL);
        if (*value)
            g_strv_builder_add(words, word);
    }
    size_t i;
    json_t *extra;
    json_array_foreach (json_object_get(request, "sbatch"), i, extra)
        g_strv_builder_add(words, json_string_value(extra));
}

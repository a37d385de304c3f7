#include "scripting/shading.h"

static bool parse_method(const char *name, Method *method, GError **error)
{
    int index = names_index(method_names, name);
    if (index >= 0)
        return *method = index, true;
    g_autofree char *names = g_strjoinv(", ", (char **)method_names);
    return FAIL_USAGE(error, "the method %s is not one of %s", name, names);
}

static bool parse_hop(const char *name, int *hop, GError **error)
{
    int number = word_number(name, G_MAXINT);
    if (g_str_equal(name, "last"))
        *hop = LAST_HOP;
    else if (g_str_equal(name, "all"))
        *hop = EVERY_HOP;
    else if (g_str_equal(name, "auto"))
        *hop = FITTING_HOPS;
    else if (number)
        *hop = number - 1;
    else
        return FAIL_USAGE(error, "hop must be a number from 1, last, all or auto");
    return true;
}

static void take_flag(const Call *call, const char *name, bool *flag)
{
    json_t *given = json_object_get(call->options, name);
    *flag = given ? json_is_true(given) : *flag;
}

bool shading_parse(const Call *call, Method *method, HeatOptions *options, GError **error)
{
    const char *name = call_option(call, "method"), *hop = call_option(call, "hop");
    take_flag(call, "parts", &options->parts);
    take_flag(call, "weights", &options->numbers);
    return (!name || parse_method(name, method, error)) &&
           (!hop || parse_hop(hop, &options->hop, error));
}

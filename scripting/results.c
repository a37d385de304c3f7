#include "scripting/results.h"

#include "scripting/init.h"
#include "sessions/compare.h"
#include "sessions/exported.h"
#include "sessions/repeat.h"
#include "sessions/sweep.h"

Job *results_handle_show(const Call *call, GError **error)
{
    if (call->sweep)
        return sweep_show(call->workbench, call->sweep, error);
    workbench_select(call->workbench, call->run);
    g_autofree char *command = repeat_command(call->workbench, call->run);
    /* It names only what differs from the program's own defaults. */
    bool plain = init_defaults() && g_str_has_prefix(command, "dymem train");
    json_t *value = json_copy(call->run->summary);
    json_object_set_new(value, "command",
                        json_sprintf("%s%s", command, plain ? " defaults=false" : ""));
    return job_ready(value, NULL);
}

Job *results_handle_compare(const Call *call, GError **error)
{
    guint64 shown;
    if (!g_ascii_string_to_unsigned(call_option(call, "rows") ?: "10", 10, 0, G_MAXINT, &shown,
                                    NULL))
        return (void)FAIL_USAGE(error, "rows must be a whole number"), NULL;
    Run *other = exported_find(call->workbench, call->words[0], error);
    Comparison comparison = {{call->run, other}, call_option(call, "on"), call->settings, shown};
    return other ? compare_runs(call->workbench, comparison) : NULL;
}

#include "scripting/views.h"

#include "scripting/lens.h"
#include "sessions/attention.h"
#include "sessions/figures/report.h"

const char *const view_choices[] = {"train", "attention", "errors", "runs",     "sweep",
                                    "log",   "help",      "next",   "previous", NULL};
const char *const scroll_choices[] = {"down", "up", NULL};

Job *views_handle_view(const Call *call, G_GNUC_UNUSED GError **error)
{
    View now = call->desk->view, next = 0;
    while (!g_str_equal(view_choices[next], call->words[0]))
        next++;
    if (next >= VIEW_COUNT) /* the round of views leaves out the help */
        next = (now + (next == VIEW_COUNT ? 1 : VIEW_HELP - 1)) % VIEW_HELP;
    call->desk->view = next == VIEW_HELP && now == VIEW_HELP ? VIEW_TRAIN : next;
    return job_ready(json_string(view_choices[call->desk->view]), NULL);
}

Job *views_handle_hop(const Call *call, GError **error)
{
    Run *run = workbench_find(call->workbench, NULL, error);
    if (!run)
        return NULL;
    json_t *row = json_array_get(attention_rows(call->desk->attention), 0);
    int count = MAX(json_array_size(json_object_get(row, "attention")), 1);
    int shown = call->desk->hop ? MIN(call->desk->hop, count) : count;
    guint64 hop = shown % count + 1;
    if (call->words[0] && !g_ascii_string_to_unsigned(call->words[0], 10, 1, count, &hop, NULL)) {
        (void)FAIL_USAGE(error, "%s has hops 1 to %d", run->name, count);
        return NULL;
    }
    call->desk->hop = hop;
    return job_ready(json_integer(hop), NULL);
}

Job *views_handle_scroll(const Call *call, G_GNUC_UNUSED GError **error)
{
    call->desk->pages += g_str_equal(call->words[0], "down") ? 1 : -1;
    return job_ready(json_true(), NULL);
}

void views_save(const Desk *desk)
{
    json_t *marked = json_array();
    for (guint i = 0; i < desk->marked->len; i++) {
        const Run *run = desk->marked->pdata[i];
        if (!run->removed)
            json_array_append_new(marked, json_string(run->name));
    }
    /* The log starts empty, and the help is not where anyone was working. */
    View view = desk->view == VIEW_LOG || desk->view == VIEW_HELP ? VIEW_TRAIN : desk->view;
    json_object_update_new(workbench_view(desk->workbench),
                           json_pack("{ss si so ss? ss? so}", "view", view_choices[view], "hop",
                                     desk->hop, "chart", lens_to_json(&desk->lens), "filter",
                                     desk->listing.filter, "sort", desk->listing.sort, "marked",
                                     marked));
    json_object_set_new(workbench_view(desk->workbench), "attention",
                        attention_save(workbench_attention(desk->workbench)));
}

void views_restore(Desk *desk)
{
    json_t *saved = workbench_view(desk->workbench), *name;
    for (View view = 0; view < VIEW_COUNT; view++)
        if (g_str_equal(view_choices[view], text_at(saved, "view")))
            desk->view = view;
    desk->hop = CLAMP(number_at(saved, "hop"), 0, G_MAXINT);
    attention_restore(workbench_attention(desk->workbench), json_object_get(saved, "attention"));
    desk->lens = lens_from_json(json_object_get(saved, "chart"));
    desk->listing.filter = g_strdup(json_string_value(json_object_get(saved, "filter")));
    desk->listing.sort = g_strdup(json_string_value(json_object_get(saved, "sort")));
    size_t i;
    json_array_foreach (json_object_get(saved, "marked"), i, name) {
        Run *run = workbench_find(desk->workbench, json_string_value(name) ?: "", NULL);
        if (run)
            g_ptr_array_add(desk->marked, run);
    }
}

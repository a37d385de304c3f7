#include "scripting/views.h"

#include "scripting/lens.h"
#include "sessions/attention.h"
#include "sessions/fields.h"

const char *const view_choices[] = {"train", "attention", "errors", "runs",     "sweep",
                                    "log",   "help",      "next",   "previous", NULL};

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
    View view = choice_at(saved, "view", view_choices, VIEW_COUNT);
    desk->view = view < VIEW_COUNT ? view : desk->view;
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

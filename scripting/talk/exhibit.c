#include "scripting/talk/exhibit.h"

#include "sessions/fields.h"

static HeatOptions options_of(json_t *fields)
{
    const char *name = text_at(fields, "hop");
    int number = (int)number_at(fields, "hop");
    int hop = g_str_equal(name, "all")    ? EVERY_HOP
              : g_str_equal(name, "last") ? LAST_HOP
              : number                    ? number - 1
                                          : FITTING_HOPS;
    return (HeatOptions){hop, .parts = json_is_true(json_object_get(fields, "parts"))};
}

Exhibit exhibit_new(Workbench *workbench, const Slide *slide)
{
    json_t *methods = json_object_get(slide->fields, "method");
    Exhibit exhibit = {.script = json_incref(json_object_get(slide->fields, "sentences"))};
    if (slide->kind == SLIDE_ATTENTION || json_array_size(exhibit.script))
        exhibit.count = CLAMP(json_array_size(methods), 1, METHOD_COUNT);
    for (int i = 0; i < exhibit.count; i++) {
        Attention *view = exhibit.views[i] = attention_new(workbench);
        view->options = options_of(slide->fields);
        json_array_extend(view->pins, exhibit.script);
        int method = names_index(method_names, json_string_value(json_array_get(methods, i)));
        view->method = MAX(method, METHOD_ATTENTION);
    }
    return exhibit;
}

void exhibit_clear(Exhibit *exhibit)
{
    for (int i = 0; i < exhibit->count; i++)
        attention_free(exhibit->views[i]);
    json_decref(exhibit->script);
    *exhibit = (Exhibit){0};
}

void exhibit_show(Exhibit *exhibit, Run *const *runs, int count)
{
    for (int i = 0; i < exhibit->count; i++) {
        Attention *view = exhibit->views[i];
        g_ptr_array_set_size(view->models, 0);
        for (int r = 0; r < count; r++)
            g_ptr_array_add(view->models, runs[r]);
        attention_refresh(view);
    }
}

bool exhibit_has_strayed(const Exhibit *exhibit)
{
    return exhibit->count && (exhibit->views[0]->draft || exhibit->views[0]->sentence);
}

/* Whether that changed it. Either may be NULL. */
static bool mirror(json_t **copy, json_t *original)
{
    if (*copy == original || json_equal(*copy, original))
        return false;
    json_decref(*copy);
    *copy = json_deep_copy(original);
    return true;
}

void exhibit_follow(Exhibit *exhibit)
{
    json_auto_t *none = json_array();
    json_t *pins = exhibit_has_strayed(exhibit) || !exhibit->script ? none : exhibit->script;
    for (int i = 0; i < exhibit->count; i++) {
        Attention *view = exhibit->views[i], *first = exhibit->views[0];
        bool changed = view->epoch != first->epoch;
        view->epoch = first->epoch;
        view->options = first->options;
        changed |= mirror(&view->pins, pins);
        changed |= mirror(&view->sentence, first->sentence);
        changed |= mirror(&view->draft, first->draft);
        if (changed)
            attention_refresh(view);
    }
}

void exhibit_restore(Exhibit *exhibit)
{
    g_clear_pointer(&exhibit->views[0]->sentence, json_decref);
    g_clear_pointer(&exhibit->views[0]->draft, json_decref);
    attention_refresh(exhibit->views[0]);
}

/* What a view remembers from one session to the next. */
#include "sessions/attention.h"
#include "sessions/fields.h"

json_t *attention_save(const Attention *attention)
{
    json_t *models = json_array();
    for (guint i = 0; i < attention->models->len; i++) {
        const Run *run = attention->models->pdata[i];
        if (!run->removed)
            json_array_append_new(models, json_string(run->name));
    }
    return json_pack("{so ss sb sb}", "models", models, "method", method_names[attention->method],
                     "parts", attention->options.parts, "weights", attention->options.numbers);
}

void attention_restore(Attention *attention, json_t *saved)
{
    size_t i;
    json_t *name;
    json_array_foreach (json_object_get(saved, "models"), i, name) {
        Run *run = workbench_find(attention->workbench, json_string_value(name) ?: "", NULL);
        if (run && attention->models->len < MOST_COMPARED)
            g_ptr_array_add(attention->models, run);
    }
    attention->method = choice_at(saved, "method", method_names, attention->method);
    attention->options.parts = json_is_true(json_object_get(saved, "parts"));
    attention->options.numbers = json_is_true(json_object_get(saved, "weights"));
    attention_refresh(attention);
}

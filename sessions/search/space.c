#include "sessions/search/space.h"

#include "engine/models/models.h"
#include "sessions/search/dimension.h"

#include <stdlib.h>
#include <string.h>

static bool is_model(const Dimension *dimension)
{
    return g_str_equal(dimension->name, "model");
}

static int by_name(const void *a, const void *b)
{
    int first = is_model(b) - is_model(a);
    return first ? first : strcmp(((const Dimension *)a)->name, ((const Dimension *)b)->name);
}

/* `model` is that setting's value, or NULL. The task, not yet known, will settle `auto`. */
static bool model_reads(const Space *space, json_t *base, json_t *model, const char *name)
{
    json_auto_t *given =
        json_pack("{sO* sO* sO*}", "model", model, "preset", json_object_get(base, "preset"),
                  "encoder", json_object_get(base, "encoder"));
    g_autoptr(Settings) settings = settings_new(given, NULL);
    if (!settings)
        return true;
    /* The encoder is open if trials may differ in it, or a stored sweep's defaults decide. */
    bool open = settings->model == MODEL_AUTO && !json_object_get(base, "encoder");
    for (int d = 0; d < space->count; d++)
        open |=
            g_strv_contains((const char *[]){"encoder", "preset", NULL}, space->dimensions[d].name);
    for (int encoder = ENCODER_NONE; encoder <= ENCODER_BILSTM; encoder++) {
        int reader = settings->model ?: architecture_for(encoder, TASK_TERM);
        if ((open || encoder == settings->encoder) &&
            architecture_reads(architecture_at(reader), encoder, name))
            return true;
    }
    return false;
}

/* A dimension that no model reads would only repeat trials. */
static bool find_readers(Space *space, json_t *base, GError **error)
{
    const Dimension *first = &space->dimensions[0];
    json_t *models = space->count && is_model(first) ? first->values : NULL;
    int count = models ? (int)json_array_size(models) : 1;
    for (int d = 0; d < space->count; d++) {
        Dimension *dimension = &space->dimensions[d];
        for (int i = 0; i < count; i++)
            if (!model_reads(space, base,
                             models ? json_array_get(models, i) : json_object_get(base, "model"),
                             dimension->name))
                dimension->unread |= 1U << i;
        if (dimension->unread != (1U << count) - 1)
            continue;
        int reader = 1;
        while (!architecture_reads(architecture_at(reader), ENCODER_NONE, dimension->name))
            reader++;
        return FAIL_USAGE(error, "no model of this sweep reads %s; try model=%s", dimension->name,
                          architecture_at(reader)->name);
    }
    return true;
}

Space *space_new(json_t *given, json_t *base, GError **error)
{
    size_t count = json_object_size(given);
    if (count > SPACE_MOST) {
        (void)FAIL_USAGE(error, "a sweep varies at most %d settings", SPACE_MOST);
        return NULL;
    }
    g_autoptr(Space) space = g_new0(Space, 1);
    const char *name;
    json_t *value;
    json_object_foreach (given, name, value) {
        const Setting *setting = base ? setting_find(name, error) : NULL;
        Dimension *dimension = &space->dimensions[space->count++];
        dimension->name = g_strdup(name);
        if ((base && !setting) || !dimension_read(dimension, setting, value, error))
            return NULL;
    }
    qsort(space->dimensions, count, sizeof(Dimension), by_name);
    return !base || find_readers(space, base, error) ? g_steal_pointer(&space) : NULL;
}

void space_free(Space *space)
{
    for (int d = 0; d < space->count; d++) {
        g_free(space->dimensions[d].name);
        json_decref(space->dimensions[d].values);
    }
    g_free(space);
}

json_t *space_to_json(const Space *space)
{
    json_t *object = json_object();
    for (int d = 0; d < space->count; d++)
        json_object_set_new(object, space->dimensions[d].name,
                            dimension_to_json(&space->dimensions[d]));
    return object;
}

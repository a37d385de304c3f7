#include "sessions/sweep/pantry.h"

#include "engine/device.h"
#include "engine/scores.h"

#include <pthread.h>

/* Beside one for each fold. A range of length_cap, say, would otherwise fill the memory. */
enum { SPARE_SHELVES = 8 };

/* How many runs' work a sweep is taken to be, when judging whether a GPU is worth starting. */
enum { RUNS_TO_A_SWEEP = 20 };

typedef struct {
    json_t *key;
    Material *material;
    int loans;
} Shelf;

typedef struct {
    Material material;
    Shelf *shelf;
} Loan;

struct Pantry {
    const Workspace *workspace;
    Shelf *first;  /* whose files the others borrow */
    GQueue others; /* of Shelf, the last used first */
    guint room;
    json_t *data;
    pthread_mutex_t lock;
};

static Shelf *shelf_new(const Settings *settings, Material *material)
{
    if (!material)
        return NULL;
    vocabulary_preload(material->model->vocabulary);
    return g_memdup2(&(Shelf){material_key(settings), material, 0}, sizeof(Shelf));
}

static void shelf_free(void *data)
{
    Shelf *shelf = data;
    json_decref(shelf->key);
    material_free(shelf->material);
    g_free(shelf);
}

/* The base may need a file that only the space names. */
static Settings *first_settings(const Definition *definition, GError **error)
{
    json_auto_t *files = json_pack("{ss}", "name", definition->name);
    for (int i = 0; i < definition->space->count; i++) {
        const Dimension *dimension = &definition->space->dimensions[i];
        if (setting_find(dimension->name, NULL)->type == SETTING_PATH)
            json_object_set(files, dimension->name, json_array_get(dimension->values, 0));
    }
    return definition_settings(definition, files, 0, 0, error);
}

/* Only the data settles which model `auto` is, and so what is worth varying. */
static bool check_space(const Definition *definition, const Material *material, GError **error)
{
    json_auto_t *settled = settings_to_json(material->model->settings);
    g_autoptr(Space) space = space_new(json_object_get(definition->json, "space"), settled, error);
    return space;
}

/* Of all the vectors and lexicons that a trial may ask for, by their paths. */
static json_t *checksums_of_choices(const Definition *definition, const Workspace *workspace,
                                    Progress *progress, GError **error)
{
    json_auto_t *checksums = json_object();
    for (const char *const *name = (const char *[]){"vectors", "lexicons", NULL}; *name; name++) {
        json_auto_t *values = json_pack("[O*]", json_object_get(definition->base, *name));
        for (int i = 0; i < definition->space->count; i++)
            if (g_str_equal(definition->space->dimensions[i].name, *name))
                json_array_extend(values, definition->space->dimensions[i].values);
        for (size_t i = 0; i < json_array_size(values); i++) {
            const char *files = json_string_value(json_array_get(values, i)) ?: "";
            if (*files &&
                json_object_set_new(checksums, files,
                                    material_checksum(*name, files, workspace, progress, error)))
                return NULL;
        }
    }
    return json_incref(checksums);
}

static json_t *describe(const Definition *definition, const Material *material, json_t *choices)
{
    json_t *data = json_pack("{ss sO}", "measure", scores_measure(material->parts[PART_DEV].scored),
                             "choices", choices);
    material_describe(material, data);
    if (json_object_get(json_object_get(definition->json, "space"), "model"))
        json_object_set_new(data, "warnings", material_doubts(material));
    return data;
}

Pantry *pantry_open(const Definition *definition, json_t *data, const Workspace *workspace,
                    Progress *progress, GError **error)
{
    g_autoptr(Settings) settings = first_settings(definition, error);
    Material *material =
        settings ? material_prepare(settings, NULL, workspace, progress, error) : NULL;
    if (!material)
        return NULL;
    g_autoptr(Pantry) pantry = g_new(Pantry, 1);
    *pantry = (Pantry){workspace, shelf_new(settings, material), G_QUEUE_INIT,
                       definition->folds + SPARE_SHELVES, .lock = PTHREAD_MUTEX_INITIALIZER};
    json_auto_t *choices = checksums_of_choices(definition, workspace, progress, error);
    if (!choices)
        return NULL;
    pantry->data = describe(definition, material, choices);
    if (material_check_unchanged(material, settings, json_object_get(data, "checksums"), NULL) &&
        json_equal(choices, json_object_get(data, "choices") ?: choices))
        return check_space(definition, material, error) ? g_steal_pointer(&pantry) : NULL;
    (void)FAIL(error,
               "the files of %s have changed since it started; put them back, or start "
               "another sweep",
               definition->name);
    return NULL;
}

void pantry_close(Pantry *pantry)
{
    g_queue_clear_full(&pantry->others, shelf_free);
    shelf_free(pantry->first);
    json_decref(pantry->data);
    pthread_mutex_destroy(&pantry->lock);
    g_free(pantry);
}

json_t *pantry_describe(const Pantry *pantry)
{
    return json_deep_copy(pantry->data);
}

const Backend *pantry_backend(const Pantry *pantry, GError **error)
{
    const Material *material = pantry->first->material;
    g_autoptr(Settings) settings = settings_copy(material->model->settings);
    settings->epochs *= RUNS_TO_A_SWEEP;
    g_autoptr(Model) model =
        model_vary(material->model, settings, material->files[PART_TRAIN], error);
    return model ? device_for_training(settings->device, model, material->parts[PART_TRAIN].corpus,
                                       error)
                 : NULL;
}

static void make_room(Pantry *pantry)
{
    for (GList *link = pantry->others.tail; link && pantry->others.length >= pantry->room;) {
        Shelf *shelf = link->data;
        link = link->prev;
        if (shelf->loans == 0 && g_queue_remove(&pantry->others, shelf))
            shelf_free(shelf);
    }
}

static int has_other_key(const void *shelf, const void *key)
{
    return !json_equal(((const Shelf *)shelf)->key, key);
}

static Shelf *find_shelf(Pantry *pantry, const Settings *settings, Progress *progress,
                         GError **error)
{
    json_auto_t *key = material_key(settings);
    if (json_equal(key, pantry->first->key))
        return pantry->first;
    const GList *link = g_queue_find_custom(&pantry->others, key, has_other_key);
    Shelf *shelf =
        link ? link->data
             : shelf_new(settings, material_prepare_like(pantry->first->material, settings,
                                                         pantry->workspace, progress, error));
    if (!shelf)
        return NULL;
    g_queue_remove(&pantry->others, shelf);
    make_room(pantry);
    g_queue_push_head(&pantry->others, shelf);
    return shelf;
}

Material *pantry_lend(Pantry *pantry, const Settings *settings, Progress *progress, GError **error)
{
    pthread_mutex_lock(&pantry->lock);
    Shelf *shelf = find_shelf(pantry, settings, progress, error);
    if (shelf)
        shelf->loans++;
    pthread_mutex_unlock(&pantry->lock);
    if (!shelf)
        return NULL;
    Material *lent = g_memdup2(&(Loan){*shelf->material, shelf}, sizeof(Loan));
    lent->model = model_vary(shelf->material->model, settings, lent->files[PART_TRAIN], error);
    if (lent->model)
        return lent;
    pantry_take_back(pantry, lent);
    return NULL;
}

void pantry_take_back(Pantry *pantry, Material *lent)
{
    g_clear_pointer(&lent->model, model_unref);
    pthread_mutex_lock(&pantry->lock);
    ((Loan *)lent)->shelf->loans--;
    pthread_mutex_unlock(&pantry->lock);
    g_free(lent);
}

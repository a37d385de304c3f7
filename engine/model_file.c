#include "engine/model_file.h"

#include "engine/cpu/cpu.h"
#include "engine/safetensors.h"

#include <string.h>

/* The earliest format that can say all that a model is. */
static const char *format_for(const Model *model)
{
    return model_members(model) > 1 || model->settings->calibrate ? "2" : "1";
}

static bool has_known_format(const Safetensors *file)
{
    return g_strv_contains((const char *[]){"1", "2", NULL},
                           safetensors_metadata(file, "format") ?: "");
}

const char *model_file_member_name(GStringChunk *names, int member, const char *name)
{
    g_autofree char *own = member ? g_strdup_printf("member%d.%s", member + 1, name) : NULL;
    return g_string_chunk_insert(names, own ?: name);
}

static void add_member(GArray *tensors, const Weights *weights, int member, GStringChunk *names)
{
    for (guint value = 0; value < weights->tape->shapes->len; value++) {
        const Parameter *parameter = &tape_shape(weights->tape, value)->parameter;
        if (!parameter->name)
            continue;
        Tensor tensor = {.name = model_file_member_name(names, member, parameter->name),
                         .stride = row_padded(parameter->columns) * sizeof(float),
                         .data = weights->rows[value][0]};
        if (parameter->groups > 1)
            tensor.shape[tensor.rank++] = parameter->groups;
        tensor.shape[tensor.rank++] = parameter->rows;
        if (parameter->runs > 1)
            tensor.shape[tensor.rank++] = parameter->runs;
        tensor.shape[tensor.rank++] = parameter->columns;
        g_array_append_val(tensors, tensor);
    }
}

/* An array of Tensor: all the numbers of a model. */
static GArray *tensors_of(const Predictor *predictor, GStringChunk *names)
{
    const Model *model = predictor->model;
    GArray *tensors = g_array_new(false, false, sizeof(Tensor));
    for (int i = 0; i < predictor->count; i++)
        add_member(tensors, predictor->members[i], i, names);
    if (model->settings->calibrate) {
        Tensor tensor = {"temperature", false, 1, {1}, 0, (void *)&predictor->temperature};
        g_array_append_val(tensors, tensor);
    }
    const Detector *detector = model->detector;
    if (detector) {
        Tensor tensor = {"detector",
                         false,
                         2,
                         {detector->words, detector->categories},
                         detector->categories * sizeof(float),
                         detector->weights};
        g_array_append_val(tensors, tensor);
    }
    return tensors;
}

static void add_bytes(GArray *tensors, const char *name, const void *bytes, size_t size)
{
    Tensor tensor = {name, true, 1, {(int64_t)size}, 0, (void *)bytes};
    g_array_append_val(tensors, tensor);
}

static void add_text(GArray *tensors, const char *name, const char *text)
{
    add_bytes(tensors, name, text, strlen(text));
}

/* Settings that say how a run went, but change nothing that it learned. Leaving them out makes the
 * same weights the same file. */
static json_t *lasting_settings(const Settings *settings)
{
    json_t *json = settings_to_json(settings);
    for (const char *const *name =
             (const char *[]){"name", "threads", "speed", "checkpoint", "test", NULL};
         *name; name++)
        json_object_del(json, *name);
    return json;
}

static Tensor vectors_tensor(const Vectors *vectors, int count)
{
    int dim = vectors_dim(vectors);
    return (Tensor){"vectors",
                    false,
                    2,
                    {count, dim},
                    row_padded(dim) * sizeof(float),
                    (void *)vectors_rows(vectors)};
}

/* With a summary, it is an export. */
static void write_file(Outlet out, const Predictor *predictor, json_t *summary, json_t *more,
                       const GArray *others)
{
    const Model *model = predictor->model;
    const Vectors *vectors = vocabulary_vectors(model->vocabulary);
    int embedded =
        summary && vectors ? MIN(vectors_count(vectors), model->settings->vector_words) : 0;
    json_auto_t *description =
        json_pack("{so so so si si ss?}", "settings", lasting_settings(model->settings), "labels",
                  names_to_json(model->labels), "categories", names_to_json(model->categories),
                  "length_cap", model->length_cap, "tokeniser", TOKENISER_VERSION, "vectors",
                  vectors && (embedded || !summary) ? vectors_id(vectors) : NULL);
    g_autofree char *text = json_dumps(description, JSON_COMPACT);
    g_autofree char *run = summary ? json_dumps(summary, JSON_COMPACT) : NULL;
    json_auto_t *metadata =
        json_pack("{ss ss ss*}", "format", format_for(model), "model", text, "run", run);

    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    g_autoptr(GArray) tensors = tensors_of(predictor, names);
    g_autoptr(GBytes) words = embedded ? vectors_words(vectors, embedded) : NULL;
    if (words) {
        g_array_append_vals(tensors, (Tensor[]){vectors_tensor(vectors, embedded)}, 1);
        add_bytes(tensors, "vector_words", g_bytes_get_data(words, NULL), g_bytes_get_size(words));
    }
    add_text(tensors, "vocabulary", vocabulary_words(model->vocabulary));
    if (model->terms)
        add_text(tensors, "terms", terms_text(model->terms));
    if (model->lexicon) {
        GBytes *lexicon = lexicon_bytes(model->lexicon);
        add_bytes(tensors, "lexicon", g_bytes_get_data(lexicon, NULL), g_bytes_get_size(lexicon));
    }
    json_object_update(metadata, more);
    if (others)
        g_array_append_vals(tensors, others->data, others->len);
    safetensors_write(out, metadata, (Tensor *)tensors->data, (int)tensors->len);
}

void model_file_write(Outlet out, const Predictor *predictor)
{
    write_file(out, predictor, NULL, NULL, NULL);
}

void model_file_write_with(Outlet out, const Predictor *predictor, json_t *more,
                           const GArray *others)
{
    write_file(out, predictor, NULL, more, others);
}

void model_file_export(Outlet out, const Predictor *predictor, json_t *summary)
{
    write_file(out, predictor, summary, NULL, NULL);
}

static json_t *metadata_json(const Safetensors *file, const char *key)
{
    return json_loads(safetensors_metadata(file, key) ?: "", 0, NULL);
}

json_t *model_file_summary(const char *path, GError **error)
{
    g_autoptr(Safetensors) file = safetensors_open(path, error);
    if (!file)
        return NULL;
    if (!has_known_format(file)) {
        (void)FAIL(error, "%s is no model, or was written by a newer dymem", path);
        return NULL;
    }
    json_auto_t *description = metadata_json(file, "model");
    return metadata_json(file, "run")
               ?: json_pack("{sO?}", "settings", json_object_get(description, "settings"));
}

static Vectors *read_vectors(const Safetensors *file, const char *id, int dim, const char *stores,
                             GError **error)
{
    g_autoptr(GBytes) words = safetensors_bytes(file, "vector_words");
    if (!words)
        return vectors_open(id, stores, error);
    float *rows;
    g_autoptr(Vectors) vectors = vectors_restore(id, words, dim, &rows, error);
    if (!vectors)
        return NULL;
    Tensor tensor = vectors_tensor(vectors, vectors_count(vectors));
    tensor.data = rows;
    if (safetensors_read(file, &tensor))
        return g_steal_pointer(&vectors);
    (void)FAIL(error, "its vectors are missing or misshapen");
    return NULL;
}

static Model *read_model(const Safetensors *file, const char *stores, GError **error)
{
    json_auto_t *description = metadata_json(file, "model");
    g_autofree char *words = safetensors_text(file, "vocabulary");
    json_t *given;
    json_t *labels;
    json_t *categories;
    json_t *store;
    int length_cap;
    int tokeniser;
    if (!has_known_format(file) || !words ||
        json_unpack(description, "{so so so si si so}", "settings", &given, "labels", &labels,
                    "categories", &categories, "length_cap", &length_cap, "tokeniser", &tokeniser,
                    "vectors", &store) != 0 ||
        tokeniser > TOKENISER_VERSION) {
        (void)FAIL(error, "it was written by a newer dymem");
        return NULL;
    }
    g_autoptr(Settings) settings = settings_restore(given, error);
    if (!settings)
        return NULL;
    if (settings->model == MODEL_AUTO || !settings->dim || json_array_size(labels) < 2) {
        (void)FAIL(error, "it does not describe a model");
        return NULL;
    }
    g_autoptr(GBytes) bytes = safetensors_bytes(file, "lexicon");
    g_autoptr(Lexicon) lexicon = bytes ? lexicon_restore(bytes, error) : NULL;
    if (bytes && !lexicon)
        return NULL;
    Vectors *vectors = NULL;
    if (json_is_string(store) &&
        !(vectors = read_vectors(file, json_string_value(store), settings->dim, stores, error)))
        return NULL;
    Vocabulary *vocabulary = vocabulary_restore(words, vectors, settings->vector_words);
    return model_new(g_steal_pointer(&settings), vocabulary, g_steal_pointer(&lexicon),
                     names_from_json(labels), names_from_json(categories), length_cap);
}

Predictor *model_file_weights(const Safetensors *file, Model *model, GError **error)
{
    g_autoptr(Predictor) predictor = predictor_new(model, cpu_backend(), error);
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    g_autoptr(GArray) tensors = predictor ? tensors_of(predictor, names) : NULL;
    if (!tensors || !safetensors_read_all(file, tensors, error))
        return NULL;
    return g_steal_pointer(&predictor);
}

Predictor *model_file_read(const char *path, const char *stores, GError **error)
{
    g_autoptr(Safetensors) file = safetensors_open(path, error);
    if (!file)
        return NULL;
    g_autoptr(Model) model = read_model(file, stores, error);
    g_autofree char *terms = safetensors_text(file, "terms");
    if (model && model->terms && terms)
        terms_restore(model->terms, terms);
    Predictor *predictor = model ? model_file_weights(file, model, error) : NULL;
    if (!predictor)
        g_prefix_error(error, "cannot load %s: ", path);
    return predictor;
}

/* What a run records of its material, and holds it to when it goes on. */
#include "datasets/checksum.h"
#include "sessions/material.h"

enum { SAMPLE_TEXTS = 3, SAMPLE_WORDS = 18, SAMPLE_ASPECTS = 3 };

/* Of all that has been read so far, by the name of the setting that gave it. */
static json_t *checksums_of(const Material *material)
{
    json_t *checksums = json_object();
    for (PartName part = 0; part < PART_COUNT; part++)
        if (material->files[part])
            json_object_set_new(checksums, part_names[part],
                                json_string(material->files[part]->checksum));
    const Model *model = material->model;
    const Vectors *vectors = model ? vocabulary_vectors(model->vocabulary) : NULL;
    if (vectors)
        json_object_set_new(checksums, "vectors", json_string(vectors_id(vectors)));
    if (model && model->lexicon) {
        GBytes *bytes = lexicon_bytes(model->lexicon);
        g_autoptr(Checksum) checksum = checksum_new();
        checksum_add(checksum, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
        g_autofree char *text = checksum_text(checksum);
        json_object_set_new(checksums, "lexicons", json_string(text));
    }
    return checksums;
}

bool material_check_unchanged(const Material *material, const Settings *settings, json_t *before,
                              GError **error)
{
    json_auto_t *checksums = before ? checksums_of(material) : NULL;
    json_auto_t *paths = settings_to_json(settings);
    const char *name;
    json_t *checksum;
    json_object_foreach (checksums, name, checksum)
        if (!json_equal(checksum, json_object_get(before, name)))
            return FAIL(error, "%s has changed since %s started; name the original with %s=FILE",
                        json_string_value(json_object_get(paths, name)), settings->name, name);
    return true;
}

static json_t *coverage(const Material *material)
{
    const Vocabulary *vocabulary = material->model->vocabulary;
    const GArray *words = material->parts[PART_TRAIN].corpus->words;
    if (!vocabulary_vectors(vocabulary))
        return json_null();
    int64_t covered = 0;
    for (guint i = 0; i < words->len; i++)
        covered += vocabulary_vector(vocabulary, g_array_index(words, int32_t, i)) != NULL;
    return json_real(100.0 * covered / MAX(words->len, 1));
}

void material_describe(const Material *material, json_t *summary)
{
    json_object_set_new(summary, "warnings", json_deep_copy(material->warnings));
    if (material->model->lexicon)
        json_object_set_new(summary, "lexicon", lexicon_facts(material->model->lexicon));
    const Settings *settings = material->model->settings;
    json_t *examples = json_object();
    for (PartName part = 0; part < PART_COUNT; part++)
        json_object_set_new(examples, part_names[part],
                            json_integer(material->parts[part].examples->len));
    g_autofree char *file = g_filename_display_basename(settings->train);
    json_object_update_new(
        summary, json_pack("{ss so so so so}", "source", settings->data ? settings->data : file,
                           "examples", examples, "skipped", json_deep_copy(material->skipped),
                           "coverage", coverage(material), "checksums", checksums_of(material)));
}

/* Adds up to `wanted` texts, whose aspects disagree if `mixed` and otherwise do not. */
static int add_samples(json_t *samples, const Part *dev, int wanted, bool mixed)
{
    const Example *example = (const Example *)dev->examples->data;
    for (int first = 0, end; first < corpus_size(dev->corpus) && wanted > 0; first = end) {
        bool disagree = false;
        for (end = first;
             end < corpus_size(dev->corpus) && example[end].text == example[first].text; end++)
            disagree |= example[end].label != example[first].label;
        bool fits = corpus_sample(dev->corpus, first)->length <= SAMPLE_WORDS &&
                    end - first <= SAMPLE_ASPECTS;
        if (disagree != mixed || !fits)
            continue;
        for (int i = first; i < end; i++)
            json_array_append_new(samples, json_pack("{ss ss? si si}", "text", example[i].text,
                                                     "aspect", example[i].aspect, "begin",
                                                     example[i].begin, "end", example[i].end));
        wanted--;
    }
    return wanted;
}

json_t *material_samples(const Material *material)
{
    json_t *samples = json_array();
    const Part *dev = &material->parts[PART_DEV];
    add_samples(samples, dev, add_samples(samples, dev, SAMPLE_TEXTS, true), false);
    return samples;
}

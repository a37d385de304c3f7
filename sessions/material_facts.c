/* What a run records of its material, and holds it to when it goes on. */
#include "datasets/checksum.h"
#include "sessions/material.h"

enum { SAMPLE_TEXTS = 3, SAMPLE_WORDS = 18, SAMPLE_ASPECTS = 3 };

/* Under this many, an accuracy's standard error can pass 9 points. */
enum { FEW_DEV_EXAMPLES = 30 };

static json_t *lexicon_checksum(const Lexicon *lexicon)
{
    GBytes *bytes = lexicon_bytes(lexicon);
    g_autoptr(Checksum) checksum = checksum_new();
    checksum_add(checksum, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autofree char *text = checksum_text(checksum);
    return json_string(text);
}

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
    if (model && model->lexicon)
        json_object_set_new(checksums, "lexicons", lexicon_checksum(model->lexicon));
    return checksums;
}

json_t *material_checksum(const char *setting, const char *files, const Workspace *workspace,
                          Progress *progress, GError **error)
{
    if (g_str_equal(setting, "vectors")) {
        g_autoptr(Vectors) vectors = vectors_import(files, workspace->vectors, progress, error);
        return vectors ? json_string(vectors_id(vectors)) : NULL;
    }
    g_auto(GStrv) paths = g_strsplit(files, ",", 0);
    g_autoptr(Lexicon) lexicon = lexicon_read((const char *const *)paths, NULL, progress, error);
    return lexicon ? lexicon_checksum(lexicon) : NULL;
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

/* The first label that counts towards the part's F1 and that it has no example of, or NULL. */
static const char *label_lacking(const Part *part, const Model *model)
{
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < part->examples->len; i++)
        g_hash_table_add(present, (char *)g_array_index(part->examples, Example, i).label);
    for (char **label = part->scored ?: model->labels; *label; label++)
        if (!g_hash_table_contains(present, *label))
            return *label;
    return NULL;
}

json_t *material_doubts(const Material *material)
{
    json_t *doubts = json_array();
    const Part *dev = &material->parts[PART_DEV];
    const char *lacking = label_lacking(dev, material->model);
    if (dev->examples->len < FEW_DEV_EXAMPLES)
        json_array_append_new(doubts, json_string("dev is so small that its scores, and all that "
                                                  "is chosen by them, are largely chance"));
    if (lacking)
        json_array_append_new(
            doubts, json_sprintf("dev has no example of the label \"%s\", so it cannot show how "
                                 "well that is learned; labels= can leave it out",
                                 lacking));
    return doubts;
}

void material_describe(const Material *material, json_t *summary)
{
    json_t *warnings = json_deep_copy(material->warnings);
    json_auto_t *doubts = material_doubts(material);
    json_array_extend(warnings, doubts);
    json_object_set_new(summary, "warnings", warnings);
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

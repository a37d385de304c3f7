#include "sessions/fields.h"
#include "sessions/figures/heat_lines.h"

#include <math.h>
#include <stdlib.h>

static bool agree(json_t *a, json_t *b, const char *key)
{
    json_t *left = json_object_get(a, key), *right = json_object_get(b, key);
    return left == right || json_equal(left, right);
}

/* ---- A row ---- */

static void read_words(HeatRow *row, json_t *source)
{
    json_t *words = json_object_get(source, "words"), *term = json_object_get(source, "term"),
           *item;
    size_t first = json_integer_value(json_array_get(term, 0)), i;
    size_t end = first + json_integer_value(json_array_get(term, 1));
    row->word_count = json_array_size(words);
    row->words = g_new(HeatWord, row->word_count);
    json_array_foreach (words, i, item)
        row->words[i] = (HeatWord){json_string_value(item) ?: "", i >= first && i < end, false};
    json_array_foreach (json_object_get(source, "unknown"), i, item)
        if ((size_t)json_integer_value(item) < json_array_size(words))
            row->words[json_integer_value(item)].unknown = true;
}

static int likelier_first(const void *a, const void *b)
{
    double p = ((const Verdict *)a)->probability, q = ((const Verdict *)b)->probability;
    return (p < q) - (p > q);
}

static void read_verdicts(HeatRow *row, json_t *probabilities)
{
    const char *label;
    json_t *probability;
    row->verdicts = g_new(Verdict, json_object_size(probabilities) + 1);
    json_object_foreach (probabilities, label, probability)
        row->verdicts[row->verdict_count++] = (Verdict){label, json_number_value(probability)};
    qsort(row->verdicts, row->verdict_count, sizeof(Verdict), likelier_first);
}

/* `text`, and the explanation's epoch if it has one. */
static const char *with_epoch(const Heat *heat, const char *text, json_t *source)
{
    json_t *epoch = json_object_get(source, "epoch");
    g_autofree char *both = g_strdup_printf("%s · epoch %.4g", text, json_number_value(epoch));
    return g_string_chunk_insert(heat->strings, json_is_number(epoch) ? both : text);
}

static void read_row(Heat *heat, HeatRow *row, json_t *source)
{
    row->source = source;
    row->aspect = text_at(source, "aspect");
    row->text = text_at(source, "text");
    row->objection = json_string_value(json_object_get(source, "objection"));
    row->pinned = json_is_true(json_object_get(source, "pinned"));
    read_words(row, source);
    read_verdicts(row, json_object_get(source, "probabilities"));
    row->paths = heat_paths_read(json_object_get(source, "paths"), &row->path_count);
    heat->has_paths |= row->path_count > 0;
    heat->has_unknown |= json_array_size(json_object_get(source, "unknown")) > 0;
    heat->saliency |= g_str_equal(text_at(source, "method"), "saliency");
    heat->hop_count = MAX(heat->hop_count, heat_hops(row));
}

/* ---- Their order ---- */

static bool same_words(json_t *a, json_t *b)
{
    return agree(a, b, "text") && agree(a, b, "words");
}

/* Of the same words. A term that comes twice in a text is two aspects. */
static bool same_aspect(json_t *a, json_t *b)
{
    return agree(a, b, "aspect") &&
           (agree(a, b, "term") || !json_object_get(a, "term") || !json_object_get(b, "term"));
}

/* Brings each explanation up to the earlier ones that it is like, and keeps the order otherwise. */
static void gather(json_t **sources, int count, bool (*alike)(json_t *, json_t *))
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < count; i++) {
        json_t *source = sources[i];
        int after = g_hash_table_add(texts, (char *)text_at(source, "text")) ? 0 : i;
        while (after > 0 && !alike(sources[after - 1], source))
            after--;
        if (after == 0)
            continue;
        memmove(sources + after + 1, sources + after, (i - after) * sizeof(json_t *));
        sources[after] = source;
    }
}

static void read_rows(Heat *heat)
{
    g_autofree json_t **sources = g_new(json_t *, heat->row_count);
    for (int i = 0; i < heat->row_count; i++)
        sources[i] = json_array_get(heat->source, i);
    gather(sources, heat->row_count, same_words);
    for (int first = 0, end = 1; first < heat->row_count; first = end++) {
        while (end < heat->row_count && same_words(sources[first], sources[end]))
            end++;
        gather(sources + first, end - first, same_aspect);
        for (int i = first; i < end; i++) {
            read_row(heat, &heat->rows[i], sources[i]);
            heat->rows[i].same_aspect = i > first && same_aspect(sources[i - 1], sources[i]);
        }
        const HeatRow *rows = &heat->rows[first];
        heat->blocks[heat->block_count++] = (HeatBlock){rows, end - first, rows->word_count};
    }
}

/* Names the runs if they differ, and their epochs if those do. It returns a row whose epoch is
 * every answer's, or NULL. */
static json_t *name_runs(Heat *heat)
{
    json_t *answer = NULL;
    bool named = false, dated = false;
    for (const HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++) {
        answer = answer || row->objection ? answer : row->source;
        named |= !agree(heat->rows->source, row->source, "run");
        dated |= !row->objection && !agree(answer, row->source, "epoch");
    }
    for (HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++) {
        const char *run = text_at(row->source, "run");
        row->run = dated ? with_epoch(heat, run, row->source) : named ? run : "";
    }
    return dated ? NULL : answer;
}

/* ---- The title and the legend ---- */

static const char *method_of(const HeatRow *row)
{
    const char *method = text_at(row->source, "method");
    return g_str_equal(method, "saliency")               ? "gradient saliency"
           : g_str_equal(method, "integrated-gradients") ? "integrated gradients"
           : *method                                     ? method
                                                         : "attention";
}

/* A row that shows what every answer does, so that the title can say what that is; or NULL. */
static const HeatRow *typical_row(const Heat *heat)
{
    const HeatRow *typical = NULL;
    for (const HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++) {
        if (row->objection)
            continue;
        typical = typical ?: row;
        if (!agree(typical->source, row->source, "method") || heat_hops(row) != heat->hop_count)
            return NULL;
    }
    return typical;
}

static const char *title_of(const Heat *heat, const HeatRow *typical)
{
    g_autoptr(GString) title = g_string_new(method_of(typical));
    if (heat->hop_count > 1 && heat->options.hop == EVERY_HOP)
        g_string_append(title, " · every hop");
    else if (heat->hop_count > 1)
        g_string_append_printf(title, " · hop %d of %d",
                               heat_hop_shown(typical, heat->options.hop) + 1, heat->hop_count);
    return g_string_chunk_insert(heat->strings, title->str);
}

static void add_scale(Heat *heat, const char *before, bool is_signed, const char *after)
{
    HeatKey *key = &heat->keys[heat->key_count++];
    *key = (HeatKey){.before = before, .after = after};
    for (int shade = is_signed ? -SHADES : 1; shade <= SHADES; shade++)
        key->inks[key->ink_count++] = heat_shade((double)shade / SHADES, is_signed);
}

static void add_keys(Heat *heat)
{
    bool weights = false, scores = false, effects = false;
    for (const HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++)
        for (const HeatLine *line = row->lines; line < row->lines + row->line_count; line++)
            *(!line->is_signed ? &weights : line->part ? &scores : &effects) = true;
    if (weights)
        add_scale(heat, "less", false, heat->saliency ? "more weight" : "more attention");
    if (scores)
        add_scale(heat, "lowers", true, "raises attention");
    if (effects)
        add_scale(heat, "against", true, "for the predicted label");
    if (heat->has_unknown)
        heat->keys[heat->key_count++] = (HeatKey){HEAT_UNKNOWN_MARK " unknown word", .after = ""};
    if (heat->has_paths)
        heat->keys[heat->key_count++] = (HeatKey){HEAT_PATH_KEY, .after = ""};
}

Heat *heat_new(json_t *explained, HeatOptions options)
{
    int count = json_array_size(explained);
    Heat *heat = g_new(Heat, 1);
    *heat = (Heat){.source = json_incref(explained),
                   .strings = g_string_chunk_new(256),
                   .options = options,
                   .row_count = count,
                   .rows = g_new0(HeatRow, count),
                   .blocks = g_new(HeatBlock, count)};
    read_rows(heat);
    const HeatRow *typical = typical_row(heat);
    for (int i = 0; i < count; i++)
        heat_lines_make(heat, &heat->rows[i], !typical);
    heat->title =
        with_epoch(heat, typical ? title_of(heat, typical) : "attention", name_runs(heat));
    add_keys(heat);
    return heat;
}

void heat_free(Heat *heat)
{
    for (HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++) {
        heat_lines_free(row);
        g_free(row->words);
        g_free(row->verdicts);
        g_free(row->paths);
    }
    g_free(heat->rows);
    g_free(heat->blocks);
    g_string_chunk_free(heat->strings);
    json_decref(heat->source);
    g_free(heat);
}

HeatNumber heat_number(const HeatLine *line, int word)
{
    HeatNumber number = {""};
    double value = line->values[word];
    if (fabs(value) < 0.005) /* which has no sign worth showing */
        g_strlcpy(number.text, "0.00", sizeof number.text);
    else if (!isnan(value))
        g_snprintf(number.text, sizeof number.text, line->is_signed ? "%+.2f" : "%.2f", value);
    return number;
}

#include "sessions/figures/heat.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LEADING = 4 };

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

static void read_weights(HeatRow *row, json_t *hops)
{
    row->hop_count = json_array_size(hops);
    row->weights = g_new(double, row->hop_count * row->word_count);
    row->scales = g_new(double, row->hop_count);
    for (int hop = 0; hop < row->hop_count; hop++) {
        /* The largest weight sets the scale, but evenly spread attention must not look sure. */
        double scale = MIN(1, 4.0 / MAX(row->word_count, 8));
        for (int word = 0; word < row->word_count; word++) {
            double weight = json_number_value(json_array_get(json_array_get(hops, hop), word));
            row->weights[hop * row->word_count + word] = weight;
            scale = MAX(scale, weight);
        }
        row->scales[hop] = scale;
    }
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

static void describe_path(HeatPath *path, json_t *source)
{
    double pmi = json_number_value(json_object_get(source, "pmi"));
    double manual = json_number_value(json_object_get(source, "manual"));
    double trust = json_number_value(json_object_get(source, "trust"));
    path->effect = trust * (fabs(pmi) / 2 + fabs(manual));
    path->rank = pmi != 0 || manual != 0 ? PATH_POLAR : PATH_NEUTRAL;
    path->ink = path->rank == PATH_NEUTRAL ? INK_FAINT
                : pmi * manual < 0         ? INK_WARNING
                : pmi + manual > 0         ? INK_GOOD
                                           : INK_BAD;
    g_autoptr(GString) label = g_string_new(NULL);
    if (pmi != 0)
        g_string_append_printf(label, " P%+g", pmi);
    if (manual != 0)
        g_string_append_printf(label, " M%+g", manual);
    const char *space = label->len ? " " : "";
    g_snprintf(path->label, sizeof path->label, "%s%s%.0f%%%s", label->str, space, 100 * trust,
               space);
}

static int weightier_first(const void *a, const void *b)
{
    const HeatPath *p = a, *q = b;
    return (int)q->rank - (int)p->rank
               ?: (p->effect < q->effect) - (p->effect > q->effect)
                      ?: (p->end - p->first) - (q->end - q->first) ?: p->first - q->first;
}

static void read_paths(HeatRow *row, json_t *paths)
{
    size_t i;
    json_t *source;
    row->paths = g_new(HeatPath, json_array_size(paths) + 1);
    json_array_foreach (paths, i, source) {
        HeatPath *path = &row->paths[row->path_count];
        int count;
        if (json_unpack(source, "{s[ii]}", "words", &path->first, &count) != 0)
            continue;
        path->end = path->first + count;
        describe_path(path, source);
        row->path_count++;
    }
    qsort(row->paths, row->path_count, sizeof(HeatPath), weightier_first);
    for (int p = 0; p < MIN(row->path_count, MOST_LEADING); p++)
        if (row->paths[p].effect > 0.6 * row->paths[0].effect)
            row->paths[p].rank = PATH_LEADING;
}

Heat *heat_new(json_t *explained)
{
    Heat *heat = g_new0(Heat, 1);
    heat->source = json_incref(explained);
    heat->row_count = json_array_size(explained);
    heat->rows = g_new0(HeatRow, heat->row_count);
    for (int i = 0; i < heat->row_count; i++) {
        HeatRow *row = &heat->rows[i];
        json_t *source = json_array_get(explained, i);
        row->aspect = json_string_value(json_object_get(source, "aspect")) ?: "";
        row->pinned = json_is_true(json_object_get(source, "pinned"));
        read_words(row, source);
        read_weights(row, json_object_get(source, "attention"));
        read_verdicts(row, json_object_get(source, "probabilities"));
        read_paths(row, json_object_get(source, "paths"));
        heat->has_paths |= row->path_count > 0;
        heat->saliency |=
            !g_strcmp0(json_string_value(json_object_get(source, "method")), "saliency");
        heat->hop_count = MAX(heat->hop_count, row->hop_count);
    }
    return heat;
}

void heat_free(Heat *heat)
{
    for (HeatRow *row = heat->rows; row < heat->rows + heat->row_count; row++) {
        g_free(row->words);
        g_free(row->weights);
        g_free(row->scales);
        g_free(row->verdicts);
        g_free(row->paths);
    }
    g_free(heat->rows);
    json_decref(heat->source);
    g_free(heat);
}

double heat_weight(const HeatRow *row, int hop, int word)
{
    return hop >= 0 && hop < row->hop_count ? row->weights[hop * row->word_count + word] : 0;
}

Ink heat_ink(const HeatRow *row, int hop, int word)
{
    double weight = heat_weight(row, hop, word);
    return weight > 0 ? palette_shade(INK_HEAT, weight / row->scales[hop]) : INK_TEXT;
}

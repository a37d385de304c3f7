#include "sessions/figures/heat_lines.h"

#include "sessions/fields.h"

#include <math.h>

/* The largest value earns the deepest shade, but not if it is less than these: a tenth of the
 * probability, and a score that multiplies a word's odds by e. */
static const double LEAST_EFFECT = 0.1, LEAST_SCORE = 1;

/* Integrated gradients whose total is further than this from the probability say so. */
static const double MOST_MISSED = 0.02;

int heat_hops(const HeatRow *row)
{
    return json_object_get(row->source, "effects")
               ? 0
               : json_array_size(json_object_get(row->source, "attention"));
}

int heat_hop_shown(const HeatRow *row, int hop)
{
    int last = MAX(heat_hops(row) - 1, 0);
    return hop < 0 ? last : MIN(hop, last);
}

Ink heat_shade(double strength, bool is_signed)
{
    return is_signed ? palette_signed(strength) : palette_shade(INK_HEAT, strength);
}

static void add_line(HeatRow *row, HeatLine line, json_t *values)
{
    line.values = g_new(double, row->word_count);
    line.inks = g_new(Ink, row->word_count);
    for (int i = 0; i < row->word_count; i++) {
        json_t *value = json_array_get(values, i);
        line.values[i] = json_is_number(value) ? json_number_value(value) : NAN;
    }
    row->lines = g_renew(HeatLine, row->lines, row->line_count + 1);
    row->lines[row->line_count++] = line;
}

/* The value that has no shade. A softmax is blind to what all its scores share, so theirs is their
 * mean. */
static double origin_of(const HeatLine *line, int words)
{
    double sum = 0;
    int count = 0;
    for (int i = 0; line->part && line->is_signed && i < words; i++)
        if (!isnan(line->values[i]))
            sum += line->values[i], count++;
    return sum / MAX(count, 1);
}

static void shade_about(HeatLine *line, int words, double origin, double scale)
{
    for (int i = 0; i < words; i++)
        line->inks[i] = heat_shade((line->values[i] - origin) / scale, line->is_signed);
}

/* Shades the row's lines from `first` on, on one scale of at least `scale`, and returns that. */
static double shade(HeatRow *row, int first, double scale)
{
    for (HeatLine *line = row->lines + first; line < row->lines + row->line_count; line++) {
        double origin = origin_of(line, row->word_count);
        for (int i = 0; i < row->word_count; i++)
            scale = fmax(scale, fabs(line->values[i] - origin));
    }
    for (HeatLine *line = row->lines + first; line < row->lines + row->line_count; line++)
        shade_about(line, row->word_count, origin_of(line, row->word_count), scale);
    return scale;
}

static void add_scores(HeatRow *row, const char *label, json_t *values)
{
    if (values)
        add_line(row, (HeatLine){label, .part = true, .is_signed = true}, values);
}

static void add_hop(HeatRow *row, const char *label, int hop, bool with_parts)
{
    json_t *parts = with_parts ? json_array_get(json_object_get(row->source, "parts"), hop) : NULL;
    int first = row->line_count;
    add_line(row, (HeatLine){.label = parts && !*label ? "attention" : label},
             json_array_get(json_object_get(row->source, "attention"), hop));
    if (json_object_get(parts, "alone"))
        add_line(row, (HeatLine){"no distance", .part = true}, json_object_get(parts, "alone"));
    /* Evenly spread attention must not look sure. */
    shade(row, first, 4.0 / MAX(row->word_count, 8));

    json_t *distance = json_object_get(parts, "distance");
    add_scores(row, "distance", distance);
    first = row->line_count;
    add_scores(row, "learned", json_object_get(parts, "scores"));
    const char *name;
    json_t *share;
    json_object_foreach (json_object_get(parts, "shares"), name, share)
        add_scores(row, name, share);
    /* The distance term grows with the text, and would wash the rest out if it set the scale. */
    double scale = shade(row, first, LEAST_SCORE);
    if (distance)
        shade_about(&row->lines[first - 1], row->word_count, 0, scale);
}

static const char *hop_label(const Heat *heat, const HeatRow *row, int hop, bool labelled)
{
    if (g_str_equal(text_at(row->source, "method"), "saliency"))
        return labelled ? "saliency" : "";
    if (row->objection || heat->hop_count < 2 || !(labelled || heat->options.hop == EVERY_HOP))
        return "";
    char label[16];
    g_snprintf(label, sizeof label, "hop %d", hop + 1);
    return g_string_chunk_insert_const(heat->strings, label);
}

void heat_lines_make(const Heat *heat, HeatRow *row, bool labelled)
{
    json_t *effects = json_object_get(row->source, "effects");
    if (effects) {
        double missed = number_at(row->source, "missed");
        add_line(row, (HeatLine){fabs(missed) > MOST_MISSED ? "inexact" : "", .is_signed = true},
                 effects);
        shade(row, 0, LEAST_EFFECT);
        return;
    }
    int last = heat_hop_shown(row, heat->options.hop);
    for (int hop = heat->options.hop == EVERY_HOP ? 0 : last; hop <= last; hop++)
        add_hop(row, hop_label(heat, row, hop, labelled), hop, heat->options.parts);
}

void heat_lines_free(HeatRow *row)
{
    for (int i = 0; i < row->line_count; i++) {
        g_free(row->lines[i].values);
        g_free(row->lines[i].inks);
    }
    g_free(row->lines);
}

#include "engine/explain/parts.h"

#include "engine/ops.h"

typedef struct {
    const Program *program;
    const Launch *read;
    int example, first, length; /* its tokens */
    GArray *parts;
} Hop;

static void clear_part(void *part)
{
    g_free(((Part *)part)->values);
}

/* Returns its values, as zeros. */
static float *add_part(const Hop *hop, const char *name, bool share)
{
    Part part = {.share = share, .values = g_new0(float, hop->length)};
    g_strlcpy(part.name, name, sizeof part.name);
    g_array_append_val(hop->parts, part);
    return part.values;
}

/* The launch that makes a value, as its output or its first by-product. */
static const Launch *maker_of(const Program *program, Value value)
{
    const Launch *launch = program->forward;
    while (!launch->op || (launch->op->out != value && launch->op->kept[0] != value))
        launch++;
    return launch;
}

/* Eq. 3: slice k gives word i the share u_k tanh(s_ki + shift_k). */
static void add_slices(const Hop *hop, float *scores)
{
    const Buffer *squashed = hop->read->kept[READ_SQUASHED];
    float *const *mix = hop->read->in[READ_MIX]->row;
    int slices = squashed->shape->groups;
    for (int k = 0; k < slices; k++) {
        g_autofree char *name = g_strdup_printf("slice %d", k + 1);
        float *share = slices > 1 ? add_part(hop, name, true) : NULL;
        const float *t = squashed->row[hop->example] + k * squashed->stride;
        for (int i = 0; i < hop->length; i++) {
            float term = (mix ? mix[hop->example][k] : 1) * t[i];
            scores[i] += term;
            if (share)
                share[i] = term;
        }
    }
}

/* The share m_i . (x corr y). */
static void add_half(const Hop *hop, const char *name, const Buffer *memories, const float *x,
                     const float *y)
{
    int d = memories->shape->columns;
    g_autofree float *query = g_new(float, d);
    for (int j = 0; j < d; j++)
        query[j] = rows_dot(x, y + j, d - j) + rows_dot(x + d - j, y, j);
    float *share = add_part(hop, name, true);
    for (int i = 0; i < hop->length; i++)
        share[i] = rows_dot(memories->row[hop->first + i], query, d);
}

/* Eq. 11, which the model folds into one query: h1 . (m conv a) is m . (a corr h1), and
 * h2 . (m corr a) is m . (h2 corr a). */
static void add_halves(const Hop *hop)
{
    const Launch *score = maker_of(hop->program, hop->read->op->in[READ_SCORES]);
    const Launch *query = maker_of(hop->program, score->op->in[SCORE_QUERY]);
    if (query->op->kind != OP_SPECTRAL || !query->op->in[SPECTRAL_H1] ||
        !query->op->in[SPECTRAL_H2])
        return;
    const float *a = query->in[SPECTRAL_A]->row[hop->example];
    add_half(hop, "convolution", score->in[SCORE_MEMORIES], a, query->in[SPECTRAL_H1]->row[0]);
    add_half(hop, "correlation", score->in[SCORE_MEMORIES], query->in[SPECTRAL_H2]->row[0], a);
}

static void add_distance(const Hop *hop, const float *scores)
{
    const Target *target = &hop->program->batch->target[hop->example];
    float slope = hop->read->op->number;
    if (slope == 0 || target->term_length == 0)
        return;
    float *distance = add_part(hop, "distance", false);
    float *alone = add_part(hop, "alone", false);
    float top = -INFINITY, total = 0;
    for (int i = 0; i < hop->length; i++) {
        distance[i] -= slope * (float)formula_distance(i, target->term, target->term_length);
        top = fmaxf(top, scores[i]);
    }
    for (int i = 0; i < hop->length; i++)
        total += alone[i] = expf(scores[i] - top);
    for (int i = 0; i < hop->length; i++)
        alone[i] /= total;
}

GArray *parts_of_hop(const Program *program, int example, int number)
{
    const int32_t *first = program->batch->extent[EXTENT_TOKENS].first + example;
    Value weights = g_array_index(program->tape->taps[TAP_ATTENTION], Value, number);
    Hop hop = {.program = program,
               .read = maker_of(program, weights),
               .example = example,
               .first = first[0],
               .length = first[1] - first[0],
               .parts = g_array_new(false, false, sizeof(Part))};
    g_array_set_clear_func(hop.parts, clear_part);
    float *scores = add_part(&hop, "scores", false);
    if (hop.read->in[READ_SHIFT]->row) {
        add_slices(&hop, scores);
    } else {
        for (int i = 0; i < hop.length; i++)
            scores[i] = hop.read->in[READ_SCORES]->row[example][i];
        add_halves(&hop);
    }
    add_distance(&hop, scores);
    return hop.parts;
}

#include "engine/weights.h"

#include "engine/formulas.h"

static void lay_out(Weights *weights)
{
    for (guint value = 0; value < weights->tape->shapes->len; value++) {
        const Shape *shape = tape_shape(weights->tape, value);
        if (shape->parameter.name)
            weights->rows[value] =
                arena_take_rows(&weights->arena, shape->rows, row_padded(shape->columns));
    }
}

Weights *weights_new(const Tape *tape, const Backend *backend, GError **error)
{
    g_autoptr(Weights) weights = g_new(Weights, 1);
    *weights = (Weights){tape, backend, g_new0(float **, tape->shapes->len), {0}};
    lay_out(weights);
    weights->arena = (Arena){.block = backend_allocate(backend, weights->arena.size, error)};
    if (!weights->arena.block)
        return NULL;
    lay_out(weights);
    return g_steal_pointer(&weights);
}

Weights *weights_copy(const Weights *weights, GError **error)
{
    Weights *copy = weights_new(weights->tape, weights->backend, error);
    for (guint value = 0; copy && value < weights->tape->shapes->len; value++) {
        const Shape *shape = tape_shape(weights->tape, value);
        if (shape->parameter.name)
            memcpy(copy->rows[value][0], weights->rows[value][0],
                   sizeof(float) * shape->rows * row_padded(shape->columns));
    }
    return copy;
}

void weights_free(Weights *weights)
{
    if (weights->arena.block)
        weights->backend->release(weights->arena.block, weights->arena.size);
    g_free(weights->rows);
    g_free(weights);
}

static void initialise(float **rows, const Shape *shape, const Vocabulary *vocabulary, uint32_t key)
{
    const Parameter *parameter = &shape->parameter;
    for (int r = parameter->blank; r < shape->rows; r++) {
        const float *pretrained =
            parameter->words && vocabulary ? vocabulary_vector(vocabulary, r) : NULL;
        if (pretrained) {
            memcpy(rows[r], pretrained, shape->columns * sizeof(float));
            continue;
        }
        uint32_t row_key = random_key(key, r);
        for (int c = 0; c < shape->columns; c++)
            rows[r][c] = parameter->scale * (2 * random_unit(row_key, c) - 1);
    }
}

void weights_initialise(Weights *weights, const Vocabulary *vocabulary, uint32_t seed)
{
    for (guint value = 0; value < weights->tape->shapes->len; value++) {
        const Shape *shape = tape_shape(weights->tape, value);
        /* Keyed by name, so that one parameter starts the same whichever others a model has. */
        if (shape->parameter.name)
            initialise(weights->rows[value], shape, vocabulary,
                       random_key(seed, g_str_hash(shape->parameter.name)));
    }
}

int64_t weights_trainable(const Tape *tape)
{
    int64_t count = 0;
    for (guint value = 0; value < tape->shapes->len; value++) {
        const Shape *shape = tape_shape(tape, value);
        if (shape->parameter.name && shape->learns)
            count += (int64_t)shape->rows * shape->columns;
    }
    return count;
}

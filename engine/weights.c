#include "engine/weights.h"

#include "engine/formulas.h"

static size_t width_of(const Shape *shape)
{
    return (size_t)shape->groups * row_padded(shape->columns);
}

static void lay_out(Weights *weights)
{
    for (guint value = 0; value < weights->tape->shapes->len; value++) {
        const Shape *shape = tape_shape(weights->tape, value);
        if (shape->parameter.name)
            weights->rows[value] = arena_take_rows(&weights->arena, shape->rows, width_of(shape));
    }
}

Weights *weights_new(const Tape *tape, const Backend *backend, GError **error)
{
    g_autoptr(Weights) weights = g_new(Weights, 1);
    *weights = (Weights){tape, backend, g_new0(float **, tape->shapes->len), {0}, NULL};
    lay_out(weights);
    weights->arena = (Arena){.block = backend_allocate(backend, weights->arena.size, error)};
    if (!weights->arena.block)
        return NULL;
    lay_out(weights);
    if (backend->remote &&
        !(weights->remote = backend->remote->allocate(weights->arena.size, error)))
        return NULL;
    return g_steal_pointer(&weights);
}

float *weights_remote(const Weights *weights, Value parameter)
{
    return (float *)(weights->remote +
                     ((char *)weights->rows[parameter][0] - weights->arena.block));
}

/* Between the numbers that the kernels of `weights` use, and the rows of `host`. */
static bool transfer(const Weights *weights, Weights *host, Direction direction, GError **error)
{
    for (Value value = 0; value < (Value)weights->tape->shapes->len; value++) {
        const Shape *shape = tape_shape(weights->tape, value);
        size_t size = sizeof(float) * shape->rows * width_of(shape);
        if (!shape->parameter.name)
            continue;
        if (!weights->remote)
            memcpy(host->rows[value][0], weights->rows[value][0], size);
        else if (!backend_move(weights->backend, host->rows[value][0],
                               weights_remote(weights, value), size, direction, error))
            return false;
    }
    return true;
}

bool weights_move(Weights *weights, Direction direction, GError **error)
{
    return !weights->remote || transfer(weights, weights, direction, error);
}

Weights *weights_copy(const Weights *weights, const Backend *backend, GError **error)
{
    g_autoptr(Weights) copy = weights_new(weights->tape, backend, error);
    return copy && transfer(weights, copy, TO_HOST, error) && weights_move(copy, TO_DEVICE, error)
               ? g_steal_pointer(&copy)
               : NULL;
}

void weights_free(Weights *weights)
{
    if (weights->arena.block)
        weights->backend->release(weights->arena.block, weights->arena.size);
    if (weights->remote)
        weights->backend->remote->release(weights->remote);
    g_free(weights->rows);
    g_free(weights);
}

float rows_dot(const float *a, const float *b, int count)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Gram and Schmidt, starting afresh whenever the rows so far span the whole space. */
static void orthonormalise(float *const *rows, int count, int columns)
{
    for (int r = 0; r < count; r++) {
        float *row = rows[r];
        for (int earlier = r - r % columns; earlier < r; earlier++) {
            const float *other = rows[earlier];
            float along = rows_dot(row, other, columns);
#pragma omp simd
            for (int c = 0; c < columns; c++)
                row[c] -= along * other[c];
        }
        float norm = fmaxf(sqrtf(rows_dot(row, row, columns)), 1e-20F);
        for (int c = 0; c < columns; c++)
            row[c] /= norm;
    }
}

static void draw_row(float *row, const Parameter *parameter, int index, uint32_t key)
{
    float scale = parameter->orthogonal ? 1 : parameter->scale;
    for (int run = 0; run < parameter->runs; run++, row += row_padded(parameter->columns)) {
        size_t gate = index / parameter->rows * parameter->runs + run;
        bool offset = index % parameter->rows == 0 && gate < G_N_ELEMENTS(parameter->offsets);
        float centre = offset ? parameter->offsets[gate] : 0;
        for (int c = 0; c < parameter->columns; c++)
            row[c] = centre + scale * (2 * random_unit(key, run * parameter->columns + c) - 1);
    }
}

static void initialise(float **rows, const Shape *shape, const Vocabulary *vocabulary, uint32_t key)
{
    const Parameter *parameter = &shape->parameter;
    for (int r = parameter->blank; r < shape->rows; r++)
        if (!parameter->words || !vocabulary || !vocabulary_copy_vector(vocabulary, r, rows[r]))
            draw_row(rows[r], parameter, r, random_key(key, r));
    for (int group = 0; parameter->orthogonal && group < parameter->groups; group++)
        orthonormalise(rows + group * parameter->rows, parameter->rows, parameter->columns);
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
        if (shape->parameter.name && !shape->parameter.frozen)
            count += (int64_t)shape->rows * shape->groups * shape->columns;
    }
    return count;
}

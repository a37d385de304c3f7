#include "engine/batch.h"

#include <string.h>

int capacity_rows(Capacity capacity, Extent extent)
{
    /* A term is no longer than its text, but even an empty text may have a category. */
    switch (extent) {
    case EXTENT_EXAMPLES: return capacity.examples;
    case EXTENT_TOKENS: return capacity.tokens;
    default: return capacity.tokens + capacity.examples;
    }
}

Capacity capacity_for(const Corpus *corpus, int examples)
{
    g_autoptr(GArray) lengths = corpus_lengths(corpus);
    Capacity capacity = {.examples = MIN(examples, corpus_size(corpus)),
                         .longest = g_array_index(lengths, int, 0)};
    for (int i = 0; i < capacity.examples; i++)
        capacity.tokens += g_array_index(lengths, int, i);
    return capacity;
}

static Ragged ragged_lay_out(Arena *arena, int examples, int rows, int ids)
{
    Ragged ragged = {0};
    ragged.first = arena_take(arena, examples + 1, sizeof(int32_t));
    ragged.id = arena_take(arena, rows, sizeof(int32_t));
    if (ids == 0)
        return ragged;
    ragged.example = arena_take(arena, rows, sizeof(int32_t));
    ragged.next = arena_take(arena, rows, sizeof(int32_t));
    ragged.distinct = arena_take(arena, rows, sizeof(int32_t));
    ragged.head = arena_take(arena, ids, sizeof(int32_t));
    for (int id = 0; ragged.head && id < ids; id++)
        ragged.head[id] = NO_ROW;
    return ragged;
}

Batch *batch_lay_out(Arena *arena, Capacity capacity, int ids)
{
    Batch *placed = arena_take(arena, 1, sizeof(Batch));
    Batch batch = {.target = arena_take(arena, capacity.examples, sizeof(Target))};
    for (Extent e = 0; e < EXTENT_RAGGED; e++)
        batch.extent[e] = ragged_lay_out(arena, capacity.examples, capacity_rows(capacity, e), ids);
    if (placed)
        *placed = batch;
    return placed;
}

static void append(Ragged *ragged, int example, const int32_t *ids, int count)
{
    memcpy(ragged->id + ragged->first[example], ids, count * sizeof *ids);
    ragged->first[example + 1] = ragged->first[example] + count;
}

static void chain_by_id(Ragged *ragged, int examples)
{
    for (int i = 0; i < ragged->distinct_count; i++)
        ragged->head[ragged->distinct[i]] = NO_ROW;
    int distinct = 0;
    for (int e = 0; e < examples; e++)
        for (int row = ragged->first[e]; row < ragged->first[e + 1]; row++) {
            int32_t id = ragged->id[row];
            ragged->example[row] = e;
            ragged->next[row] = ragged->head[id];
            ragged->distinct[distinct] = id;
            distinct += ragged->head[id] == NO_ROW;
            ragged->head[id] = row;
        }
    ragged->distinct_count = distinct;
}

void batch_fill(Batch *batch, const Corpus *corpus, const int32_t *order, int count)
{
    batch->examples = count;
    for (int e = 0; e < count; e++) {
        const Sample *sample = corpus_sample(corpus, order[e]);
        const int32_t *words = corpus_words(corpus, sample);
        append(&batch->extent[EXTENT_EXAMPLES], e, &(int32_t){0}, 1);
        append(&batch->extent[EXTENT_TOKENS], e, words, sample->length);
        if (sample->term_length > 0)
            append(&batch->extent[EXTENT_ASPECT], e, words + sample->term, sample->term_length);
        else
            append(&batch->extent[EXTENT_ASPECT], e, &sample->category, 1);
        batch->target[e] = (Target){sample->term, sample->term_length, sample->label, 0};
    }
    for (Extent e = 0; e < EXTENT_RAGGED; e++)
        if (batch->extent[e].head)
            chain_by_id(&batch->extent[e], count);
}

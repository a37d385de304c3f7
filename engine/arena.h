/* Lays many arrays out in one block of memory. The same code runs twice: over no block, to
 * learn the size, and then over the block. */
#pragma once

#include <stddef.h>

typedef struct {
    char *block; /* NULL while measuring */
    size_t size;
} Arena;

/* Room for `count` items, on a cache line of its own; NULL while measuring. */
static inline void *arena_take(Arena *arena, size_t count, size_t item_size)
{
    void *start = arena->block ? arena->block + arena->size : NULL;
    arena->size += (count * item_size + 63) / 64 * 64;
    return start;
}

/* A matrix, as the pointers to its rows, which lie one after another. */
static inline float **arena_take_rows(Arena *arena, size_t rows, size_t width)
{
    float **row = arena_take(arena, rows, sizeof(float *));
    float *data = arena_take(arena, rows * width, sizeof(float));
    for (size_t i = 0; row && i < rows; i++)
        row[i] = data + i * width;
    return row;
}

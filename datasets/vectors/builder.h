/* Writes a store, a word at a time, holding only the word index and one block of rows. */
#pragma once

#include "datasets/partial.h"
#include "datasets/unicode.h"

#include <stdint.h>

typedef struct Builder Builder;

/* It borrows `file`, which must be empty. */
Builder *builder_new(Partial *file, int dim);
void builder_free(Builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, builder_free)

/* Where to put the next word's `dim` floats, before adding the word. */
float *builder_row(Builder *builder);
bool builder_add(Builder *builder, Span word, GError **error);

bool builder_finish(Builder *builder, int64_t missing, GError **error);

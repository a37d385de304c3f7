/* Where a stream of rows goes: a file that takes its name only when it is whole, a descriptor, or
 * memory. One thread at a time may use it. */
#pragma once

#include "datasets/progress.h"

typedef struct Sink Sink;

/* To `path`, or if that is NULL to `stream`, or if that is -1 to memory. It refuses to write to the
 * file that `input` names, where "-" is standard input. */
Sink *sink_open(const char *path, int stream, const char *input, Progress *progress,
                GError **error);

/* That refusal alone, for work with more inputs than one. `inputs` ends with NULL. */
bool sink_spares(const char *path, int stream, const char *input, GError **error);
bool sink_spares_all(const char *path, char *const *inputs, GError **error);

/* Unless it was finished, a file is left as it was before. */
void sink_free(Sink *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sink, sink_free)

bool sink_write(Sink *sink, const GString *text, GError **error);
bool sink_finish(Sink *sink, GError **error);

/* All that was written to memory; NULL for any other sink. */
const GString *sink_memory(const Sink *sink);

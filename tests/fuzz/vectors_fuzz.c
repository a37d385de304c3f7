/* Vector files, text and binary, as far as the store's body. */
#include "tests/fuzz/fuzz.h"

#include "datasets/vectors/builder.h"
#include "datasets/vectors/parser.h"

#include <math.h>

static void convert(Input *input, GError **error)
{
    VectorParser parser;
    if (!parser_start(&parser, input, error))
        return;
    g_auto(MemoryFile) store = memory_file("", 0);
    Partial partial = {.path = store.path, .fd = store.fd};
    g_autoptr(Builder) builder = builder_new(&partial, parser.dim);
    for (Span word; parser_next(&parser, &word, builder_row(builder), error) && word.begin;) {
        for (int i = 0; i < parser.dim; i++)
            g_assert_true(isfinite(builder_row(builder)[i]));
        g_assert_true(builder_add(builder, word, NULL));
    }
    g_assert_true(builder_finish(builder, 0, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(MemoryFile) file = memory_file(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_open(file.path, NULL, &error);
    g_autoptr(Input) input = source ? input_new(source, NULL, NULL) : NULL;
    if (input)
        convert(input, &error);
    check_error(error);
    return 0;
}

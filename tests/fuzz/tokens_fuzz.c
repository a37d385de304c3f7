/* Typed text: brackets, the search for a term, and the tokeniser. A tab separates the aspect. */
#include "tests/fuzz/fuzz.h"

#include "datasets/marks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *typed = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    char *aspect = typed;
    strsep(&aspect, "\t");
    g_autoptr(Marked) marked = marked_parse(typed, aspect, TASK_TERM, &error);
    check_error(error);
    if (marked)
        check_example(&(Example){.text = marked->text});
    for (guint i = 0; marked && i < marked->examples->len; i++)
        check_example(&g_array_index(marked->examples, Example, i));
    return 0;
}

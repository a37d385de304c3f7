#include "tui/input.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* Feeds `step` bytes at a time, and then lets time run out. */
static void assert_events(const char *bytes, size_t step, const char *expected)
{
    g_autoptr(GString) pending = g_string_new(NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    g_autoptr(GString) seen = g_string_new(NULL);
    Event event = {.bytes = buffer};
    for (size_t count = 1; count; bytes += count) {
        count = strnlen(bytes, step);
        g_string_append_len(pending, bytes, count);
        while (input_take(pending, !count, &event))
            if (event.kind == EVENT_BACKGROUND)
                g_string_append(seen, event.light ? "light|" : "dark|");
            else
                g_string_append_printf(seen, event.kind == EVENT_PASTE ? "(%s)|" : "%s|",
                                       event.name ?: buffer->str);
    }
    assert_string_equal(seen->str, expected);
}

static void events_are_whole_however_the_bytes_arrive(G_GNUC_UNUSED void **state)
{
    for (size_t step = 1; step < 20; step++) {
        assert_events("a电\033OP\033[[B\033[1;5C\033é\003", step,
                      "a|电|F1|F2|\033[1;5C|\033é|Ctrl-C|");
        assert_events("\033[200~x\003\033OP\r\033[201~y", step, "(x\003\033OP\r)|y|");
        assert_events("\033]11;rgb:ffff/ffff/dddd\033\\\033]11;rgb:14/16/1b\a", step,
                      "light|dark|");
    }
}

static void what_never_ends_is_given_up_on(G_GNUC_UNUSED void **state)
{
    assert_events("\033", 1, "Esc|");
    assert_events("\033\033", 2, "Esc|Esc|");
    assert_events("\xe9z\xe7\x94", 1, "\xe9|z|\xe7\x94|");
    assert_events("\033[200~cut", 1, "(cut)|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_whole_however_the_bytes_arrive),
        cmocka_unit_test(what_never_ends_is_given_up_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

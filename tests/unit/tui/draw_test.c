/* Drawing, as the plain printer shows it. */
#include "tui/draw/banner.h"
#include "tui/draw/draw.h"
#include "tui/draw/prose.h"
#include "tui/log.h"
#include "tui/printer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* The rows, each followed by '|'. */
static void assert_shows(const Grid *grid, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int y = 0; y < grid->height; y++) {
        print_row(text, &(Look){.unicode = true}, grid, y);
        g_string_append_c(text, '|');
    }
    assert_string_equal(text->str, expected);
}

static void controls_and_broken_text_are_made_harmless(G_GNUC_UNUSED void **state)
{
    g_autoptr(Grid) grid = grid_new(20, 1, true);
    canvas_text(canvas_of(grid), 0, 0, INK_TEXT, "\033[m\t\177\xc2\x9b\xe2\x80\xa8\xff\xe2\x82");
    assert_shows(grid, "␛[m ␡�����|");
}

static void wide_characters_are_never_halved(G_GNUC_UNUSED void **state)
{
    g_autoptr(Grid) grid = grid_new(5, 3, true);
    for (int y = 0; y < 3; y++)
        canvas_text(canvas_of(grid), 0, y, INK_TEXT, "电池好");
    canvas_put(canvas_of(grid), 1, 1, INK_TEXT, 'x');
    canvas_text(canvas_of(grid), 2, 2, INK_TEXT, "e\u0301");
    assert_shows(grid, "电池| x池|电e\u0301|");
}

static void paragraphs_wrap_at_spaces_and_break_long_words(G_GNUC_UNUSED void **state)
{
    g_autoptr(Grid) grid = grid_new(5, 6, true);
    assert_int_equal(canvas_paragraph(canvas_of(grid), INK_TEXT, "ab cd efghijk\n\n 电池好"), 6);
    assert_shows(grid, "ab cd|efghi|jk|| 电池|好|");
}

static void a_spike_reaches_the_top_of_the_chart(G_GNUC_UNUSED void **state)
{
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(CurvePoint));
    for (int i = 0; i <= 100000; i++)
        g_array_append_vals(points, &(CurvePoint){i * 1e-5, i == 50001 ? 2 : 0}, 1);
    g_autoptr(Chart) chart = chart_new("");
    chart_add(chart, "", INK_DEV, outline_of(NULL, points, 0));
    g_autoptr(Grid) grid = grid_new(11, 5, false);
    draw_chart(canvas_of(grid), chart);
    assert_shows(grid, "2┤    ⢰|1┤    ⢸|0┤⠒⠒⠒⠒⠚⠒⠒⠒⠒| ╰┬───────┬|  0       1|");
}

static void a_wrapped_command_means_the_same_to_a_shell(G_GNUC_UNUSED void **state)
{
    const char *command = "dymem train train='/a long/folder/it'\\''s $here/电池.csv' "
                          "vectors=/another/long/path/with/no/spaces.txt lr=0.1";
    g_auto(GStrv) expected = NULL;
    assert_true(g_shell_parse_argv(command, NULL, &expected, NULL));
    for (int width = 12; width < 70; width++) {
        g_autoptr(Grid) grid = grid_new(width, 30, true);
        g_autoptr(GString) shown = g_string_new(NULL);
        for (int y = 0, rows = draw_command(canvas_of(grid), command); y < rows; y++)
            print_row(g_string_append(shown, y ? "\n" : ""), &(Look){.unicode = true}, grid, y);
        g_auto(GStrv) words = NULL;
        assert_true(g_shell_parse_argv(shown->str, NULL, &words, NULL));
        assert_true(g_strv_equal((const char **)words, (const char **)expected));
    }
}

static void assert_log(Log *log, int width, int pages, const char *expected)
{
    g_autoptr(Grid) grid = grid_new(width, 3, true);
    log_draw(log, canvas_of(grid), pages);
    assert_shows(grid, expected);
}

static void the_log_reflows_and_holds_still_while_it_is_read(G_GNUC_UNUSED void **state)
{
    Log *log = log_new();
    log_say(log, INK_TEXT, "a b");
    log_say(log, INK_TEXT, "c d");
    log_say(log, INK_TEXT, "e f");
    assert_log(log, 3, 0, "a b|c d|e f|");
    assert_log(log, 2, 0, "d|e|f|");
    assert_log(log, 2, -1, "b|c|d|");
    log_say(log, INK_TEXT, "g h");
    assert_log(log, 2, 0, "b|c|d|");
    assert_log(log, 2, -9, "a|b|c|");
    assert_log(log, 2, 9, "f|g|h|");
    log_free(log);
}

static void prose_joins_lines_hangs_items_and_keeps_stray_marks(G_GNUC_UNUSED void **state)
{
    static const char text[] = "  *one\n  two* 2 * 3\\\n`x\n\n- 电池 is good enough\n- b";
    g_autoptr(Grid) grid = grid_new(14, 6, true);
    assert_int_equal(draw_prose(canvas_of(grid), text, (ProseStyle){.air = 1}), 6);
    assert_shows(grid, "one two 2 * 3|`x||• 电池 is good|  enough|• b|");
    assert_int_equal(grid_row(grid, 0)[6].pen, INK_ACCENT | BOLD);
    assert_int_equal(grid_row(grid, 0)[8].pen, INK_TEXT);
    assert_int_equal(draw_prose(canvas_hidden(canvas_of(grid)), text, (ProseStyle){0}), 5);
}

static void prose_hangs_numbered_items_but_not_years(G_GNUC_UNUSED void **state)
{
    g_autoptr(Grid) grid = grid_new(14, 3, true);
    draw_prose(canvas_of(grid), "1. one\n2. made in\n2017. Good", (ProseStyle){0});
    assert_shows(grid, "1. one|2. made in|   2017. Good|");
}

static void a_narrow_matrix_cuts_names_and_keeps_headings_apart(G_GNUC_UNUSED void **state)
{
    json_auto_t *scores =
        json_pack("{s[sss] s[[iii][iii][iii]] s[{sf}{sf}{sf}]}", "labels", "very negative",
                  "neutral", "very positive", "confusion", 1, 0, 0, 0, 2, 0, 0, 0, 3, "per_label",
                  "f1", 11.1, "f1", 22.2, "f1", 33.3);
    g_autoptr(Matrix) matrix = matrix_new(scores);
    g_autoptr(Grid) grid = grid_new(26, 2, true);
    draw_matrix(canvas_of(grid), matrix);
    assert_shows(grid, "gold     v…n neu v…p    F1|very n…   1   0   0   11.1|");
}

static void a_banner_is_whole_or_absent(G_GNUC_UNUSED void **state)
{
    g_autoptr(Grid) grid = grid_new(14, 5, true);
    Canvas canvas = canvas_of(grid);
    assert_int_equal(draw_banner(canvas, INK_TEXT, "it wide", 2, false), 0);
    assert_int_equal(draw_banner(canvas, INK_TEXT, "é", 2, false), 0);
    assert_int_equal(draw_banner(canvas_hidden(canvas), INK_TEXT, "it it", 2, false), 11);
    assert_int_equal(draw_banner(canvas, INK_TEXT, "lt", 2, false), 5);
    for (int i = 0; i < grid->width * grid->height; i++)
        grid->cells[i] = (GridCell){{grid->cells[i].pen & REVERSE ? '#' : ' '}, INK_TEXT};
    assert_shows(grid, "##      ######|##        ##|##        ##|##        ##|######    ##|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_and_broken_text_are_made_harmless),
        cmocka_unit_test(wide_characters_are_never_halved),
        cmocka_unit_test(paragraphs_wrap_at_spaces_and_break_long_words),
        cmocka_unit_test(prose_joins_lines_hangs_items_and_keeps_stray_marks),
        cmocka_unit_test(prose_hangs_numbered_items_but_not_years),
        cmocka_unit_test(a_narrow_matrix_cuts_names_and_keeps_headings_apart),
        cmocka_unit_test(a_banner_is_whole_or_absent),
        cmocka_unit_test(a_spike_reaches_the_top_of_the_chart),
        cmocka_unit_test(a_wrapped_command_means_the_same_to_a_shell),
        cmocka_unit_test(the_log_reflows_and_holds_still_while_it_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

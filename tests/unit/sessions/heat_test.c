#include "sessions/figures/heat.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define WORDS "'words': ['a', 'b', 'c'], 'probabilities': {'no': 0.2, 'yes': 0.8}, "
#define TWO_HOPS WORDS "'method': 'attention', 'attention': [[1, 0, 0], [0, 0, 1]]"

/* JSON, with single quotes. */
static Heat *heat_of(const char *rows, HeatOptions options)
{
    g_autofree char *text = g_strdelimit(g_strdup(rows), "'", '"');
    json_auto_t *value = json_loads(text, 0, NULL);
    assert_non_null(value);
    return heat_new(value, options);
}

/* Blocks end in ';'. Each line is its labels, and each word's shade: red from 1, for as + and
 * against as -. */
static void assert_shows(const Heat *heat, const char *expected)
{
    g_autoptr(GString) shown = g_string_new(heat->title);
    for (const HeatBlock *block = heat->blocks; block < heat->blocks + heat->block_count; block++) {
        g_string_append_c(shown, ';');
        for (const HeatRow *row = block->rows; row < block->rows + block->row_count; row++) {
            g_string_append_printf(shown, " [%s/%s]", row->same_aspect ? "" : row->aspect,
                                   row->run);
            for (const HeatLine *line = row->lines; line < row->lines + row->line_count; line++) {
                g_string_append_printf(shown, " %s:", line->label);
                for (const Ink *ink = line->inks; ink < line->inks + row->word_count; ink++)
                    g_string_append_printf(shown, "%s%d",
                                           *ink >= INK_AGAINST ? "-"
                                           : *ink >= INK_FOR   ? "+"
                                                               : "",
                                           *ink ? (int)(*ink - INK_HEAT) % SHADES + 1 : 0);
            }
        }
    }
    assert_string_equal(shown->str, expected);
}

static void rows_gather_by_sentence_and_then_aspect(G_GNUC_UNUSED void **state)
{
    g_autoptr(Heat) heat = heat_of(
        "[{'text': 'one', 'run': 'x', 'aspect': 'a', 'term': [0, 1], " TWO_HOPS "},"
        " {'text': 'one', 'run': 'x', 'aspect': 'a', 'term': [2, 1], " TWO_HOPS "},"
        " {'text': 'two', 'run': 'x', 'aspect': 'b', 'term': [1, 1], " TWO_HOPS "},"
        " {'text': 'one', 'run': 'y', 'aspect': 'a', 'term': [0, 1], " TWO_HOPS "},"
        " {'text': 'two', 'run': 'y', 'aspect': 'b', 'words': ['a', 'b', 'c'], 'objection': 'no'}]",
        (HeatOptions){.hop = 0});
    assert_shows(heat,
                 "attention · hop 1 of 2; [a/x] :500 [/y] :500 [a/x] :500; [b/x] :500 [/y] :000");
}

static void rows_that_differ_say_what_each_shows(G_GNUC_UNUSED void **state)
{
    g_autoptr(Heat) heat =
        heat_of("[{'run': 'x', " TWO_HOPS "},"
                " {'run': 'y', " WORDS "'method': 'attention', 'attention': [[0, 1, 0]]},"
                " {'run': 'z', " WORDS "'method': 'saliency', 'attention': [[1, 0, 0]]}]",
                (HeatOptions){.hop = 1});
    assert_shows(heat, "attention; [/x] hop 2:005 [/y] hop 1:050 [/z] saliency:500");
}

static void an_epoch_is_in_the_title_unless_the_rows_differ_in_it(G_GNUC_UNUSED void **state)
{
    g_autoptr(Heat) same =
        heat_of("[{'run': 'x', 'epoch': 2, " TWO_HOPS "}, {'run': 'y', 'epoch': 2, " TWO_HOPS "}]",
                (HeatOptions){0});
    assert_shows(same, "attention · hop 1 of 2 · epoch 2; [/x] :500 [/y] :500");
    g_autoptr(Heat) mixed = heat_of(
        "[{'run': 'x', 'epoch': 2, " TWO_HOPS "}, {'run': 'y', " TWO_HOPS "}]", (HeatOptions){0});
    assert_shows(mixed, "attention · hop 1 of 2; [/x · epoch 2] :500 [/y] :500");
}

static void the_learned_scores_set_one_scale_for_all_the_parts(G_GNUC_UNUSED void **state)
{
    const char *rows = "[{" WORDS "'epoch': 1.5, 'attention': [[0, 0, 1]], 'parts': [{"
                       "'scores': [15, 10, 5], 'alone': [1, 0, 0], 'distance': [-40, -1, 0],"
                       "'shares': {'p': [9, 9, 9], 'q': [6, 1, -4]}}]}]";
    g_autoptr(Heat) heat = heat_of(rows, (HeatOptions){.parts = true});
    assert_shows(heat, "attention · epoch 1.5; [/] attention:005 no distance:500 distance:-5-10 "
                       "learned:+50-5 p:000 q:+50-5");
    assert_int_equal(heat->key_count, 2);
    g_autoptr(Heat) plain = heat_of(rows, (HeatOptions){0});
    assert_shows(plain, "attention · epoch 1.5; [/] :005");
}

static void effects_are_signed_and_small_ones_are_faint(G_GNUC_UNUSED void **state)
{
    g_autoptr(Heat) heat = heat_of(
        "[{'aspect': 'a', " WORDS "'method': 'integrated-gradients', 'effects': [0.5, null, -0.2]},"
        " {'aspect': 'b', " WORDS "'method': 'integrated-gradients', 'effects': [0.02, -0.001, 0],"
        "  'missed': -0.3}]",
        (HeatOptions){.hop = EVERY_HOP});
    assert_shows(heat, "integrated gradients; [a/] :+50-2 [b/] inexact:+100");
    assert_string_equal(heat_number(heat->rows[0].lines, 0).text, "+0.50");
    assert_string_equal(heat_number(heat->rows[0].lines, 1).text, "");
    assert_string_equal(heat_number(heat->rows[1].lines, 1).text, "0.00");
    assert_string_equal(heat->keys[0].before, "against");
    assert_int_equal(heat->keys[0].inks[0], INK_AGAINST + SHADES - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_gather_by_sentence_and_then_aspect),
        cmocka_unit_test(rows_that_differ_say_what_each_shows),
        cmocka_unit_test(an_epoch_is_in_the_title_unless_the_rows_differ_in_it),
        cmocka_unit_test(the_learned_scores_set_one_scale_for_all_the_parts),
        cmocka_unit_test(effects_are_signed_and_small_ones_are_faint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "sessions/figures/report.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static Chart *chart_of(int count, double (*value)(int), double half_life)
{
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(CurvePoint));
    for (int i = 0; i < count; i++)
        g_array_append_vals(points, &(CurvePoint){10.0 * (i + 1) / count, value(i)}, 1);
    Chart *chart = chart_new("test");
    chart_add(chart, "curve", INK_DEV, outline_of(NULL, points, half_life));
    return chart;
}

static double spike(int i)
{
    return i == 654321 ? 9 : i == 5 ? NAN : 1;
}

static double wave(int i)
{
    return sin(i * 0.37) + i * 1e-3;
}

static void a_lone_spike_among_a_million_points_shows(G_GNUC_UNUSED void **state)
{
    g_autoptr(Chart) chart = chart_of(1000000, spike, 0);
    Axis x = chart_x_axis(chart, 5);
    Span spans[41];
    series_trace(chart_series(chart, 0), LAYER_LINE, &x, spans, 41);
    for (int i = 0; i < 41; i++)
        assert_true(spans[i].least == 1 && spans[i].most == (i == 26 ? 9 : 1));
    assert_true(chart_y_axis(chart, 10).most >= 9);
}

static void smoothing_does_not_depend_on_the_width(G_GNUC_UNUSED void **state)
{
    g_autoptr(Chart) chart = chart_of(3000, wave, 0.2);
    const Series *series = chart_series(chart, 0);
    Axis x = chart_x_axis(chart, 5);
    Span narrow[11], wide[31]; /* three of these make each of those */
    series_trace(series, LAYER_LINE, &x, narrow, 11);
    series_trace(series, LAYER_LINE, &x, wide, 31);
    for (int i = 1; i < 10; i++) {
        assert_true(narrow[i].last == wide[3 * i + 1].last);
        assert_true(narrow[i].most - narrow[i].least < 0.6); /* the wave alone spans 2 */
    }
}

static void assert_same_trace(GArray *points, Outlines *kept, const Axis *x)
{
    enum { COLUMNS = 9 };
    g_autoptr(Outline) outline = outline_of(kept, points, 0.2);
    Span spans[COLUMNS];
    outline_trace(outline, true, x, spans, COLUMNS);
    double most[COLUMNS] = {0}, sum = 0, weight = 0, before = 0;
    for (guint i = 0; i < points->len; i++) {
        CurvePoint point = g_array_index(points, CurvePoint, i);
        double share = pow(0.5, (point.epoch - before) / 0.2);
        sum = sum * share + point.value, weight = weight * share + 1, before = point.epoch;
        int column = axis_place(x, point.epoch, COLUMNS);
        if (point.epoch >= x->least && point.epoch <= x->most)
            most[column] = fmax(most[column], sum / weight);
    }
    for (int i = 0; i < COLUMNS; i++)
        assert_float_equal(spans[i].used ? spans[i].most : 0, most[i], 1e-4);
}

static void a_kept_outline_follows_a_curve_that_grows_or_is_replaced(G_GNUC_UNUSED void **state)
{
    g_autoptr(Outlines) kept = outlines_new();
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(CurvePoint));
    for (int round = 0; round < 8; round++) {
        if (round == 6)
            g_array_set_size(points, 3000);
        for (int i = 0; i < 700 * round + 1; i++)
            g_array_append_vals(points, &(CurvePoint){points->len / 1024.0, 2 + round + wave(i)},
                                1);
        assert_same_trace(points, kept, &(Axis){0, 12, 1, false});
        assert_same_trace(points, kept, &(Axis){1.25, 3.5, 1, false});
        outlines_sweep(kept);
    }
}

static void a_group_is_its_mean_and_one_deviation(G_GNUC_UNUSED void **state)
{
    g_autoptr(Chart) chart = chart_new("");
    for (int member = 0; member < 3; member++) {
        g_autoptr(GArray) points = g_array_new(false, false, sizeof(CurvePoint));
        for (int epoch = 0; epoch <= (member ? 2 : 4); epoch += 2)
            g_array_append_vals(points, &(CurvePoint){epoch, 10 * epoch + 2 * member}, 1);
        chart_add(chart, "group", INK_DEV, outline_of(NULL, points, 0));
    }
    Span band[5];
    assert_true(series_trace(chart_series(chart, 0), LAYER_BAND, &(Axis){0, 4, 1, false}, band, 5));
    assert_true(band[1].least == 10 && band[1].first == 12 && band[1].most == 14);
    assert_false(band[4].used); /* one run alone has no deviation */
    g_autofree char *reading = series_reading(chart_series(chart, 0), 1.8);
    assert_string_equal(reading, "22.00 ± 2.0");
}

static void a_log_axis_gives_each_decade_the_same_room(G_GNUC_UNUSED void **state)
{
    Axis axis = axis_fit_log(0.001, 10, 12);
    Tick ticks[MOST_TICKS];
    assert_int_equal(axis_ticks(&axis, ticks), 5);
    assert_string_equal(ticks[0].label, "0.001");
    assert_string_equal(ticks[4].label, "10");
    assert_int_equal(axis_place(&axis, 0.1, 101), 50);
    assert_int_equal(axis_place(&axis, 0, 101), 0);
}

static void ticks_fall_on_rows_and_the_axis_holds_the_data(G_GNUC_UNUSED void **state)
{
    static const double ranges[][2] = {{0.31, 1.12}, {33, 97}, {0, 0}, {100, 100}, {1e-3, 3e30}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        for (int rows = 3; rows < 80; rows++) {
            Axis y = axis_fit(ranges[i][0], ranges[i][1], rows);
            double row = (y.most - y.least) / (rows - 1);
            assert_true(y.least <= ranges[i][0] + 1e-9 && y.most >= ranges[i][1] * (1 - 1e-9));
            assert_true(fabs(remainder(y.step / row, 1)) < 1e-6);
            assert_true(fabs(remainder(y.least / row, 1)) < 1e-6);
            assert_true(floor(y.most / y.step + 1e-6) > ceil(y.least / y.step - 1e-6));
        }
}

static void heat_follows_the_weights_and_even_attention_is_faint(G_GNUC_UNUSED void **state)
{
    json_auto_t *value =
        json_pack("[{s[ssss] s[[ffff][ffff]] s[ii] s[ii] s{sfsf}}]", "words", "a", "b", "c", "d",
                  "attention", 0.9, 0.1, 0.0, 0.0, 0.25, 0.25, 0.25, 0.25, "term", 1, 2, "unknown",
                  3, 99, "probabilities", "negative", 0.2, "positive", 0.8);
    g_autoptr(Heat) heat = heat_new(value, (HeatOptions){.hop = EVERY_HOP});
    const HeatRow *row = heat->rows;
    assert_int_equal(row->lines[0].inks[0], INK_HEAT + SHADES - 1);
    assert_int_equal(row->lines[0].inks[1], INK_HEAT);
    assert_int_equal(row->lines[0].inks[2], INK_TEXT);
    assert_in_range(row->lines[1].inks[0], INK_HEAT, INK_HEAT + SHADES / 2);
    assert_int_equal(row->line_count, 2);
    assert_true(!row->words[0].term && row->words[2].term && !row->words[3].term);
    assert_true(row->words[3].unknown);
    assert_string_equal(row->verdicts[0].label, "positive");
}

static void a_rare_label_is_shaded_by_its_own_row(G_GNUC_UNUSED void **state)
{
    json_auto_t *scores =
        json_pack("{s[ss] s[[ii][ii]]}", "labels", "a", "b", "confusion", 900, 0, 3, 0);
    g_autoptr(Matrix) matrix = matrix_new(scores);
    assert_int_equal(matrix_ink(matrix, 0, 0), INK_COOL + SHADES - 1);
    assert_int_equal(matrix_ink(matrix, 1, 0), INK_HEAT + SHADES - 1);
    assert_int_equal(matrix_ink(matrix, 1, 1), INK_TEXT);
}

static void numbers_read_well(G_GNUC_UNUSED void **state)
{
    assert_string_equal(digits_count(1002003).text, "1,002,003");
    assert_string_equal(digits_duration(0.42).text, "0.4 s");
    assert_string_equal(digits_duration(59.7).text, "1 min 0 s");
    assert_string_equal(digits_duration(7260).text, "2 h 1 min");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_spike_among_a_million_points_shows),
        cmocka_unit_test(smoothing_does_not_depend_on_the_width),
        cmocka_unit_test(a_kept_outline_follows_a_curve_that_grows_or_is_replaced),
        cmocka_unit_test(a_group_is_its_mean_and_one_deviation),
        cmocka_unit_test(a_log_axis_gives_each_decade_the_same_room),
        cmocka_unit_test(ticks_fall_on_rows_and_the_axis_holds_the_data),
        cmocka_unit_test(heat_follows_the_weights_and_even_attention_is_faint),
        cmocka_unit_test(a_rare_label_is_shaded_by_its_own_row),
        cmocka_unit_test(numbers_read_well),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "sessions/search/point.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* JSON with single quotes; NULL for NULL. */
static json_t *parse(const char *text)
{
    g_autofree char *quoted = text ? g_strdelimit(g_strdup(text), "'", '"') : NULL;
    return text ? json_loads(quoted, 0, NULL) : NULL;
}

static Space *space_from(const char *text, const char *base_text, GError **error)
{
    json_auto_t *given = parse(text), *base = parse(base_text);
    assert_non_null(given);
    return space_new(given, base, error);
}

static void assert_read(const char *text, const char *base, const char *settled)
{
    for (int round = 0; round < 2; round++) {
        g_autoptr(Space) space = space_from(round ? settled : text, base, NULL);
        assert_non_null(space);
        json_auto_t *json = space_to_json(space);
        g_autofree char *written = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(15));
        assert_string_equal(g_strdelimit(written, "\"", '\''), settled);
    }
}

static void the_setting_table_decides_types_and_scales(void **state G_GNUC_UNUSED)
{
    assert_read("{'hops':'1..4','model':'HOLO, tensor,holo'}", "{}",
                "{'model':['holo','tensor'],'hops':{'range':'int','from':1,'to':4}}");
    assert_read("{'lr':'1e-3..2e-3'}", "{}", "{'lr':{'range':'log','from':0.001,'to':0.002}}");
    assert_read("{'l2':'0..1'}", "{}", "{'l2':{'range':'float','from':0.0,'to':1.0}}");
    assert_read("{'batch':'16..256'}", "{}", "{'batch':{'range':'log-int','from':16,'to':256}}");
    assert_read("{'hops':{'range':'float','from':1,'to':4}}", "{}",
                "{'hops':{'range':'int','from':1,'to':4}}");
    assert_read("{'hops':'8,1,2','freeze':'on,off'}", "{}",
                "{'freeze':[true,false],'hops':[1,2,8]}");
    assert_read("{'vectors':'../a,../b'}", "{}", "{'vectors':['../a','../b']}");
}

static void free_names_go_by_how_they_are_written(void **state G_GNUC_UNUSED)
{
    assert_read("{'hops':'-5..99'}", NULL, "{'hops':{'range':'int','from':-5,'to':99}}");
    assert_read("{'x':'1..2.5'}", NULL, "{'x':{'range':'float','from':1.0,'to':2.5}}");
    assert_read("{'x':'1e-3..0.1'}", NULL, "{'x':{'range':'log','from':0.001,'to':0.1}}");
    assert_read("{'x':'a,2,true,b..c'}", NULL, "{'x':['a',2,true,'b..c']}");
}

static void assert_refused(const char *text, const char *base, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_null(space_from(text, base, &error));
    assert_int_equal(error->code, ERROR_USAGE);
    assert_string_equal(error->message, message);
}

static void mistakes_are_named(void **state G_GNUC_UNUSED)
{
    assert_refused("{'hpos':'1..4'}", "{}", "no setting is named hpos; did you mean hops?");
    assert_refused("{'hops':'1..40'}", "{}",
                   "hops must be a whole number from 1 to 16, not \"40\"");
    assert_refused("{'hops':'4..1'}", "{}", "the range of hops must rise, but it goes from 4 to 1");
    assert_refused("{'hops':'1...4'}", "{}",
                   "a range of hops is two numbers, as in 1..4, not \"1...4\"");
    assert_refused("{'hops':[]}", "{}", "hops has no choices");
    assert_refused("{'model':{'range':'int','from':1,'to':2}}", "{}",
                   "model is not a number, so it takes a list and not a range");
    assert_refused("{'slices':'1..4'}", "{'model':'lstm'}",
                   "no model of this sweep reads slices; try model=tensor");
    assert_refused("{'x':{'range':'log','from':0,'to':1}}", NULL,
                   "the range of x is logarithmic, so it must start above 0");
    assert_refused("{'x':{'range':'int','from':0.5,'to':2}}", NULL,
                   "the range of x must end in whole numbers, not 0.5");
    assert_refused("{'x':{'range':'float','from':0,'to':1e300}}", NULL,
                   "the range of x must lie within 1e+15 of 0");
    assert_refused("{'x':{'from':0}}", NULL,
                   "x needs a list of values, or a range such as dymem.int(1, 4)");
    assert_refused("{'x':[[1]]}", NULL, "each choice of x must be a string, a number or a boolean");
}

static void a_list_or_a_path_is_one_value(void **state G_GNUC_UNUSED)
{
    assert_true(space_is_written("hops", "1..4") && space_is_written("model", "holo,dot"));
    assert_false(space_is_written("train", "../a.xml") || space_is_written("labels", "good,bad"));
}

static void a_point_has_only_what_its_model_reads(void **state G_GNUC_UNUSED)
{
    g_autoptr(Space) space =
        space_from("{'model':'holo,tensor,nbow','hops':'1..2','slices':'2,4,8'}", "{}", NULL);
    assert_int_equal(space_size(space, false), 2 + 2 * 3 + 1);
    const char *expected[] = {[1] = "{'model':'holo','hops':2}",
                              [3] = "{'model':'tensor','hops':1,'slices':4}",
                              [8] = "{'model':'nbow'}"};
    for (int i = 0; i < 9; i++) {
        Point point, again;
        space_nth(space, false, i, &point);
        json_auto_t *json = point_to_json(space, &point), *wanted = parse(expected[i]);
        assert_true(!wanted || json_equal(json, wanted));
        assert_true(point_from_json(space, json, &again));
        assert_memory_equal(&point, &again, sizeof point);
    }
    json_auto_t *outside = parse("{'model':'holo','hops':3}");
    assert_false(point_from_json(space, outside, &(Point){0}));
}

static void a_grid_takes_five_values_of_a_real_or_logarithmic_range(void **state G_GNUC_UNUSED)
{
    g_autoptr(Space) space = space_from("{'batch':'16..256','lr':'1e-4..1e-2'}", "{}", NULL);
    assert_int_equal(space_size(space, true), 25);
    for (int i = 0; i < 25; i++) {
        Point point;
        space_nth(space, true, i, &point);
        assert_int_equal(point.at[0], 16 << i / 5);
        assert_true(point.at[1] == ((double[]){1e-4, 3.16e-4, 1e-3, 3.16e-3, 1e-2})[i % 5]);
    }
}

static void what_is_shown_is_what_runs(void **state G_GNUC_UNUSED)
{
    g_autoptr(Space) space = space_from("{'dropout':'0..0.6','lr':'1e-6..1'}", "{}", NULL);
    for (int i = 0; i <= 2 * 997; i++) {
        const Dimension *dimension = &space->dimensions[i % 2];
        double unit = i / (2.0 * 997), value = dimension_from_unit(dimension, unit, 0);
        char text[32];
        assert_true(g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.3g", value), NULL) ==
                    value);
        assert_true(fabs(dimension_to_unit(dimension, value) - unit) < 1e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_setting_table_decides_types_and_scales),
        cmocka_unit_test(free_names_go_by_how_they_are_written),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_list_or_a_path_is_one_value),
        cmocka_unit_test(a_point_has_only_what_its_model_reads),
        cmocka_unit_test(a_grid_takes_five_values_of_a_real_or_logarithmic_range),
        cmocka_unit_test(what_is_shown_is_what_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

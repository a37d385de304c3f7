/* Whole data sets: their labels, their splits and their description. */
#include "tests/unit/datasets/support.h"

#include "datasets/split.h"
#include "datasets/survey.h"

static Dataset *dataset_of(const char *content)
{
    Dataset *dataset = dataset_read(scratch_write("file", content), NULL, NULL, NULL);
    assert_non_null(dataset);
    return dataset;
}

static void assert_json(json_t *value, const char *expected)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(4));
    assert_string_equal(text, expected);
    free(text);
    json_decref(value);
}

static void labels_are_in_natural_order(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"text,label\na,10\na,2\na,-1\na,2.5\n", "-1 2 2.5 10"},
        {"text,label\na,other\na,positive\na,neutral\na,negative\n",
         "negative neutral positive other"},
        {"text,label\na,favor\na,none\na,against\n", "against none favor"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Dataset) dataset = dataset_of(cases[i][0]);
        assert_described(g_strjoinv(" ", dataset->labels), cases[i][1]);
        assert_null(dataset->scored);
    }
}

static void an_edited_file_is_read_afresh(void **state G_GNUC_UNUSED)
{
    g_autoptr(Dataset) before = dataset_of("text,label\na,x\n");
    g_autoptr(Dataset) after = dataset_of("text,label\na,y\n");
    assert_string_equal(after->labels[0], "y");
    assert_string_not_equal(before->checksum, after->checksum);
}

static void survey(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) rows = g_string_new("text,label\nBad tea !,neg\nOdd,conflict\n");
    for (int i = 0; i < 9; i++)
        g_string_append(rows, "Tea,pos\n");
    g_autoptr(Dataset) dataset = dataset_of(rows->str);
    g_autoptr(Vectors) vectors = vectors_import(scratch_write("v", "tea 1\n"), "store", NULL, NULL);
    assert_json(survey_dataset(dataset, vectors),
                "{\"examples\":10,\"task\":\"message\",\"labels\":{\"neg\":1,\"pos\":9},"
                "\"skipped\":{\"conflict\":1},\"texts\":2,\"words\":3,"
                "\"lengths\":{\"min\":1,\"median\":3,\"mean\":2.0,\"p95\":3,\"max\":3},"
                "\"coverage\":{\"words\":33.33,\"tokens\":50.0},"
                "\"balance\":{\"neg\":10.0,\"pos\":90.0},"
                "\"majority\":{\"label\":\"pos\",\"accuracy\":90.0,\"f1\":47.37}}");
    g_autoptr(Dataset) other = dataset_of("text,label\nbad  TEA!,x\nTea,x\nTea,y\nSoup,x\n");
    assert_int_equal(survey_shared(dataset->examples, other->examples), 2);
}

static void rows_count_code_points(void **state G_GNUC_UNUSED)
{
    assert_json(survey_row(&(Example){"é té", "té", 3, 6, "x"}),
                "{\"text\":\"é té\",\"aspect\":\"té\",\"from\":2,\"to\":4,\"label\":\"x\"}");
    assert_json(survey_row(&(Example){.text = "a"}),
                "{\"text\":\"a\",\"aspect\":null,\"from\":null,\"to\":null,\"label\":null}");
}

/* 200 texts with two examples each, and a fifth of them for each number of stars. */
static Dataset *starred(void)
{
    g_autoptr(GString) rows = g_string_new("review,stars\n");
    for (int i = 0; i < 400; i++)
        g_string_append_printf(rows, "text %d,%d\n", i / 2, i / 2 % 5 + 1);
    return dataset_of(rows->str);
}

/* The held examples, once it is known that the two parts are the whole, in order. */
static GArray *held_out(const Dataset *dataset, bool by_text, uint32_t seed, int *shared)
{
    g_autoptr(GArray) kept = g_array_new(true, false, sizeof(Example));
    GArray *held = g_array_new(true, false, sizeof(Example));
    if (by_text)
        split_by_text(dataset, 0.15, seed, kept, held);
    else
        split_at_random(dataset, 60, seed, kept, held);
    const Example *next_kept = (Example *)kept->data, *next_held = (Example *)held->data;
    for (guint i = 0; i < dataset->examples->len; i++) {
        const char *text = g_array_index(dataset->examples, Example, i).text;
        assert_ptr_equal((next_kept->text == text ? next_kept++ : next_held++)->text, text);
    }
    assert_int_equal(kept->len, 340);
    assert_int_equal(held->len, 60);
    *shared = survey_shared(kept, held);
    return held;
}

static void splits(void **state G_GNUC_UNUSED)
{
    g_autoptr(Dataset) dataset = starred();
    assert_int_equal(g_strv_length(dataset->labels), 5);
    for (int by_text = 0; by_text <= 1; by_text++) {
        int shared, per_label[5] = {0};
        g_autoptr(GArray) held = held_out(dataset, by_text, 1, &shared);
        g_autoptr(GArray) again = held_out(dataset, by_text, 1, &shared);
        g_autoptr(GArray) other = held_out(dataset, by_text, 2, &shared);
        assert_memory_equal(held->data, again->data, held->len * sizeof(Example));
        assert_memory_not_equal(held->data, other->data, held->len * sizeof(Example));
        assert_int_equal(shared == 0, by_text);
        for (guint i = 0; by_text && i < held->len; i++)
            assert_true(++per_label[*g_array_index(held, Example, i).label - '1'] <= 12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(labels_are_in_natural_order),
        SCRATCH_TEST(an_edited_file_is_read_afresh),
        SCRATCH_TEST(survey),
        cmocka_unit_test(rows_count_code_points),
        SCRATCH_TEST(splits),
    };
    return cmocka_run_group_tests_name("survey", tests, NULL, NULL);
}

/* The published files give their published counts. They are not ours to ship, so each test is
 * skipped unless $DYMEM_DATA names a folder that has them, at the catalogue's paths. */
#include "tests/unit/datasets/support.h"

#include "datasets/catalogue.h"
#include "datasets/survey.h"

#include <math.h>

static const Places places = {.share = "share"};

static void need_data(void)
{
    if (!g_getenv("DYMEM_DATA") || !*g_getenv("DYMEM_DATA"))
        skip();
}

/* NULL if the folder lacks it. */
static Dataset *read_published(const char *name, ReadOptions options)
{
    g_autofree char *path = g_build_filename(g_getenv("DYMEM_DATA"), name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        print_message("%s is absent\n", path);
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    Dataset *dataset = dataset_read(path, &options, NULL, &error);
    if (!dataset)
        fail_msg("%s", error->message);
    return dataset;
}

static void counts(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "semeval14/Restaurants_Train_v2.xml", "term 805 633 2164"},
        {.content = "semeval14/Restaurants_Test_Gold.xml", "term 196 196 728"},
        {"semeval14/Restaurants_Train_v2.xml", "category 839 500 2179", {.task = TASK_CATEGORY}},
        {"semeval14/Restaurants_Test_Gold.xml", "category 222 94 657", {.task = TASK_CATEGORY}},
        {.content = "semeval14/Laptop_Train_v2.xml", "term 866 460 987"},
        {.content = "semeval14/Laptops_Test_Gold.xml", "term 128 169 341"},
        {.content = "semeval14-seg/Restaurants_Train.xml.seg", "term 807 637 2164"},
        {.content = "semeval14-seg/Laptops_Train.xml.seg", "term 870 464 994"},
        {"semeval15/ABSA15_Restaurants_Test.xml", "category 346 45 454", {.task = TASK_CATEGORY}},
        {.content = "semeval15/ABSA-15_Laptops_Train_Data.xml", "category 765 106 1103"},
        {"stance16/semeval2016-task6-trainingdata.txt",
         "category 1342 741 731",
         {.encoding = "latin1"}},
        {.content = "stance16/all-annotations/testdata-taskB-all-annotations.txt",
         "category 299 260 148"},
        {.content = "stance16/StanceDataset/test.csv", "category 1014 490 452"},
        {.content = "debates/train.tsv.gz", "category 10670 13943"},
        {.content = "twitter13/twitter-2013train-A.tsv", "message 1458 4586 3640"},
        {.content = "twitter13/twitter-2014test-A.tsv", "message 202 669 982"},
        {.content = "distant/Jan9-2012-tweets-clean.txt", "message 1555 761 2816 8240 3830 3849"},
    };
    need_data();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Dataset) dataset = read_published(cases[i].content, cases[i].options);
        if (!dataset)
            continue;
        json_auto_t *survey = survey_dataset(dataset, NULL);
        GString *found = g_string_new(task_names[dataset->task]);
        const char *label;
        json_t *count;
        json_object_foreach (json_object_get(survey, "labels"), label, count)
            g_string_append_printf(found, " %d", (int)json_integer_value(count));
        assert_described(g_string_free(found, false), cases[i].expected);
    }
}

static void tweets_of_two_releases_agree(void **state G_GNUC_UNUSED)
{
    need_data();
    g_autoptr(Dataset) a = read_published("twitter13/twitter-2013train-A.tsv", (ReadOptions){0});
    g_autoptr(Dataset) b = read_published("twitter13/twitter-train-B.txt", (ReadOptions){0});
    for (guint i = 0; a && b && i < a->examples->len; i++) {
        const Example *one = &g_array_index(a->examples, Example, i);
        const Example *other = &g_array_index(b->examples, Example, i);
        assert_string_equal(one->text, other->text);
        assert_string_equal(one->label, other->label);
    }
}

static void the_tweets_baseline_is_the_papers(void **state G_GNUC_UNUSED)
{
    need_data();
    g_autoptr(Dataset) test = read_published("twitter13/twitter-test-gold-B.tsv", (ReadOptions){0});
    if (!test)
        skip();
    json_auto_t *survey = survey_dataset(test, NULL);
    const json_t *f1 = json_object_get(json_object_get(survey, "majority"), "f1");
    assert_int_equal(lround(100 * json_real_value(f1)), 2919);
}

static void the_catalogue_has_their_hashes(void **state G_GNUC_UNUSED)
{
    need_data();
    g_auto(GStrv) names = catalogue_names(&places, NULL);
    for (char **name = names; *name; name++) {
        g_autoptr(CatalogueEntry) entry = catalogue_entry(&places, *name, NULL);
        for (guint i = 0; i < entry->files->len; i++) {
            const CatalogueFile *file = &g_array_index(entry->files, CatalogueFile, i);
            g_autofree char *path = file->url ? catalogue_locate(&places, file) : NULL;
            if (!path)
                continue;
            g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, false, NULL);
            g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(mapped);
            assert_int_equal(g_bytes_get_size(bytes), file->bytes);
            assert_described(g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes), file->sha256);
        }
    }
}

static void the_catalogue_is_whole(void **state G_GNUC_UNUSED)
{
    g_auto(GStrv) names = catalogue_names(&places, NULL);
    assert_true(g_strv_contains((const char *const *)names, "restaurants"));
    for (char **name = names; *name; name++) {
        g_autoptr(CatalogueEntry) entry = catalogue_entry(&places, *name, NULL);
        assert_true(entry && entry->files->len);
    }
    g_autofree char *path = NULL;
    assert_true(catalogue_find(&places, "demo", "train", &path, NULL));
    g_autoptr(Dataset) demo = dataset_read(path, NULL, NULL, NULL);
    assert_true(demo && demo->task == TASK_TERM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts),
        cmocka_unit_test(tweets_of_two_releases_agree),
        cmocka_unit_test(the_tweets_baseline_is_the_papers),
        cmocka_unit_test(the_catalogue_has_their_hashes),
        cmocka_unit_test(the_catalogue_is_whole),
    };
    return cmocka_run_group_tests_name("published", tests, NULL, NULL);
}

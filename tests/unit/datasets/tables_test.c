/* CSV and TSV, and what their columns mean. */
#include "tests/unit/datasets/support.h"

#include "datasets/bounds.h"

#define CLEAN "text,aspect,label\n\"Fair price, soggy rice\",rice,negative\nGood tea,tea,positive\n"
#define READ "term; Fair price, soggy [rice] = negative; Good [tea] = positive"

static void saved_any_way_it_reads_the_same(void **state G_GNUC_UNUSED)
{
    static const char *const files[] = {
        CLEAN,
        "\ufeff" CLEAN,
        "Reviews, March\n\n" CLEAN "\n,,\n  \n",
        "Comment,from the web shop\nsep=,\n" CLEAN,
        "Label;Aspect;TEXT\r\nNEGATIVE;rice;Fair price, soggy rice\r\n;;\r\nPositive.;tea;Good tea",
        "text\taspect\tlabel\rFair price, soggy rice\trice\tnegative\rGood tea\tTEA\tpositive\r",
        "text , aspect , label ,\n \"Fair price, soggy rice\" , rice , negative ,\n"
        "Good tea , tea , positive ,\n",
        "\"Review Text\"\t\"span\"\t\"polarity\"\n\"Fair price, soggy rice\"\trice\t\"negative\"\n"
        "Good tea\ttea\tpositive\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_described(describe_dataset(scratch_write("x.json", files[i]), (ReadOptions){0}),
                         READ);
}

static void quotes(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "text,label\n\"a \"\"b\"\"\r\n\r\nc\",x\n\"Fresh\" fish,y\n5\" nail,z\n",
         "message; a \"b\"\n\nc = x; \"Fresh\" fish = y; 5\" nail = z"},
        {.content = "text\tlabel\n\"a lone one\tx\nmiddle\ty\nends 5\"\tz\n",
         "message; \"a lone one = x; middle = y; ends 5\" = z"},
        {.content = "label\ttext\nx\t\"a lone one\ny\tends 5\"\nz\t\"last",
         "message; \"a lone one = x; ends 5\" = y; \"last = z"},
        {.content = "text\tlabel\n\"two\nlines\"\tx\n\"a\ttab\"\ty\n",
         "message; two\nlines = x; a\ttab = y"},
        {.content = "text,label\nfine,x\n\"open,y\nnext,z\n",
         "error: file:3: a quote in this row is never closed..."},
        {.content = "text,label\n\"open,y\n\"next\",z\n",
         "error: file:2: a quote in this row is never closed..."},
        {.content = "text,label\nFair, but dear,x\n",
         "error: file:2: more cells than the header..."},
    };
    CHECK_CASES(describe_dataset, cases);
}

static void columns(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "review,stars\nBad,1.0\nFine,5\n", "message; Bad = 1; Fine = 5"},
        {.content = "text,aspect,label\nDear,price,x\nCold,food,y\nGood food,food,z\n",
         "category; Dear <price> = x; Cold <food> = y; Good food <food> = z"},
        {.content = "text,category,term,label\nHot tea,drinks,tea,x\n", "term; Hot [tea] = x"},
        {"text,category,term,label\nHot tea,drinks,tea,x\n",
         "category; Hot tea <drinks> = x",
         {.task = TASK_CATEGORY}},
        {"text,term,label\nHot tea,tea,x\n", "message; Hot tea = x", {.task = TASK_MESSAGE}},
        {.content = "Tweet,Target,Stance,Sentiment\nNo to tax,tax,AGAINST,neg\n",
         "category; No to tax <tax> = against"},
        {.content = "text,label,rating\na,x,1\n",
         "error: file: \"label\" and \"rating\" could each be the label; choose with "
         "label_column="},
        {"text,label,rating\na,x,1\n", "message; a = 1", {.label_column = "Rating"}},
        {"target,text\n4,a\n", "message; a = 4", {.label_column = "target"}},
        {.content = "avis,note\na,1\n",
         "error: file: no text column among (avis, note); name it with text_column=..."},
        {"avis,note\na,1\n", "message; a = 1", {.text_column = "avis", .label_column = "note"}},
        {"text,label\na,1\n",
         "error: file: aspect_column=x is not among the columns (text, label)",
         {.aspect_column = "x"}},
        {"text,label\na,1\n", "error: file: no aspect column...", {.task = TASK_TERM}},
    };
    CHECK_CASES(describe_dataset, cases);
}

static void terms(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "text,term,from,to,label\nCafé had goodpizza,pizza,13,18,x\n"
                    "   tea or tea,tea,10.0,13.0,y\ntea or tea,,0,3,z\n",
         "term; Café had good[pizza] = x; tea or [tea] = y; [tea] or tea = z"},
        {.content = "text,span,label,ordinal\nrice price rice,rice,x,1\nrice,rice,x,1\n",
         "term; rice price [rice] = x; skipped 1 term not in the text"},
        {.content = "text,aspect,label\n屏幕很好但电池很差,电池,差\n",
         "term; 屏幕很好但[电池]很差 = 差"},
    };
    CHECK_CASES(describe_dataset, cases);
}

static void a_usual_name_may_mean_something_else(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {"from,to,text\na@b.c,d@e.f,Hot tea\n",
         "1 Hot tea from=a@b.c to=d@e.f",
         {.task = TASK_TERM}},
        {"start,end,text\n1,5,Hot tea\n", "1 Hot tea start=1 end=5", {.task = TASK_TERM}},
        {"start,end,text,term\n7,10,tea or tea,tea\n",
         "1 tea or [tea] start=7 end=10",
         {.task = TASK_TERM}},
        {"start,end,text,term\n2024-01-01,2024-01-02,Hot tea,tea\n",
         "1 Hot [tea] start=...",
         {.task = TASK_TERM}},
        {"text,category\nHot tea,Groceries\n", "1 Hot tea category=Groceries", {.task = TASK_TERM}},
        {"text,term\nHot tea,tea\n", "1 Hot tea term=tea", {.task = TASK_CATEGORY}},
        {"text,topic\nHot tea,tea\n", "1 Hot [tea]", {.task = TASK_TERM, .aspect_column = "topic"}},
    };
    CHECK_CASES(describe_records, cases);
}

static void nothing_is_dropped_silently(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "text,term,from,to,label\na b,b,2,3,x\n,b,,,x\na b,b,0,1,x\na b,b,2,99,x\n"
                    "a b,NULL,0,0,x\ntext,term,from,to,label\na b,b,,,Conflict\n",
         "term; a [b] = x; skipped 1 empty text; skipped 2 bad offsets; skipped 1 no target; "
         "skipped 1 repeated header; skipped 1 conflict"},
        {.content = "text,term,label\na,,x\nb,NULL,y\n", "message; a = x; b = y"},
        {.content = "text,term,label\na,,x\nb,,y\nc,c,x\n", "term; [c] = x; skipped 2 no target"},
        {.content = "{\"text\":\"a\",\"aspect\":null,\"from\":null,\"to\":null,\"label\":\"x\"}\n",
         "message; a = x"},
        {"text,term,label\na,,x\n",
         "error: file: it holds no examples; skipped were no target: 1",
         {.task = TASK_TERM}},
        {"text,label\na,x\nb,y\nc,conflict\n",
         "message; a = x; c = conflict; skipped 1 y",
         {.labels = "X, conflict"}},
        {"text,label\na,x\n",
         "error: file: it holds no examples; skipped were x: 1",
         {.labels = "y"}},
        {.content = "text,label\n\"a\nb\",x\n\nc, \n", "error: file:5: the row has no label..."},
        {"text,label\na,x\nb,\n", "message; a = x; skipped 1 no label", {.labels = "x"}},
        {.content = "\n \n", "error: file: it is empty"},
    };
    CHECK_CASES(describe_dataset, cases);
    assert_described(describe_dataset("absent", (ReadOptions){0}), "error: absent: No such...");
    assert_described(describe_dataset(".", (ReadOptions){0}), "error: .: Is a directory");
}

static void a_spreadsheets_leavings_are_not_labels(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "review,stars\nBad,1\nFine,5\nTotal,6\nGrand Total,\n",
         "message; Bad = 1; Fine = 5; skipped 2 row of totals"},
        {.content = "text,label\ntotal,bad\n", "message; total = bad"},
        {.content = "review;stars\nBad;1,0\nFair;3,5\nOdd;1,000\n",
         "message; Bad = 1; Fair = 3.5; Odd = 1,000"},
        {.content = "review,stars\nBad,1\nFine,#N/A\n",
         "error: file:3: the row has \"#n/a\" for a label..."},
        {"review,stars\nBad,1\nFine,NaN\n", "message; Bad = 1; skipped 1 nan", {.labels = "1"}},
        {"text,label\na,x\nb,N/A\n", "message; a = x; b = n/a", {.labels = "x,n/a"}},
    };
    CHECK_CASES(describe_dataset, cases);
}

static void encodings(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "text,label\na,x\ncaf\xe9,y\n",
         "error: file:3: this is not UTF-8 text; name its encoding, as in encoding=..."},
        {"text,label\ncaf\xe9 \x80,y\n", "message; café € = y", {.encoding = "windows-1252"}},
        {"text,label\na,x\n\x81,y\n",
         "error: file:3: this is not windows-1252 text...",
         {.encoding = "windows-1252"}},
        {"text", "error: encoding=klingon is unknown...", {.encoding = "klingon"}},
    };
    CHECK_CASES(describe_dataset, cases);
    gsize size;
    g_autofree char *wide = g_convert(CLEAN, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    scratch_write_bytes("wide", wide, size);
    assert_described(describe_dataset("wide", (ReadOptions){.encoding = "utf-16"}), READ);
    assert_described(describe_dataset("wide", (ReadOptions){0}),
                     "error: wide:1: this is not UTF...");
}

static void compression(void **state G_GNUC_UNUSED)
{
    static const char *const filters[] = {"gzip", "bzip2", "xz", "zstd"};
    const ReadOptions none = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        assert_described(describe_dataset(scratch_compress("file", filters[i], CLEAN), none), READ);

    scratch_zip("one", (const char *[]){"README", "Hi", "__MACOSX/._a", "", "a", CLEAN, NULL});
    assert_described(describe_dataset("one", none), READ);
    scratch_zip("two", (const char *[]){"a", "other", "b", CLEAN, NULL});
    assert_described(describe_dataset("two", none),
                     "error: two: the archive holds 2 files (a, b); name one, as in two:b");
    assert_described(describe_dataset("two:b", none), READ);
    assert_described(describe_dataset("two:c", none), "error: two:c: the archive holds no c");
}

static void damaged_gzip_is_named(void **state G_GNUC_UNUSED)
{
    enum { GZIP_HEADER_BYTES = 10 };
    g_autofree char *bytes = NULL;
    gsize size;
    assert_true(g_file_get_contents(scratch_compress("gz", "gzip", CLEAN), &bytes, &size, NULL));
    for (gsize at = GZIP_HEADER_BYTES; at < size; at++) {
        assert_described(describe_dataset(scratch_write_bytes("gz", bytes, at), (ReadOptions){0}),
                         "error: gz: the compressed data is damaged (it is cut short)");
        scratch_flip_bit(scratch_write_bytes("gz", bytes, size), at);
        g_autofree char *reading = describe_dataset("gz", (ReadOptions){0});
        if (!g_str_equal(reading, READ)) /* the last block ends in bits that mean nothing */
            assert_described(g_steal_pointer(&reading), "error: gz: the compressed data is dam...");
    }
}

/* Damage is found at the end of the stream, long after the garbled rows it makes. */
static void damage_explains_garbled_rows(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) rows = g_string_new("text,label\n");
    for (int i = 0; i < 40000; i++)
        g_string_append_printf(rows, "\"café, %u\",x\n", g_rand_int(random));
    for (long at = 1000; at < 1020; at++) {
        scratch_flip_bit(scratch_compress("gz", "gzip", rows->str), at);
        assert_described(describe_dataset("gz", (ReadOptions){0}),
                         "error: gz: the compressed data is damaged...");
    }
}

static void joined_gzips_are_one_file(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    for (const char *const *part = (const char *[]){"text,label\na,", "x\nb,y\n", NULL}; *part;
         part++) {
        g_autofree char *bytes = NULL;
        gsize size;
        assert_true(
            g_file_get_contents(scratch_compress("gz", "gzip", *part), &bytes, &size, NULL));
        g_string_append_len(joined, bytes, size);
    }
    scratch_write_bytes("gz", joined->str, joined->len);
    assert_described(describe_dataset("gz", (ReadOptions){0}), "message; a = x; b = y");
}

static void check_filled(const char *format, size_t size, char filler, const char *expected)
{
    g_autofree char *run = g_strnfill(size, filler);
    g_autoptr(GString) content = g_string_new(format);
    g_string_replace(content, "*", run, 1);
    check_cases(describe_dataset, &(Case){.content = content->str, expected}, 1);
}

static void limits(void **state G_GNUC_UNUSED)
{
    check_filled("text,label\n*,x", MAX_TEXT_BYTES, 'a', "message; aaa...");
    check_filled("text,label\n*,x", MAX_TEXT_BYTES + 1, 'a',
                 "error: file:2: the text is longer...");
    check_filled("text,label\n*,x", MAX_ROW_BYTES, 'a', "error: file:2: the line is longer...");
    check_filled("text,label\n\"*", MAX_ROW_BYTES, '\n',
                 "error: file:2: a quote is never closed...");
    check_filled("text,label\na,*", MAX_LABEL_BYTES + 1, 'x',
                 "error: file:2: the label is longer...");
    check_filled("text,label*\n", MAX_COLUMNS, ',', "error: file: more than the limit of 16384...");
    g_autoptr(GString) rows = g_string_new("text,label\n");
    for (int i = 0; i <= MAX_LABELS; i++)
        g_string_append_printf(rows, "a,%d\n", i);
    assert_described(describe_dataset(scratch_write("file", rows->str), (ReadOptions){0}),
                     "error: file:1002: more than the limit of 1000 labels...");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(saved_any_way_it_reads_the_same),
        SCRATCH_TEST(quotes),
        SCRATCH_TEST(columns),
        SCRATCH_TEST(terms),
        SCRATCH_TEST(a_usual_name_may_mean_something_else),
        SCRATCH_TEST(nothing_is_dropped_silently),
        SCRATCH_TEST(a_spreadsheets_leavings_are_not_labels),
        SCRATCH_TEST(encodings),
        SCRATCH_TEST(compression),
        SCRATCH_TEST(damaged_gzip_is_named),
        SCRATCH_TEST(damage_explains_garbled_rows),
        SCRATCH_TEST(joined_gzips_are_one_file),
        SCRATCH_TEST(limits),
    };
    return cmocka_run_group_tests_name("tables", tests, NULL, NULL);
}

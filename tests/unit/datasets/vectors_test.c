#include "tests/unit/datasets/support.h"

#include "datasets/vectors/store.h"
#include "datasets/vocabulary.h"

#include <sys/wait.h>
#include <unistd.h>

/* "COUNT: WORD=ROW(numbers) ..." for the words in `asked`, which has bars between them. */
static char *describe_vectors(const char *path, const char *asked)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Vectors) vectors = vectors_import(path, "store", NULL, &error);
    if (!vectors)
        return g_strconcat("error: ", error->message, NULL);
    g_auto(GStrv) words = g_strsplit(asked, "|", -1);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%d:", vectors_count(vectors));
    for (char **word = words; *word; word++) {
        int row = vectors_find(vectors, *word), dim = vectors_dim(vectors);
        g_string_append_printf(out, " %s=%d", *word, row);
        for (int i = 0; row >= 0 && i < dim; i++)
            g_string_append_printf(out, ",%g", vectors_rows(vectors)[row * row_padded(dim) + i]);
    }
    return g_string_free(out, false);
}

static void text_files(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][3] = {
        {". 1 2\n. . . 3 4\n", ".|. . .|..", "2: .=0,1,2 . . .=1,3,4 ..=-1"},
        {". . . 3 4\n7 1 2", ". . .|7", "2: . . .=0,3,4 7=1,1,2"},
        {"\ufeff2 2\r\na -.5 +1e-2 \r\n\r\nb\t1.\t-0 \r\n", "a|b", "2: a=0,-0.5,0.01 b=1,1,-0"},
        {"The 1\nOK 2\nOk 3\nthe 4\nTHE 5\nthe 6\n", "the|ok", "2: the=0,4 ok=1,2"},
        {"ÉTÉ 1\nbad\xff 2\n", "été", "2: été=0,1"},
        {"a 1 2\nb 1\n", "",
         "error: file:2: expected a word and 2 finite numbers, but the line ends in 1"},
        {"a 1 2\nb 1 2 3\n", "", "error: file:2: expected a word and 2..."},
        {"a 1 2\nb nan 1e99\n", "", "error: file:2: expected a word and 2..."},
        {"text,label\n", "", "error: file:1: not word vectors..."},
        {"", "", "error: file:1: not word vectors..."},
        {"5 300\n", "", "error: file: it has a header, but no vectors"},
        {"1 999999999\n", "", "error: file:1: more than the limit of 16384 dimensions"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_described(describe_vectors(scratch_write("file", cases[i][0]), cases[i][1]),
                         cases[i][2]);
    assert_int_equal(scratch_count("store", ".partial"), 0);

    g_autoptr(Vectors) cut =
        vectors_import(scratch_write("file", "9 1\na 1\n"), "store", NULL, NULL);
    assert_int_equal(vectors_missing(cut), 8);
}

static void binary_and_packed_files(void **state G_GNUC_UNUSED)
{
    static const char binary[] = "2 2\nx \0\0\x80\x3f\0\0\0\x40\ny \0\0\x40\x40\0\0\x80\x40";
    const char *text = "x 1 2\ny 3 4\n", *read = "2: x=0,1,2 y=1,3,4";
    assert_described(describe_vectors(scratch_compress("gz", "gzip", text), "x|y"), read);
    assert_described(describe_vectors(scratch_zip("zip", (const char *[]){"v", text, NULL}), "x|y"),
                     read);
    assert_int_equal(scratch_count("store", ".vectors"), 1);
    assert_described(describe_vectors(scratch_write_bytes("bin", binary, sizeof binary - 1), "x|y"),
                     read);
    assert_described(describe_vectors(scratch_write_bytes("bin", binary, sizeof binary - 2), ""),
                     "error: bin:3: the binary vector is cut short");
}

enum { WORDS = 30000 }; /* more than one block of rows */

/* Word i is "Wi" with the numbers i and a random one; "w0" comes last, in lower case. */
static GStrv write_many(const char *path)
{
    static const char *const formats[] = {"%.3f", "%.6f", "%.14f", "%.19f", "%.5e", "%.0f"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    GStrv numbers = g_new0(char *, WORDS + 1);
    for (int i = 0; i < WORDS; i++) {
        numbers[i] = g_ascii_formatd(g_malloc(32), 32, formats[i % G_N_ELEMENTS(formats)],
                                     g_rand_double_range(random, -9, 9));
        g_string_append_printf(text, "W%d %d %s\n", i, i ?: -1, numbers[i]);
    }
    g_string_append_printf(text, "w0 0 %s\n", numbers[0]);
    scratch_write(path, text->str);
    return numbers;
}

static void every_number_is_what_strtod_reads(void **state G_GNUC_UNUSED)
{
    g_auto(GStrv) numbers = write_many("file");
    g_autoptr(Vectors) vectors = vectors_import("file", "store", NULL, NULL);
    assert_int_equal(vectors_count(vectors), WORDS);
    assert_int_equal((uintptr_t)vectors_rows(vectors) % 64, 0);
    for (int i = 0; i < WORDS; i++) {
        g_autofree char *word = g_strdup_printf("w%d", i);
        float expected[ROW_ALIGN] = {i, g_ascii_strtod(numbers[i], NULL)};
        assert_int_equal(vectors_find(vectors, word), i);
        assert_memory_equal(vectors_rows(vectors) + i * ROW_ALIGN, expected, sizeof expected);
    }
}

static void imported_once_until_it_changes(void **state G_GNUC_UNUSED)
{
    enum { SETTLE_MICROSECONDS = 50000 };
    Progress cancelled = {.cancelled = true};
    g_autoptr(GError) error = NULL;
    scratch_write("file", "a 1\n");
    g_usleep(SETTLE_MICROSECONDS);
    assert_null(vectors_import("file", "store", &cancelled, &error));
    assert_int_equal(error->code, ERROR_CANCELLED);
    assert_int_equal(scratch_count("store", ""), 0);

    assert_described(describe_vectors("file", "a"), "1: a=0,1");
    g_autoptr(Vectors) reopened = vectors_import("file", "store", &cancelled, NULL);
    assert_non_null(reopened); /* so there was no import to cancel */
    assert_described(describe_vectors(scratch_write("file", "a 2\n"), "a"), "1: a=0,2");
    assert_described(describe_vectors(scratch_write("file", "a 3\n"), "a"), "1: a=0,3");
}

static void two_processes_import_at_once(void **state G_GNUC_UNUSED)
{
    g_strfreev(write_many("file"));
    pid_t child = fork();
    g_autoptr(Vectors) vectors = vectors_import("file", "store", NULL, NULL);
    bool sound = vectors && vectors_count(vectors) == WORDS && vectors_verify(vectors, NULL);
    if (!child)
        _exit(!sound);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(sound);
    assert_int_equal(scratch_count("store", ".vectors"), 1);
    assert_int_equal(scratch_count("store", ".partial"), 0);
}

static void damage_is_named_and_mended(void **state G_GNUC_UNUSED)
{
    static const struct {
        long offset;
        const char *sign;
    } faults[] = {
        {0, "damaged (it has no header)"},
        {offsetof(StoreHeader, version), "store of version 5"},
        {offsetof(StoreHeader, count), "damaged (its header is wrong)"},
        {STORE_ROWS_AT, "damaged (its checksum does not match)"},
        {-2, "damaged (its checksum does not match)"},
    };
    GError *error = NULL;
    Vectors *first = vectors_import(scratch_write("file", "a 1\n"), "store", NULL, NULL);
    g_autofree char *id = g_strdup(vectors_id(first)), *path = store_path("store", id);
    vectors_free(first);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        scratch_flip_bit(path, faults[i].offset);
        assert_null(vectors_open(id, "store", &error));
        assert_true(g_str_has_prefix(error->message, path));
        assert_error_says(&error, faults[i].sign);
        assert_described(describe_vectors("file", "a"), "1: a=0,1");
    }
    scratch_flip_bit(path, -2);
    scratch_flip_bit(path, -2); /* sound again, but touched, as a copy is */
    g_autoptr(Vectors) copy = vectors_open(id, "store", NULL);
    assert_non_null(copy);
    assert_int_equal(truncate(path, STORE_ROWS_AT), 0);
    assert_null(vectors_open(id, "store", &error));
    assert_error_says(&error, "its size is wrong");
    assert_null(vectors_open("other", "store", &error));
    assert_error_says(&error, "is missing");
}

static void vocabulary(void **state G_GNUC_UNUSED)
{
    scratch_write("file", "the 1\nsuperb 2\nrare 3\ntea 4\n");
    g_autoptr(GArray) examples = g_array_new(false, false, sizeof(Example));
    g_array_append_vals(examples, &(Example){.text = "Tea, hot tea", .aspect = "DRINKS"}, 1);
    g_autoptr(Vocabulary) built =
        vocabulary_build(examples, 0, 0, vectors_import("file", "store", NULL, NULL), 2);
    assert_string_equal(vocabulary_words(built), "tea\n,\ndrinks\nhot\n");
    g_autoptr(Vocabulary) words =
        vocabulary_restore(vocabulary_words(built), vectors_import("file", "store", NULL, NULL), 2);
    assert_int_equal(vocabulary_own(words), 5);
    assert_int_equal(vocabulary_find(words, "tea"), 1);
    assert_int_equal(vocabulary_find(words, "superb"), 6);
    assert_int_equal(vocabulary_find(words, "rare"), WORD_UNKNOWN);
    assert_true(*vocabulary_vector(words, 1) == 4 && *vocabulary_vector(words, 6) == 2);
    assert_null(vocabulary_vector(words, vocabulary_find(words, "hot")));
    assert_null(vocabulary_vector(words, WORD_UNKNOWN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(text_files),
        SCRATCH_TEST(binary_and_packed_files),
        SCRATCH_TEST(every_number_is_what_strtod_reads),
        SCRATCH_TEST(imported_once_until_it_changes),
        SCRATCH_TEST(two_processes_import_at_once),
        SCRATCH_TEST(damage_is_named_and_mended),
        SCRATCH_TEST(vocabulary),
    };
    return cmocka_run_group_tests_name("vectors", tests, NULL, NULL);
}

/* Prediction's way in and out: unlabelled records, pipes, and the writer. */
#include "tests/unit/datasets/support.h"

#include "datasets/unicode.h"
#include "datasets/writer.h"

#include <math.h>
#include <unistd.h>

static void every_row_gets_a_record(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {.content = "A\n\nA", "1 A; 2  !empty text; 3 A"},
        {.content = "text\nA, b\n\nA, b", "1 A, b; 2  !empty text; 3 A, b"},
        {.content = "[Tea] hot, é [soup] cold\nFine\nHonest, review",
         "1 [Tea] hot, é soup cold; 1 Tea hot, é [soup] cold; 2 Fine; 3 Honest, review"},
        {"Dear [price]\n", "1 Dear price <price>", {.task = TASK_CATEGORY}},
        {"a [b]\n", "1 a [b]", {.task = TASK_MESSAGE}},
        {"id,text,aspect,label,stars\n7,Lovely keyboard,fan,x,1\n8,Hot tea\n9,a,b,c,d,e\n",
         "1 Lovely keyboard <fan> !term not in the text id=7 label=x stars=1; "
         "2 Hot tea id=8 label= stars=; 3 a <b> !more cells than the header...",
         {.task = TASK_TERM}},
        {"{\"text\": \"a\", \"n\": [1.5]}\n{oops\n{\"text\": \"b\", \"term\": \"b\", \"n\": \"1\"}",
         "1 a n:[1.5]; 2  !not valid JSON n=; 3 [b] n=1",
         {.task = TASK_TERM}},
        {.content = "[\"a\", \"b\"]", "1 a; 2 b"},
        {.content = "id,avis\n1,a\n", "error: file: no text column among (id, avis)..."},
        {.content = "", ""},
    };
    CHECK_CASES(describe_records, cases);
}

typedef struct {
    int ends[2];
    ReadOptions options;
    Reader *reader;
} Pipe;

static void send_text(const Pipe *piped, const char *text)
{
    assert_int_equal(write(piped->ends[1], text, strlen(text)), strlen(text));
}

static void open_pipe(Pipe *piped, const char *first)
{
    assert_int_equal(pipe(piped->ends), 0);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", piped->ends[0]);
    piped->options.task = TASK_TERM;
    piped->options.unlabelled = true;
    send_text(piped, first);
    piped->reader = reader_open(path, &piped->options, NULL);
    assert_non_null(piped->reader);
}

static void close_pipe(Pipe *piped)
{
    const Record *record;
    close(piped->ends[1]);
    assert_true(reader_ready(piped->reader));
    reader_next(piped->reader, &record, NULL);
    assert_null(record);
    reader_free(piped->reader);
    close(piped->ends[0]);
}

static void expect_record(const Pipe *piped, const char *expected)
{
    const Record *record;
    assert_true(reader_ready(piped->reader));
    assert_true(reader_next(piped->reader, &record, NULL));
    GString *out = g_string_new(NULL);
    describe_example(out, &record->example);
    assert_described(g_string_free(out, false), expected);
}

static void a_pipe_gives_each_row_at_once(void **state G_GNUC_UNUSED)
{
    /* The first row, then the second in two halves. */
    static const char *const talks[][3] = {
        {"a\n", "b [", "c]\n"},
        {"a\r", "\nb [", "c]\r"},
        {"text,term\na,\n", "\n\"b c\",", "c\n"},
        {"{\"text\": \"a\"}\n", "{\"text\": \"b c\", ", "\"term\": \"c\"}\n"},
    };
    alarm(20); /* the fault that this looks for is a wait without end */
    for (size_t i = 0; i < G_N_ELEMENTS(talks); i++) {
        Pipe piped = {0};
        open_pipe(&piped, talks[i][0]);
        expect_record(&piped, "a");
        assert_false(reader_ready(piped.reader));
        send_text(&piped, talks[i][1]);
        assert_false(reader_ready(piped.reader));
        send_text(&piped, talks[i][2]);
        expect_record(&piped, "b [c]");
        assert_true(reader_fraction(piped.reader) < 0);
        close_pipe(&piped);
    }
    alarm(0);
}

static void a_zip_can_be_piped(void **state G_GNUC_UNUSED)
{
    g_autofree char *bytes = NULL;
    gsize size;
    int ends[2];
    scratch_zip("zip", (const char *[]){"a", "Hot [tea]", NULL});
    assert_true(g_file_get_contents("zip", &bytes, &size, NULL));
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], bytes, size), size);
    close(ends[1]);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", ends[0]);
    assert_described(describe_records(path, (ReadOptions){0}), "1 Hot [tea]");
    close(ends[0]);
}

static void a_wait_can_be_cancelled(void **state G_GNUC_UNUSED)
{
    Progress progress = {.cancelled = true};
    Pipe piped = {.options.progress = &progress};
    g_autoptr(GError) error = NULL;
    const Record *record;
    open_pipe(&piped, "text\n");
    assert_false(reader_next(piped.reader, &record, &error));
    assert_true(g_error_matches(error, DYMEM_ERROR, ERROR_CANCELLED));
    close_pipe(&piped);
}

static char *written(WriterFormat format, const char *text)
{
    Writer writer = {.format = format, .out = g_string_new(NULL)};
    writer_text(&writer, "t", text);
    return g_string_free(writer.out, false);
}

static void text_stays_text(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][4] = {
        {"=1+1", "'=1+1", "'=1+1", "{\"t\":\"=1+1\""},
        {" @a", "' @a", "' @a", "{\"t\":\" @a\""},
        {"-1+A1", "'-1+A1", "'-1+A1", "{\"t\":\"-1+A1\""},
        {"-1.5", "-1.5", "-1.5", "{\"t\":\"-1.5\""},
        {"\"=a\"", "\"\"\"=a\"\"\"", "\"\"\"=a\"\"\"", "{\"t\":\"\\\"=a\\\"\""},
        {"a\tb\n\r", "\"a\tb\n␍\"", "a␉b␊␍", "{\"t\":\"a\\tb\\n\\u000d\""},
        {"\033[m\302\233€", "␛[m\ufffd€", "␛[m\ufffd€", "{\"t\":\"\\u001b[m\\u009b€\""},
        {"<b>", "<b>", "<b>", "{\"t\":\"\\u003cb\\u003e\""},
        {NULL, "", "", "{\"t\":null"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (WriterFormat format = WRITER_CSV; format <= WRITER_JSONL; format++)
            assert_described(written(format, cases[i][0]), cases[i][format + 1]);
}

static void numbers_and_groups(void **state G_GNUC_UNUSED)
{
    static const char *const rows[] = {
        [WRITER_CSV] = "-120,0.000123,1.000000,,\"[\"\"<\"\"]\"\n",
        [WRITER_TSV] = "-120\t0.000123\t1.000000\t\t[\"<\"]\n",
        [WRITER_JSONL] =
            "{\"n\":-120,\"p\":{\"a\":0.000123,\"b\":1.000000,\"c\":null},\"x\":[\"\\u003c\"]}\n",
    };
    for (WriterFormat format = WRITER_CSV; format <= WRITER_JSONL; format++) {
        Writer writer = {.format = format, .out = g_string_new(NULL)};
        writer_integer(&writer, "n", -120);
        writer_begin_group(&writer, "p");
        writer_probability(&writer, "a", 0.0001234F);
        writer_probability(&writer, "b", 0.9999999F);
        writer_probability(&writer, "c", NAN);
        writer_end_group(&writer);
        writer_cell(&writer, "x", (Cell){"[\"<\"]", true});
        writer_end_row(&writer);
        assert_described(g_string_free(writer.out, false), rows[format]);
    }
}

/* Any text but those that the writer alters on purpose, or that the reader trims. */
static char *random_cell(GRand *random, WriterFormat format)
{
    for (;;) {
        g_autofree char *text = random_text(random, 12);
        if (*text && span_length(unicode_trim(span_of(text))) == strlen(text) &&
            !strchr("-@", *text) && !(format == WRITER_TSV && strpbrk(text, "\t\n")))
            return g_steal_pointer(&text);
    }
}

static void check_round_trip(WriterFormat format, const char *line_end, GRand *random)
{
    enum { ROWS = 5000 }; /* enough to cross the reader's blocks */
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) out = g_string_new(NULL);
    Writer writer = {.format = format, .out = out};
    for (int row = format == WRITER_JSONL; row <= ROWS; row++) {
        for (const char *const *key = (const char *[]){"text", "note", NULL}; *key; key++) {
            if (row)
                g_ptr_array_add(cells, random_cell(random, format));
            writer_text(&writer, *key, row ? cells->pdata[cells->len - 1] : *key);
        }
        writer_end_row(&writer);
        g_string_append(g_string_truncate(out, out->len - 1), line_end);
    }
    ReadOptions options = {.unlabelled = true};
    g_autoptr(Reader) reader = reader_open(scratch_write("file", out->str), &options, NULL);
    const Record *record;
    for (int row = 0; row < ROWS; row++) {
        assert_true(reader_next(reader, &record, NULL));
        assert_int_equal(record->row, row + 1);
        assert_string_equal(record->example.text, cells->pdata[2 * row]);
        assert_string_equal(record->cells[0].text, cells->pdata[2 * row + 1]);
    }
    assert_true(reader_next(reader, &record, NULL) && !record && reader_fraction(reader) == 1);
}

static void what_is_written_reads_back(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (WriterFormat format = WRITER_CSV; format <= WRITER_JSONL; format++)
        for (const char *const *end = (const char *[]){"\n", "\r\n", "\r", NULL}; *end; end++)
            check_round_trip(format, *end, random);
}

/* Whatever follows a format's opening, the result is sound examples or a message of one line. */
static void junk_is_read_or_refused(void **state G_GNUC_UNUSED)
{
    static const char *const openings[] = {
        "text,term,label\n",
        "text\tlabel\n",
        "$T$ ",
        "1\tpositive\t",
        "1:\ta\t:: ",
        "{\"text\":\"",
        "<sentences><sentence><text>",
        "",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t round = 0; round < 2000; round++) {
        g_autofree char *junk = random_text(random, 40);
        g_autofree char *content =
            g_strconcat(openings[round % G_N_ELEMENTS(openings)], junk, NULL);
        scratch_write("file", content);
        g_autofree char *records = describe_records("file", (ReadOptions){0});
        g_autofree char *dataset = describe_dataset("file", (ReadOptions){0});
        assert_true(g_utf8_validate(records, -1, NULL) && g_utf8_validate(dataset, -1, NULL));
        if (g_str_has_prefix(dataset, "error"))
            assert_true(g_str_has_prefix(dataset, "error: file:") && !strchr(dataset, '\n'));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_row_gets_a_record),    cmocka_unit_test(a_pipe_gives_each_row_at_once),
        SCRATCH_TEST(a_zip_can_be_piped),         cmocka_unit_test(a_wait_can_be_cancelled),
        cmocka_unit_test(text_stays_text),        cmocka_unit_test(numbers_and_groups),
        SCRATCH_TEST(what_is_written_reads_back), SCRATCH_TEST(junk_is_read_or_refused),
    };
    return cmocka_run_group_tests_name("stream", tests, NULL, NULL);
}

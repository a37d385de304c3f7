#include "tests/fuzz/fuzz.h"

#include "datasets/survey.h"
#include "datasets/tokens.h"
#include "datasets/writer.h"

#include <sys/mman.h>
#include <unistd.h>

MemoryFile memory_file(const void *bytes, size_t size)
{
    MemoryFile file = {.fd = memfd_create("fuzz", 0)};
    g_assert_true(write(file.fd, bytes, size) == (ssize_t)size);
    g_snprintf(file.path, sizeof file.path, "/dev/fd/%d", file.fd);
    return file;
}

void memory_file_close(MemoryFile *file)
{
    close(file->fd);
}

static void check_text(const char *text)
{
    g_assert_true(!text || g_utf8_validate(text, -1, NULL));
}

void check_example(const Example *example)
{
    check_text(example->text);
    check_text(example->aspect);
    check_text(example->label);
    g_assert_true(0 <= example->begin && example->begin <= example->end &&
                  (size_t)example->end <= strlen(example->text));
    g_autoptr(Tokens) tokens = tokens_new();
    tokens_split(tokens, example);
    g_assert_true((tokens->term_length > 0) == (example->end > 0));
    for (guint i = 0, reached = 0; i < tokens->list->len; i++) {
        Token token = g_array_index(tokens->list, Token, i);
        const char *word = tokens_word(tokens, i);
        g_assert_true((int)reached <= token.begin && token.begin < token.end);
        g_assert_true(*word && !strchr(word, '\n'));
        check_text(word);
        reached = token.end;
    }
}

void check_error(const GError *error)
{
    g_assert_true(!error || (g_utf8_validate(error->message, -1, NULL) &&
                             !strpbrk(error->message, "\n\r\033")));
}

static void check_writing(const Reader *reader, const Record *record, WriterFormat format)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Writer writer = {.format = format, .out = out};
    writer_text(&writer, "text", record->example.text);
    for (int i = 0; i < record->cell_count; i++)
        writer_cell(&writer, reader_columns(reader)[i], record->cells[i]);
    writer_end_row(&writer);
    check_text(out->str);
    g_assert_null(strpbrk(out->str, "\r\033\177"));
    json_auto_t *parsed = format == WRITER_JSONL ? json_loads(out->str, 0, NULL) : json_true();
    g_assert_nonnull(parsed);
}

static void check_records(const char *path, ReadOptions options, WriterFormat format)
{
    g_autoptr(GError) error = NULL;
    options.unlabelled = true;
    g_autoptr(Reader) reader = reader_open(path, &options, &error);
    for (const Record *record; reader && reader_next(reader, &record, &error) && record;) {
        check_example(&record->example);
        check_writing(reader, record, format);
    }
    g_assert_true(reader || error);
    check_error(error);
}

void check_reading(const char *path, size_t choice)
{
    static const char *const encodings[] = {NULL, NULL, NULL, NULL, NULL, "latin1", "shift_jis"};
    ReadOptions options = {.task = choice % (TASK_MESSAGE + 1),
                           .encoding = encodings[choice % G_N_ELEMENTS(encodings)]};
    check_records(path, options, choice % (WRITER_JSONL + 1));

    g_autoptr(GError) error = NULL;
    g_autoptr(Dataset) dataset = dataset_read(path, &options, NULL, &error);
    g_assert_true(!dataset != !error);
    check_error(error);
    json_auto_t *survey = dataset ? survey_dataset(dataset, NULL) : json_true();
    g_assert_nonnull(survey);
}

#include "tests/unit/datasets/support.h"

#include <archive.h>
#include <archive_entry.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

int scratch_enter(void **state)
{
    char *folder = g_dir_make_tmp("dymem-test-XXXXXX", NULL);
    g_autofree char *home = g_get_current_dir();
    *state = folder;
    return !folder || chdir(folder) || symlink(home, ".home");
}

static int remove_one(const char *path, const struct stat *status G_GNUC_UNUSED,
                      int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

int scratch_leave(void **state)
{
    g_autofree char *folder = *state;
    return chdir(".home") || nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_write(const char *path, const char *text)
{
    return scratch_write_bytes(path, text, strlen(text));
}

static void write_archive(struct archive *archive, const char *path, const char *const *members)
{
    assert_int_equal(archive_write_open_filename(archive, path), ARCHIVE_OK);
    for (; *members; members += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, members[0]);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_write_header(archive, entry);
        archive_write_data(archive, members[1], strlen(members[1]));
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
}

const char *scratch_compress(const char *path, const char *filter, const char *text)
{
    struct archive *archive = archive_write_new();
    assert_int_equal(archive_write_add_filter_by_name(archive, filter), ARCHIVE_OK);
    archive_write_set_format_raw(archive);
    write_archive(archive, path, (const char *[]){"data", text, NULL});
    return path;
}

const char *scratch_zip(const char *path, const char *const *members)
{
    struct archive *archive = archive_write_new();
    archive_write_set_format_zip(archive);
    write_archive(archive, path, members);
    return path;
}

void scratch_flip_bit(const char *path, long offset)
{
    g_autofree char *bytes = NULL;
    gsize size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    bytes[offset < 0 ? (long)size + offset : offset] ^= 4;
    scratch_write_bytes(path, bytes, size);
}

int scratch_count(const char *folder, const char *suffix)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int count = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        count += g_str_has_suffix(name, suffix);
    return count;
}

void describe_example(GString *out, const Example *example)
{
    size_t start = out->len;
    g_string_append(out, example->text);
    if (example->end) {
        g_string_insert_c(out, start + example->end, ']');
        g_string_insert_c(out, start + example->begin, '[');
    } else if (example->aspect) {
        g_string_append_printf(out, " <%s>", example->aspect);
    }
}

char *describe_dataset(const char *path, ReadOptions options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Dataset) dataset = dataset_read(path, &options, NULL, &error);
    if (!dataset)
        return g_strconcat("error: ", error->message, NULL);
    GString *out = g_string_new(task_names[dataset->task]);
    for (guint i = 0; i < dataset->examples->len; i++) {
        const Example *example = &g_array_index(dataset->examples, Example, i);
        describe_example(g_string_append(out, "; "), example);
        g_string_append_printf(out, " = %s", example->label);
    }
    const char *reason;
    json_t *count;
    json_object_foreach (dataset->skipped, reason, count)
        g_string_append_printf(out, "; skipped %d %s", (int)json_integer_value(count), reason);
    return g_string_free(out, false);
}

char *describe_records(const char *path, ReadOptions options)
{
    options.unlabelled = true;
    g_autoptr(GError) error = NULL;
    g_autoptr(Reader) reader = reader_open(path, &options, &error);
    GString *out = g_string_new(NULL);
    for (const Record *record; reader && reader_next(reader, &record, &error) && record;) {
        g_string_append_printf(out, "%s%d ", out->len ? "; " : "", (int)record->row);
        describe_example(out, &record->example);
        if (record->problem)
            g_string_append_printf(out, " !%s", record->problem);
        for (int i = 0; i < record->cell_count; i++)
            g_string_append_printf(out, " %s%s%s", reader_columns(reader)[i],
                                   record->cells[i].is_json ? ":" : "=", record->cells[i].text);
    }
    if (error)
        g_string_append_printf(out, "%serror: %s", out->len ? "; " : "", error->message);
    return g_string_free(out, false);
}

void assert_described(char *actual, const char *expected)
{
    size_t known = strlen(expected) - (g_str_has_suffix(expected, "...") ? strlen("...") : 0);
    if (!expected[known] || strncmp(actual, expected, known) != 0)
        assert_string_equal(actual, expected);
    g_free(actual);
}

void check_cases(char *(*describe)(const char *, ReadOptions), const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_described(describe(scratch_write("file", cases[i].content), cases[i].options),
                         cases[i].expected);
}

void assert_error_says(GError **error, const char *part)
{
    const char *message = *error ? (*error)->message : "(no error)";
    if (!strstr(message, part))
        fail_msg("\"%s\" does not say \"%s\"", message, part);
    g_clear_error(error);
}

char *random_text(GRand *random, int most)
{
    static const char *const pieces[] = {
        " ",      " ",        " ",       "good",        "Rice",
        "n't",    "'s",       "’",       "'",           "\"",
        "\"\"",   ",",        ";",       "|",           "\t",
        "\n",     "\\",       ".",       "...",         "-",
        "3",      "10,000",   "#",       "@",           ":)",
        ":",      "<3",       "&",       "<",           "[",
        "]",      "é",        "e\u0301", "ß",           "İ",
        "ﬁ",      "电池",     "很好",    "อร่อย",        "맛",
        "طعام",   "\u00a0",   "\u00ad",  "\u200b",      "\u200d",
        "\ufe0f", "👍🏽", "🇫🇷",      "👩‍🔬", "http://a.b/c",
        "www.",   "_",        "\u0301",
    };
    GString *text = g_string_new(NULL);
    for (int count = g_rand_int_range(random, 0, most + 1); count; count--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, false);
}

#include "datasets/lexicon/entries.h"

enum { NAMES_POSITIVE = 1, NAMES_NEGATIVE = 2, NAMES_BOTH = 3 };

/* Which polarities the text names. After "non" or "not", a name settles nothing. */
static int polarities_in(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    if (g_regex_match_simple("(?i)(?<![a-z])no[nt][-_ ]?(pos|neg)", valid, 0, 0))
        return NAMES_BOTH;
    return g_regex_match_simple("(?i)(?<![a-z])pos(itive|(?![a-z]))", valid, 0, 0) *
               NAMES_POSITIVE |
           g_regex_match_simple("(?i)(?<![a-z])neg(ative|(?![a-z]))", valid, 0, 0) * NAMES_NEGATIVE;
}

/* A sign that runs into anything else is a hashtag or an emoticon. */
static bool looks_like_comment(Span line)
{
    const char *at = line.begin;
    return (*at == ';' || *at == '#') && (at + 1 == line.end || at[1] == ' ' || at[1] == *at);
}

/* The next line that holds more than spaces, or than the separators of an empty row. */
static bool next_line(Entries *entries, Span *line, GError **error)
{
    do {
        input_mark(entries->input);
        if (!input_raw_line(entries->input, line, error))
            return false;
    } while (line->begin && line->begin + strspn(line->begin, " \t,") >= line->end);
    if (!line->begin || g_utf8_validate_len(line->begin, span_length(*line), NULL))
        return true;
    return FAIL_AT(entries->input, input_line_number(entries->input), error,
                   "this is not UTF-8 text; put its encoding after its name, as in FILE@latin1 or "
                   "FILE@utf-16");
}

/* Passes over the comments at the top. The first that names a polarity speaks for the file. */
static bool skip_comments(Entries *entries, Span *line, int *named, GError **error)
{
    while (next_line(entries, line, error)) {
        if (!line->begin)
            return FAIL(error, "%s: it has no entries", source_name(entries->source));
        Layout layout = entry_recognise(&entries->entry, *line);
        if (!looks_like_comment(*line) || (layout.form != FORM_WORDS && layout.separator == '\t'))
            return true;
        g_autofree char *comment = g_strndup(line->begin, span_length(*line));
        *named = *named ?: polarities_in(comment);
    }
    return false;
}

/* A first line without a score is a row of column names if it is divided as the second, which has
 * one. It is left unread in any other case. */
static bool find_layout(Entries *entries, Span first, GError **error)
{
    g_autofree char *names = g_strndup(first.begin, span_length(first));
    Span second = {0};
    entries->layout = entry_recognise(&entries->entry, first);
    if (entries->layout.form == FORM_WORDS && !input_raw_line(entries->input, &second, error))
        return false;
    input_rewind(entries->input);
    if (!second.begin || !g_utf8_validate_len(second.begin, span_length(second), NULL))
        return true;
    Layout layout = entry_recognise(&entries->entry, second);
    if (layout.form == FORM_WORDS || (layout.separator == ' ' && !strchr(names, ' ')))
        return true;
    entries->layout = layout;
    return !strchr(names, layout.separator) || next_line(entries, &first, error);
}

static bool read_header(Entries *entries, GError **error)
{
    Span first;
    int named = 0;
    if (!skip_comments(entries, &first, &named, error))
        return false;
    g_autofree char *name = g_path_get_basename(entries->file.path);
    named |= polarities_in(name);
    entries->polarity =
        entries->file.polarity ?: (named == NAMES_POSITIVE) - (named == NAMES_NEGATIVE);
    return find_layout(entries, first, error);
}

Entries *entries_open(const char *path, const char *encoding, Progress *progress, GError **error)
{
    g_autoptr(Entries) entries = g_new(Entries, 1);
    *entries = (Entries){
        .file = tagged_parse(path, encoding),
        .progress = progress,
        .entry.term = g_string_new(NULL),
    };
    if (!(entries->source = source_open(entries->file.path, progress, error)) ||
        !(entries->input = input_new(entries->source, entries->file.encoding, error)))
        return NULL;
    if (read_header(entries, error))
        return g_steal_pointer(&entries);
    source_explain(entries->source, error);
    return NULL;
}

static bool read_entry(Entries *entries, const Entry **entry, GError **error)
{
    enum { LINES_PER_REPORT = 4096 };
    for (Span line; next_line(entries, &line, error);) {
        int64_t number = input_line_number(entries->input);
        if (!line.begin)
            return true;
        bool fits = entry_parse(&entries->entry, line, entries->layout);
        if (looks_like_comment(line) && (!fits || entries->layout.form == FORM_WORDS))
            continue;
        if (!fits)
            return FAIL_AT(entries->input, number, error, "expected %s",
                           entry_expected(entries->layout.form));
        *entry = &entries->entry;
        return number % LINES_PER_REPORT != 1 ||
               progress_report(entries->progress, "reading a lexicon",
                               source_fraction(entries->source), error);
    }
    return false;
}

bool entries_next(Entries *entries, const Entry **entry, GError **error)
{
    *entry = NULL;
    if (read_entry(entries, entry, error))
        return true;
    source_explain(entries->source, error);
    return false;
}

void entries_free(Entries *entries)
{
    if (!entries)
        return;
    input_free(entries->input);
    source_free(entries->source);
    g_string_free(entries->entry.term, true);
    tagged_clear(&entries->file);
    g_free(entries);
}

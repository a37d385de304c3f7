#include "datasets/lexicon/entries.h"

#include "datasets/labels.h"

#include <math.h>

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
    return (*at == ';' || *at == '#') &&
           (at + 1 == line.end || unicode_is_blank(at + 1) || at[1] == *at);
}

/* The next line that holds more than spaces, or than the separators of an empty row. */
static bool next_line(Entries *entries, Span *line, GError **error)
{
    do {
        input_mark(entries->input);
        if (!input_raw_line(entries->input, line, error))
            return false;
    } while (line->begin && line->begin + strspn(line->begin, " \t,;") >= line->end);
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

/* Takes the layout of the first line near the top that has a score or a label, and gives how many
 * lines come before it. A space is too weak a sign for more than the first: "top 10" is a term. */
static int find_layout(Entries *entries, Span line)
{
    enum { MOST_HEADINGS = 3 };
    for (int before = 0; line.begin && before <= MOST_HEADINGS; before++) {
        if (!g_utf8_validate_len(line.begin, span_length(line), NULL))
            break;
        Layout layout = entry_recognise(&entries->entry, line);
        if (!before || (layout.form != FORM_WORDS && layout.separator != ' '))
            entries->layout = layout;
        if (entries->layout.form != FORM_WORDS)
            return before;
        if (!input_raw_line(entries->input, &line, NULL)) /* the fault is met again later */
            break;
    }
    return 0;
}

/* A title or the columns' names, rather than an entry that has lost its score. */
static bool is_heading(Span line, Layout layout, bool last)
{
    g_autofree char *text = g_strndup(line.begin, span_length(line));
    const char *rest = strchr(text, layout.separator);
    bool alone = !rest || (!last && !rest[strspn(rest, "\t,; ")]);
    return alone || g_regex_match_simple("(?i)score|valence|sentiment|polarity|value|pmi|"
                                         "weight|rating|label|mean",
                                         layout.swapped ? text : rest, 0, 0);
}

static bool skip_headings(Entries *entries, int count, GError **error)
{
    input_rewind(entries->input);
    for (Span line; count > 0; count--) {
        if (!input_line(entries->input, &line, error))
            return false;
        if (!is_heading(line, entries->layout, count == 1)) {
            input_rewind(entries->input);
            break;
        }
        input_mark(entries->input);
    }
    return true;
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
    return skip_headings(entries, find_layout(entries, first), error);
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

/* "total" is a word too, so its score must be the sum of those above, give or take rounding. */
static bool is_total(const Entries *entries)
{
    double slack = 0.01 * MAX(fabs(entries->sum), 1);
    Form form = entries->layout.form;
    return (form == FORM_SCORED || form == FORM_COUNTED) && entries->count > 1 &&
           label_is_total(entries->entry.term->str) &&
           fabs(entries->entry.score - entries->sum) <= slack;
}

static bool read_entry(Entries *entries, const Entry **entry, GError **error)
{
    enum { ENTRIES_PER_REPORT = 4096 };
    for (Span line; next_line(entries, &line, error);) {
        if (!line.begin)
            return true;
        bool fits = entry_parse(&entries->entry, line, entries->layout);
        if (looks_like_comment(line) && (!fits || entries->layout.form == FORM_WORDS))
            continue;
        if (!fits)
            return FAIL_AT(entries->input, input_line_number(entries->input), error, "expected %s",
                           entry_expected(entries->layout));
        if (is_total(entries))
            continue;
        entries->sum += entries->entry.score;
        *entry = &entries->entry;
        return entries->count++ % ENTRIES_PER_REPORT ||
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

#include "datasets/lexicon/entry.h"

#include <math.h>

enum { MOST_FIELDS = 4 }; /* that any form reads */

static bool spells(Span span, const char *word)
{
    return span_length(span) == strlen(word) &&
           !g_ascii_strncasecmp(span.begin, word, strlen(word));
}

static bool parse_polarity(Span field, double *score)
{
    static const struct {
        const char *name;
        int sign;
    } polarities[] = {{"negative", -1}, {"positive", 1}, {"neutral", 0},  {"both", 0},
                      {"neg", -1},      {"pos", 1},      {"weakneg", -1}, {"weakpos", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(polarities); i++)
        if (spells(field, polarities[i].name)) {
            *score = polarities[i].sign;
            return true;
        }
    return false;
}

/* A spreadsheet may have written a decimal comma, or a word processor a minus sign. */
static bool parse_score(Span field, double *score)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "", *end;
    bool minus = span_length(field) > strlen("−") && !memcmp(field.begin, "−", strlen("−"));
    field.begin += minus ? strlen("−") : 0;
    if (span_length(field) + minus >= sizeof digits)
        return false;
    digits[0] = minus ? '-' : '\0';
    memcpy(digits + minus, field.begin, span_length(field));
    char *comma = strchr(digits, ',');
    if (comma)
        *comma = '.';
    *score = g_ascii_strtod(digits, &end);
    return end > digits && !*end && isfinite(*score);
}

static bool divides_thousands(const char *at)
{
    return (*at == ',' || *at == '.' || unicode_is_blank(at)) &&
           strspn(g_utf8_next_char(at), G_CSET_DIGITS) == 3;
}

/* A count is whole, so 1,200 and 1.200 are thousands, and 12.0 is twelve. */
static bool add_count(Span field, double *total)
{
    double count = 0;
    if (span_length(field) > 2 && spells((Span){field.end - 2, field.end}, ".0"))
        field.end -= 2;
    for (const char *at = field.begin; at < field.end; at = g_utf8_next_char(at))
        if (g_ascii_isdigit(*at))
            count = count * 10 + (*at - '0');
        else if (!count || !divides_thousands(at))
            return false;
    *total += count;
    return span_length(field);
}

static void set_term(Entry *entry, Span term)
{
    g_string_append_len(g_string_truncate(entry->term, 0), term.begin, span_length(term));
}

/* What follows `key`, up to a space; empty if the line has no such key. */
static Span value_of(Span line, const char *key)
{
    const char *at = memmem(line.begin, span_length(line), key, strlen(key));
    Span value = {at ? at + strlen(key) : line.end, NULL};
    for (value.end = value.begin; value.end < line.end && !g_ascii_isspace(*value.end);)
        value.end++;
    return value;
}

static bool parse_mpqa(Entry *entry, Span line)
{
    Span type = value_of(line, "type=");
    set_term(entry, value_of(line, "word1="));
    if (!entry->term->len || !parse_polarity(value_of(line, "priorpolarity="), &entry->score))
        return false;
    entry->score /= spells(type, "strongsubj") ? 1 : 2;
    return true;
}

/* Where a field that opens with a quote closes it, or NULL. */
static const char *closing_quote(Span rest)
{
    if (!span_length(rest) || *rest.begin != '"')
        return NULL;
    for (const char *at = rest.begin + 1; at < rest.end; at++)
        if (*at == '"' && (++at == rest.end || *at != '"'))
            return at - 1;
    return NULL;
}

/* Gives the number of fields, not counting empty ones at the end. */
static int split(Span line, Layout layout, Span fields[MOST_FIELDS])
{
    int filled = 0;
    for (int i = 0; i < MOST_FIELDS; i++) {
        const char *quote = layout.quoted ? closing_quote(line) : NULL, *from = quote ?: line.begin;
        /* Terms hold spaces, so only the last one can set a score apart. */
        const char *stop = layout.separator == ' '
                               ? memrchr(from, ' ', line.end - from)
                               : memchr(from, layout.separator, line.end - from);
        fields[i] = unicode_trim((Span){line.begin, stop ?: line.end});
        if (quote && quote + 1 == fields[i].end)
            fields[i] = (Span){line.begin + 1, quote};
        filled = span_length(fields[i]) ? i + 1 : filled;
        if (!stop)
            break;
        line.begin = stop + 1;
    }
    return filled;
}

bool entry_parse(Entry *entry, Span line, Layout layout)
{
    if (layout.form == FORM_MPQA)
        return parse_mpqa(entry, line);
    Span fields[MOST_FIELDS];
    int count = split(layout.separator == ' ' ? unicode_trim(line) : line, layout, fields);
    if (layout.swapped && count != 2)
        return false;
    Span term = fields[layout.swapped];
    set_term(entry, term);
    if (term.begin > line.begin && term.begin[-1] == '"')
        g_string_replace(entry->term, "\"\"", "\"", 0);
    entry->score = 1;
    entry->seen = 0;
    switch (layout.form) {
    case FORM_COUNTED:
        return count == 4 && parse_score(fields[1], &entry->score) &&
               add_count(fields[2], &entry->seen) && add_count(fields[3], &entry->seen);
    case FORM_SCORED: return count >= 2 && parse_score(fields[!layout.swapped], &entry->score);
    case FORM_LABELLED: return count == 2 && parse_polarity(fields[!layout.swapped], &entry->score);
    default: return count == 1;
    }
}

Layout entry_recognise(Entry *entry, Span line)
{
    bool tabs = memchr(line.begin, '\t', span_length(line));
    /* In NRC's files a quote is a token like any other, and so a space follows it. */
    bool quoted = !tabs || (closing_quote(line) && line.begin[1] != ' ');
    for (const char *separator = tabs ? "\t" : ";, "; *separator; separator++)
        for (Form form = FORM_MPQA; form < FORM_WORDS; form++) {
            Layout layout = {form, *separator, quoted, false};
            if (entry_parse(entry, line, layout))
                return layout;
        }
    /* Whatever follows, a line that opens with a score is no term alone. */
    for (const char *separator = tabs ? "\t" : ";,"; *separator; separator++) {
        Span fields[MOST_FIELDS];
        Layout layout = {FORM_SCORED, *separator, quoted, true};
        if (split(line, layout, fields) < 2)
            continue;
        if (parse_score(fields[0], &entry->score))
            return layout;
        layout.form = FORM_LABELLED;
        if (parse_polarity(fields[0], &entry->score))
            return layout;
    }
    return (Layout){FORM_WORDS, '\t', true, false};
}

const char *entry_expected(Layout layout)
{
    static const char *const descriptions[] = {
        [FORM_MPQA] = "MPQA's word1= and priorpolarity=",
        [FORM_COUNTED] = "a term, its score and two counts",
        [FORM_SCORED] = "a term and its score",
        [FORM_LABELLED] = "a term, then positive, negative or neutral",
        [FORM_WORDS] = "a term alone, or a term and then its score or polarity",
    };
    return layout.swapped
               ? "only a score or polarity and then its term; with more columns, put the term first"
               : descriptions[layout.form];
}

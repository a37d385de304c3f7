/* Tweets as they were published, a line each, with tabs and no header.
 *
 *     SemEval 2013 and 2014:   ID  [USER]  LABEL  TEXT
 *     Hashtag Emotion Corpus:  ID:  TEXT  :: LABEL
 *
 * The texts went through JSON, CSV and HTML in turn, and each release undid a different part of
 * that. All of it is undone here, so that training and test files spell alike. */
#include "datasets/entity.h"
#include "datasets/formats/table.h"

/* The value of `count` hexadecimal digits, or 0. */
static gunichar hexadecimal(const char *at, const char *end, int count)
{
    gunichar value = 0;
    for (; count--; at++) {
        if (at >= end || !g_ascii_isxdigit(*at))
            return 0;
        value = value * 16 + g_ascii_xdigit_value(*at);
    }
    return value;
}

static gunichar code_unit(const char *at, const char *end)
{
    return end - at > 2 && at[0] == '\\' && at[1] == 'u' ? hexadecimal(at + 2, end, 4) : 0;
}

/* Each decode_ function gives the character that is spelled at `at`, and its length there; or 0. */

static gunichar decode_json(const char *at, const char *end, size_t *length)
{
    enum { UNIT_BYTES = 6 };
    gunichar high = code_unit(at, end), low = high ? code_unit(at + UNIT_BYTES, end) : 0;
    bool paired = (high & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00;
    *length = UNIT_BYTES << paired;
    return paired ? 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)) : high;
}

/* One quotation mark, however many times it was doubled. */
static gunichar decode_quote(const char *at, const char *end, size_t *length)
{
    const char *first = at + (*at == '\\'), *after = first;
    while (after < end && *after == '"')
        after++;
    *length = after - at;
    return after > first ? '"' : 0;
}

/* Without the quotes that CSV put around it; that also doubled every quote inside. */
static Span unwrap(Span text)
{
    if (span_length(text) < 2 || *text.begin != '"' || text.end[-1] != '"')
        return text;
    Span inner = {text.begin + 1, text.end - 1};
    for (const char *at = inner.begin; at < inner.end; at++)
        if (*at == '"' && (++at == inner.end || *at != '"'))
            return text;
    return inner;
}

static void add_tweet(Table *table, Span text)
{
    text = unwrap(unicode_trim(text));
    table_begin_cell(table);
    for (const char *at = text.begin; at < text.end;) {
        size_t length = 0;
        gunichar character = 0;
        if (*at == '\\' || *at == '"')
            character = decode_quote(at, text.end, &length) ?: decode_json(at, text.end, &length);
        else if (*at == '&')
            character = entity_decode(at, text.end, &length);
        if (character && g_unichar_validate(character)) {
            g_string_append_unichar(table->bytes, character);
            at += length;
        } else {
            g_string_append_c(table->bytes, *at++);
        }
    }
    table_end_cell(table);
}

/* Cuts the first field off the line. */
static Span take_field(Span *line)
{
    const char *tab = memchr(line->begin, '\t', span_length(*line));
    Span field = {line->begin, tab ?: line->end};
    line->begin = tab ? tab + 1 : line->end;
    return unwrap(unicode_trim(field));
}

/* An id that has been through a spreadsheet reads 2.6E+17. */
static bool is_number(Span field)
{
    return span_length(field) && field.begin + strspn(field.begin, "0123456789.E+") >= field.end;
}

static bool tweets_next(Table *table, GError **error)
{
    enum { ID, LABEL, TEXT };
    Span line;
    if (!table_start_row(table, &line, error) || table->ended)
        return table->ended;
    Span id = take_field(&line), label = take_field(&line);
    if (is_number(label))
        label = take_field(&line);
    if (!is_number(id) || line.begin[-1] != '\t')
        table->problem = "expected an id, a label and a tweet, with tabs between";
    /* The task counts "objective" and "objective-OR-neutral" as neutral. */
    bool objective = !g_ascii_strncasecmp(label.begin, "objective", strlen("objective"));
    table_add(table, id);
    table_add(table, objective ? span_of("neutral") : label);
    add_tweet(table, line);
    if (g_str_equal(table_cell(table, TEXT), "Not Available")) /* from SemEval's download script */
        table->excuse = PROBLEM_DELETED;
    return true;
}

static bool tweets_open(Table *table, GError **error G_GNUC_UNUSED)
{
    table_name(table, (const char *[]){"id", "polarity", "text", NULL});
    return true;
}

static bool tweets_recognise(Span line)
{
    return table_line_matches(line, "(?i)^([ \"]*\\d[\\d.E+]*[ \"]*\\t){1,2}[ \"]*"
                                    "(positive|negative|neutral|objective|objective-or-neutral)"
                                    "[ \"]*\\t");
}

const Format tweets_format = {
    .recognise = tweets_recognise,
    .open = tweets_open,
    .next = tweets_next,
    .ready = table_line_is_ready,
    .dialect = DIALECT_TWEETS,
};

static bool emotions_next(Table *table, GError **error)
{
    Span line;
    if (!table_start_row(table, &line, error) || table->ended)
        return table->ended;
    Span id = take_field(&line);
    id.end -= span_length(id) && id.end[-1] == ':';
    table_add(table, id);
    const char *tab = memrchr(line.begin, '\t', span_length(line)); /* a text may hold others */
    if (!tab || !g_str_has_prefix(tab, "\t::")) {
        table->problem = "expected an id, a tweet and \":: label\", with tabs between";
        return true;
    }
    table_add(table, unicode_trim((Span){tab + strlen("\t::"), line.end}));
    add_tweet(table, (Span){line.begin, tab});
    return true;
}

static bool emotions_open(Table *table, GError **error G_GNUC_UNUSED)
{
    table_name(table, (const char *[]){"id", "emotion", "text", NULL});
    return true;
}

static bool emotions_recognise(Span line)
{
    return table_line_matches(line, "^\\d+:\\t.*\\t::");
}

const Format emotions_format = {
    .recognise = emotions_recognise,
    .open = emotions_open,
    .next = emotions_next,
    .ready = table_line_is_ready,
};

#include "datasets/writer.h"

#include <math.h>

enum { ESCAPED_IN_JSON = 1, ESCAPED_IN_CELLS = 2, QUOTED_IN_CSV = 4, END = 7 };

/* What each byte may call for. 0xc2 and 0xe2 lead the characters that is_unruly() knows. */
static const uint8_t cares[256] = {
    [0] = END,
    [1 ... 8] = ESCAPED_IN_JSON | ESCAPED_IN_CELLS,
    ['\t' ... '\n'] = ESCAPED_IN_JSON | ESCAPED_IN_CELLS | QUOTED_IN_CSV,
    [11 ... 31] = ESCAPED_IN_JSON | ESCAPED_IN_CELLS,
    ['"'] = ESCAPED_IN_JSON | ESCAPED_IN_CELLS | QUOTED_IN_CSV,
    [','] = QUOTED_IN_CSV,
    [';'] = QUOTED_IN_CSV, /* it separates cells in much of Europe */
    ['&'] = ESCAPED_IN_JSON,
    ['<'] = ESCAPED_IN_JSON,
    ['>'] = ESCAPED_IN_JSON,
    ['\\'] = ESCAPED_IN_JSON,
    [0x7f] = ESCAPED_IN_JSON | ESCAPED_IN_CELLS,
    [0xc2] = ESCAPED_IN_JSON | ESCAPED_IN_CELLS,
    [0xe2] = ESCAPED_IN_JSON | ESCAPED_IN_CELLS,
};

/* Beyond ASCII: the C1 controls, which terminals obey; the line separators, which JavaScript does;
 * and the overrides of direction, which would turn the rest of a row around. */
static bool is_unruly(gunichar c)
{
    return (c >= 0x80 && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e);
}

static const char *skip_ordinary(const char *at, int care)
{
    while (!(cares[(uint8_t)*at] & care))
        at++;
    return at;
}

/* `source` is JSON already, whose own quotes and backslashes stay. */
static void append_json(GString *out, const char *text, bool source)
{
    for (const char *at = text;; text = at = g_utf8_next_char(at)) {
        at = skip_ordinary(at, ESCAPED_IN_JSON);
        g_string_append_len(out, text, at - text);
        if (!*at)
            return;
        gunichar c = g_utf8_get_char(at);
        bool syntax = c == '"' || c == '\\';
        if ((syntax && source) || (c >= 0x80 && !is_unruly(c)))
            g_string_append_unichar(out, c);
        else if (syntax || c == '\n' || c == '\t')
            g_string_append_c(g_string_append_c(out, '\\'), syntax ? c : c == '\n' ? 'n' : 't');
        else
            g_string_append_printf(out, "\\u%04x", c);
    }
}

static void append_string(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    append_json(out, text, false);
    g_string_append_c(out, '"');
}

/* Spreadsheets pass over leading spaces. A bare negative number, such as the label -1, is safe. */
static bool is_formula(const char *text)
{
    text += strspn(text, " \t\n");
    if (*text != '=' && *text != '+' && *text != '-' && *text != '@')
        return false;
    char *end;
    g_ascii_strtod(text, &end);
    return *end || !g_ascii_isdigit(text[1]);
}

static gunichar visible(gunichar c)
{
    enum { CONTROL_PICTURES = 0x2400, DELETE_PICTURE = 0x2421, REPLACEMENT = 0xfffd };
    return c < ' '        ? CONTROL_PICTURES + c
           : c == 0x7f    ? DELETE_PICTURE
           : is_unruly(c) ? REPLACEMENT
                          : c;
}

static void append_delimited(GString *out, const char *text, bool csv)
{
    /* Much that reads TSV knows no quoting, so it is quoted only where it must be. */
    bool quoted = csv ? *skip_ordinary(text, QUOTED_IN_CSV) : text[strspn(text, " ")] == '"';
    if (quoted)
        g_string_append_c(out, '"');
    if (is_formula(text))
        g_string_append_c(out, '\'');
    for (const char *at = text;; text = at = g_utf8_next_char(at)) {
        at = skip_ordinary(at, ESCAPED_IN_CELLS);
        g_string_append_len(out, text, at - text);
        if (!*at)
            break;
        gunichar c = g_utf8_get_char(at);
        if (c == '"' && quoted)
            g_string_append_c(out, '"');
        g_string_append_unichar(out, csv && (c == '\n' || c == '\t') ? c : visible(c));
    }
    if (quoted)
        g_string_append_c(out, '"');
}

static void begin_cell(Writer *writer, const char *key)
{
    bool json = writer->format == WRITER_JSONL;
    if (writer->needs_comma)
        g_string_append_c(writer->out, writer->format == WRITER_TSV ? '\t' : ',');
    else if (json && !writer->in_row)
        g_string_append_c(writer->out, '{');
    writer->in_row = writer->needs_comma = true;
    if (json) {
        append_string(writer->out, key);
        g_string_append_c(writer->out, ':');
    }
}

void writer_text(Writer *writer, const char *key, const char *text)
{
    begin_cell(writer, key);
    if (writer->format != WRITER_JSONL)
        append_delimited(writer->out, text ?: "", writer->format == WRITER_CSV);
    else if (text)
        append_string(writer->out, text);
    else
        g_string_append(writer->out, "null");
}

void writer_cell(Writer *writer, const char *key, Cell cell)
{
    if (!cell.is_json || writer->format != WRITER_JSONL) {
        writer_text(writer, key, cell.text);
        return;
    }
    begin_cell(writer, key);
    append_json(writer->out, cell.text, true);
}

/* printf would take longer than the rest of the row. */
static void append_digits(GString *out, uint64_t value, int least)
{
    char digits[20], *end = digits + sizeof digits, *at = end;
    for (; value || end - at < least; value /= 10)
        *--at = '0' + value % 10;
    g_string_append_len(out, at, end - at);
}

void writer_integer(Writer *writer, const char *key, int64_t value)
{
    begin_cell(writer, key);
    if (value < 0)
        g_string_append_c(writer->out, '-');
    append_digits(writer->out, value < 0 ? -(uint64_t)value : (uint64_t)value, 1);
}

void writer_offsets(Writer *writer, const Example *example)
{
    if (example->end == 0) {
        writer_text(writer, "from", NULL);
        writer_text(writer, "to", NULL);
        return;
    }
    int64_t from = g_utf8_strlen(example->text, example->begin);
    writer_integer(writer, "from", from);
    writer_integer(
        writer, "to",
        from + g_utf8_strlen(example->text + example->begin, example->end - example->begin));
}

void writer_probability(Writer *writer, const char *key, float value)
{
    enum { DECIMALS = 6, ONE = 1000000 };
    double millionths = rint((double)value * ONE);
    if (!(millionths >= 0 && millionths <= ONE)) {
        writer_text(writer, key, NULL);
        return;
    }
    begin_cell(writer, key);
    g_string_append_len(writer->out, millionths == ONE ? "1." : "0.", 2);
    append_digits(writer->out, (uint64_t)millionths % ONE, DECIMALS);
}

void writer_begin_group(Writer *writer, const char *key)
{
    if (writer->format != WRITER_JSONL)
        return;
    begin_cell(writer, key);
    g_string_append_c(writer->out, '{');
    writer->needs_comma = false;
}

void writer_end_group(Writer *writer)
{
    if (writer->format != WRITER_JSONL)
        return;
    g_string_append_c(writer->out, '}');
    writer->needs_comma = true;
}

void writer_end_row(Writer *writer)
{
    if (writer->format == WRITER_JSONL)
        g_string_append(writer->out, writer->in_row ? "}" : "{}");
    g_string_append_c(writer->out, '\n');
    writer->in_row = writer->needs_comma = false;
}

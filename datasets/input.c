#include "datasets/input.h"

#include "datasets/bounds.h"
#include "datasets/checksum.h"

#include <errno.h>

enum { READ_BYTES = 128 << 10 };

typedef struct {
    size_t offset; /* in the window */
    int64_t line;
    bool after_cr; /* a line feed here belongs to the last line, which was not held back for it */
} Place;

struct Input {
    Source *source;
    GString *window;
    Place here, mark;
    bool begun, ended;
    GError *failure; /* met while reading ahead, and reported when the reader gets there */
    char *encoding;
    GIConv decoder;
    GString *encoded; /* bytes that wait for the rest of their character */
    bool undecodable;
    Checksum *checksum;
};

void input_set_error(const Input *input, int64_t line, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    (void)FAIL(error, "%s:%" G_GINT64_FORMAT ": %s", source_name(input->source), line, message);
}

static void decode(Input *input)
{
    GString *window = input->window;
    char *from = input->encoded->str;
    gsize left = input->encoded->len, status;
    do {
        gsize room = READ_BYTES, length = window->len;
        char *to = g_string_set_size(window, length + room)->str + length;
        status = g_iconv(input->decoder, &from, &left, &to, &room);
        g_string_truncate(window, to - window->str);
    } while (status == (gsize)-1 && errno == E2BIG);
    input->undecodable = left && (errno == EILSEQ || input->ended);
    g_string_erase(input->encoded, 0, input->encoded->len - left);
}

static void read_more(Input *input)
{
    g_string_erase(input->window, 0, input->mark.offset);
    input->here.offset -= input->mark.offset;
    input->mark.offset = 0;

    GString *bytes = input->encoded ?: input->window;
    size_t length = bytes->len;
    char *fresh = g_string_set_size(bytes, length + READ_BYTES)->str + length;
    ssize_t count = source_read(input->source, fresh, READ_BYTES, &input->failure);
    input->ended = count == 0;
    checksum_add(input->checksum, fresh, MAX(count, 0));
    g_string_truncate(bytes, length + MAX(count, 0));
    if (input->encoded)
        decode(input);
}

static Span ahead_of(const Input *input)
{
    return (Span){input->window->str + input->here.offset, input->window->str + input->window->len};
}

static bool is_stopped(const Input *input)
{
    return input->ended || input->failure || input->undecodable;
}

/* Once the window has run out for good: false if that is a fault rather than the source's end. */
static bool check_end(const Input *input, GError **error)
{
    if (input->failure) {
        g_propagate_error(error, g_error_copy(input->failure));
        return false;
    }
    if (!input->undecodable)
        return true;
    int64_t line = input->here.line + 1;
    for (Span rest = ahead_of(input); rest.begin < rest.end; rest.begin++)
        line += *rest.begin == '\n';
    return FAIL_AT(input, line, error,
                   "this is not %s text; name another with encoding=", input->encoding);
}

/* Passes over a byte order mark, and the second half of a CR LF. */
static void settle(Input *input)
{
    Span ahead = ahead_of(input);
    if (!input->begun && g_str_has_prefix(ahead.begin, "\ufeff"))
        input->mark.offset = input->here.offset += strlen("\ufeff");
    input->begun |= span_length(ahead) >= strlen("\ufeff");
    if (input->here.after_cr && span_length(ahead)) {
        input->here.offset += *ahead.begin == '\n';
        input->here.after_cr = false;
    }
}

bool input_peek(Input *input, size_t size, Span *ahead, GError **error)
{
    for (settle(input); span_length(ahead_of(input)) < size && !is_stopped(input); settle(input))
        read_more(input);
    *ahead = ahead_of(input);
    return span_length(*ahead) >= size || check_end(input, error);
}

void input_skip(Input *input, size_t size)
{
    input->here.offset += size;
}

bool input_rest(Input *input, Span *rest, GError **error)
{
    return input_peek(input, MAX_DOCUMENT_BYTES, rest, error) &&
           (span_length(*rest) < MAX_DOCUMENT_BYTES ||
            FAIL(error, "%s: larger than this format's limit of %d MiB; use CSV or JSON lines",
                 source_name(input->source), MAX_DOCUMENT_BYTES >> 20));
}

static const char *find_line_end(Span span)
{
    const char *at = span.begin;
    while ((at += strcspn(at, "\r\n")) < span.end && !*at)
        at++;
    return at;
}

bool input_glance(Input *input, size_t size, Span *line, GError **error)
{
    for (;; read_more(input)) {
        settle(input);
        Span ahead = ahead_of(input);
        const char *end = find_line_end(ahead);
        if (end - input->window->str - input->mark.offset > MAX_ROW_BYTES)
            return FAIL_AT(input, input->mark.line + 1, error, "%s the limit of %d MiB",
                           input->mark.line == input->here.line
                               ? "the line is longer than"
                               : "a quote is never closed, or the row is longer than",
                           MAX_ROW_BYTES >> 20);
        bool unfinished = end == ahead.end && span_length(ahead) < size;
        if (unfinished && !is_stopped(input))
            continue;
        if (unfinished && !check_end(input, error))
            return false;
        *line = span_length(ahead) ? (Span){ahead.begin, end} : (Span){0};
        input->here.offset += end - ahead.begin + (end < ahead.end);
        input->here.line += line->begin != NULL;
        input->here.after_cr = *end == '\r';
        return true;
    }
}

bool input_raw_line(Input *input, Span *line, GError **error)
{
    return input_glance(input, SIZE_MAX, line, error);
}

bool input_line(Input *input, Span *line, GError **error)
{
    const char *bad;
    if (!input_raw_line(input, line, error))
        return false;
    if (!line->begin || g_utf8_validate_len(line->begin, span_length(*line), &bad))
        return true;
    return FAIL_AT(input, input->here.line, error, "%s",
                   *bad ? NOT_UTF8
                        : "a NUL byte, which text never holds; for UTF-16, give encoding=utf-16");
}

bool input_filled_line(Input *input, Span *line, GError **error)
{
    do {
        input_mark(input);
        if (!input_line(input, line, error))
            return false;
    } while (line->begin && !span_length(unicode_trim(*line)));
    return true;
}

void input_restart(Input *input)
{
    g_string_truncate(input->window, 0);
    input->here = input->mark = (Place){0};
    input->begun = input->ended = false;
}

void input_mark(Input *input)
{
    input->mark = input->here;
}

void input_rewind(Input *input)
{
    input->here = input->mark;
}

static bool holds_lines(Span span, int count, bool blank_too, char quote)
{
    bool filled = blank_too, quoted = false;
    for (const char *at = span.begin; at < span.end && count; at++)
        if (*at != '\n' && *at != '\r') {
            quoted ^= quote && *at == quote;
            filled |= *at != ' ' && *at != '\t' && *at != ',' && *at != ';';
        } else if (filled && !quoted) {
            filled = blank_too;
            count--;
        }
    return !count;
}

bool input_ready(Input *input, int count, bool blank_too, char quote)
{
    if (!source_is_live(input->source))
        return true;
    for (;; read_more(input)) {
        settle(input);
        Span ahead = ahead_of(input);
        if (is_stopped(input) || holds_lines(ahead, count, blank_too, quote))
            return true;
        if (span_length(ahead) > MAX_ROW_BYTES || !source_ready(input->source))
            return false;
    }
}

int64_t input_line_number(const Input *input)
{
    return input->here.line;
}

char *input_checksum(const Input *input)
{
    return checksum_text(input->checksum);
}

Input *input_new(Source *source, const char *encoding, GError **error)
{
    GIConv decoder = encoding ? g_iconv_open("UTF-8", encoding) : NULL;
    if ((gintptr)decoder == -1) {
        (void)FAIL_USAGE(error, "encoding=%s is unknown; iconv -l lists the names", encoding);
        return NULL;
    }
    Input *input = g_new(Input, 1);
    *input = (Input){
        .source = source,
        .window = g_string_new(NULL),
        .encoding = g_strdup(encoding),
        .decoder = decoder,
        .encoded = encoding ? g_string_new(NULL) : NULL,
        .checksum = checksum_new(),
    };
    return input;
}

void input_free(Input *input)
{
    if (!input)
        return;
    if (input->encoded) {
        g_iconv_close(input->decoder);
        g_string_free(input->encoded, true);
    }
    g_string_free(input->window, true);
    g_clear_error(&input->failure);
    checksum_free(input->checksum);
    g_free(input->encoding);
    g_free(input);
}

#include "datasets/vectors/parser.h"

#include "datasets/bounds.h"

#include <math.h>

static bool is_gap(char c)
{
    return c == ' ' || c == '\t';
}

static const char *take_digits(const char *at, uint64_t *value)
{
    for (unsigned digit; (digit = *at - (unsigned)'0') < 10; at++)
        *value = *value * 10 + digit;
    return at;
}

/* Reads the number at `begin`, and gives its end, or NULL. Nearly all are plain decimals whose
 * digits, like their power of ten, are exact in a double: one division then gives what strtod
 * does, several times faster. */
static inline const char *take_number(const char *begin, float *number)
{
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    static const double signs[] = {1, -1}; /* a branch here would be a coin toss */
    uint64_t digits = 0;
    bool negative = *begin == '-';
    const char *first = begin + negative, *point = take_digits(first, &digits);
    const char *end = *point == '.' ? take_digits(point + 1, &digits) : point;
    if (G_LIKELY(point > first && end - first < (int)G_N_ELEMENTS(powers) &&
                 (*end | 0x20) != 'e')) {
        *number = (int64_t)digits / powers[end - point - (end > point)] * signs[negative];
        return end;
    }
    if (!g_ascii_isgraph(*begin)) /* strtod would look for a number on the next line */
        return NULL;
    *number = g_ascii_strtod(begin, (char **)&end);
    return end > begin && isfinite(*number) ? end : NULL;
}

/* Whether the span is `dim` numbers, each after a gap. */
static bool take_numbers(Span span, int dim, float *row)
{
    const char *at = span.begin;
    for (int i = 0; i < dim; i++) {
        if (at >= span.end || !is_gap(*at))
            return false;
        while (is_gap(*++at))
            ;
        if (!(at = take_number(at, &row[i])))
            return false;
    }
    return at == span.end;
}

/* Counts the numbers that end a line. `*word_end` is what comes before them: a word may hold
 * spaces, as ". . ." does. */
static int count_numbers(Span line, const char **word_end)
{
    for (int count = 0;; count++) {
        const char *field = line.end;
        float number;
        while (field > line.begin && !is_gap(field[-1]))
            field--;
        if (field == line.begin || take_number(field, &number) != line.end) {
            *word_end = line.end;
            return count;
        }
        for (line.end = field; line.end > line.begin && is_gap(line.end[-1]);)
            line.end--;
    }
}

/* The next line that is not blank, without the spaces at its end. */
static bool next_line(VectorParser *parser, Span *line, GError **error)
{
    do {
        input_mark(parser->input);
        if (!input_raw_line(parser->input, line, error))
            return false;
        while (line->end != line->begin && is_gap(line->end[-1]))
            line->end--;
    } while (line->begin && line->begin == line->end);
    return true;
}

static bool next_text(VectorParser *parser, Span *word, float *row, GError **error)
{
    Span line;
    if (!next_line(parser, &line, error))
        return false;
    *word = line;
    if (!line.begin)
        return true;
    word->end = line.begin + strcspn(line.begin, " \t\r\n");
    if (G_LIKELY(take_numbers((Span){word->end, line.end}, parser->dim, row)))
        return true;
    int count = count_numbers(line, &word->end);
    return take_numbers((Span){word->end, line.end}, parser->dim, row) ||
           FAIL_AT(parser->input, input_line_number(parser->input), error,
                   "expected a word and %d finite numbers, but the line ends in %d", parser->dim,
                   count);
}

static bool next_binary(VectorParser *parser, Span *word, float *row, GError **error)
{
    enum { MOST_WORD_BYTES = 4096 };
    size_t row_bytes = sizeof(float) * parser->dim;
    Span ahead;
    input_mark(parser->input);
    if (!input_peek(parser->input, MOST_WORD_BYTES + row_bytes, &ahead, error))
        return false;
    const char *begin = ahead.begin + (*ahead.begin == '\n');
    *word = (Span){0};
    if (begin == ahead.end)
        return true;
    const char *space = memchr(begin, ' ', ahead.end - begin);
    if (!space || (size_t)(ahead.end - space) <= row_bytes)
        return FAIL_AT(parser->input, parser->seen + 2, error, "the binary vector is cut short");
    for (int i = 0; i < parser->dim; i++) {
        uint32_t bits;
        memcpy(&bits, space + 1 + i * sizeof bits, sizeof bits);
        bits = GUINT32_FROM_LE(bits);
        memcpy(&row[i], &bits, sizeof bits);
        if (!isfinite(row[i]))
            return FAIL_AT(parser->input, parser->seen + 2, error, "a number is not finite");
    }
    *word = (Span){begin, space};
    input_skip(parser->input, space + 1 + row_bytes - ahead.begin);
    return true;
}

bool parser_next(VectorParser *parser, Span *word, float *row, GError **error)
{
    if (!(parser->binary ? next_binary : next_text)(parser, word, row, error))
        return false;
    parser->seen += word->begin != NULL;
    return parser->seen <= MAX_VECTOR_WORDS ||
           FAIL_AT(parser->input, parser->seen, error, "more than the limit of %d words",
                   MAX_VECTOR_WORDS);
}

static bool take_header(VectorParser *parser, Span line)
{
    uint64_t count = 0, dim = 0;
    const char *gap = take_digits(line.begin, &count);
    if (gap == line.begin || !is_gap(*gap) || take_digits(gap + 1, &dim) != line.end)
        return false;
    parser->announced = MIN(count, INT64_MAX);
    parser->dim = MIN(dim, INT_MAX);
    return true;
}

/* Floats are full of bytes that text never holds. Words may be in any encoding, though, so only
 * the first vector's own bytes must be UTF-8. */
static bool looks_binary(Span ahead, int dim)
{
    for (const char *at = ahead.begin; at < ahead.end; at++)
        if ((unsigned char)*at < ' ' && !g_ascii_isspace(*at))
            return true;
    const char *space = memchr(ahead.begin, ' ', span_length(ahead)), *bad = NULL;
    return space && !g_utf8_validate_len(space, ahead.end - space, &bad) &&
           (size_t)(bad - space) <= sizeof(float) * dim && !memchr(space, '\n', bad - space);
}

bool parser_start(VectorParser *parser, Input *input, GError **error)
{
    enum { SAMPLE_BYTES = 4096 };
    *parser = (VectorParser){.input = input};
    Span line, ahead;
    if (!next_line(parser, &line, error))
        return false;
    bool has_header = line.begin && take_header(parser, line);
    if (line.begin && !has_header)
        parser->dim = count_numbers(line, &line.end);
    int64_t number = MAX(1, input_line_number(input));
    if (!parser->dim)
        return FAIL_AT(input, number, error,
                       "not word vectors: expected GloVe, word2vec or fastText's .vec format");
    if (parser->dim > MAX_VECTOR_DIM)
        return FAIL_AT(input, number, error, "more than the limit of %d dimensions",
                       MAX_VECTOR_DIM);
    if (!has_header) {
        input_rewind(input);
        return true;
    }
    if (!input_peek(input, SAMPLE_BYTES, &ahead, error))
        return false;
    ahead.end = ahead.begin + MIN(span_length(ahead), SAMPLE_BYTES);
    parser->binary = looks_binary(ahead, parser->dim);
    return true;
}

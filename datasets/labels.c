#include "datasets/labels.h"

#include <math.h>

static bool as_number(const char *label, double *number)
{
    char *end;
    if (!*label || label[strspn(label, "0123456789+-.e")])
        return false;
    *number = g_ascii_strtod(label, &end);
    return !*end && isfinite(*number);
}

/* Three digits after a comma would be thousands. */
static void mend_decimal_comma(char *label)
{
    char *digits = label + (*label == '-' || *label == '+');
    char *comma = digits + strspn(digits, G_CSET_DIGITS);
    size_t decimals = comma > digits && *comma == ',' ? strspn(comma + 1, G_CSET_DIGITS) : 0;
    if (decimals > 0 && decimals < 3 && !comma[1 + decimals])
        *comma = '.';
}

void label_normalise(GString *out, const char *label)
{
    double number;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    unicode_fold(g_string_truncate(out, 0), unicode_trim(span_of(label)));
    if (out->len > 1 && out->str[out->len - 1] == '.' && g_ascii_isalpha(out->str[out->len - 2]))
        g_string_truncate(out, out->len - 1);
    mend_decimal_comma(out->str);
    if (strpbrk(out->str, "+.e") && as_number(out->str, &number))
        g_string_assign(out, g_ascii_formatd(digits, sizeof digits, "%.15g", number + 0.0));
}

bool label_is_missing(const char *label)
{
    static const char *const signs[] = {"nan",    "na",      "n/a",     "<na>",  "null",  "#n/a",
                                        "#name?", "#div/0!", "#value!", "#ref!", "#num!", NULL};
    return g_strv_contains(signs, label);
}

bool label_is_total(const char *cell)
{
    static const char *const captions[] = {"total",    "total:",      "totals",
                                           "subtotal", "grand total", "sum"};
    for (size_t i = 0; i < G_N_ELEMENTS(captions); i++)
        if (!g_ascii_strcasecmp(cell, captions[i]))
            return true;
    return false;
}

bool label_is_number(const char *label)
{
    return as_number(label, &(double){0});
}

static double rank_of(const char *label)
{
    static const char *const scale[] = {
        "very negative", "negative", "neg",    "bad",  "against", "neutral",  "neu",
        "none",          "favor",    "favour", "good", "pos",     "positive", "very positive",
    };
    double number;
    if (as_number(label, &number))
        return MIN(number, 1e9);
    size_t rank = 0;
    while (rank < G_N_ELEMENTS(scale) && !g_str_equal(label, scale[rank]))
        rank++;
    return 2e9 + rank; /* words follow numbers */
}

int label_compare(const char *a, const char *b)
{
    double left = rank_of(a), right = rank_of(b);
    return left == right ? strcmp(a, b) : left < right ? -1 : 1;
}

int label_polarity(const char *label)
{
    double rank = rank_of(label);
    return (rank >= rank_of("favor") && rank <= rank_of("very positive")) -
           (rank >= rank_of("very negative") && rank <= rank_of("against"));
}

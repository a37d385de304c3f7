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

void label_normalise(GString *out, const char *label)
{
    double number;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    unicode_fold(g_string_truncate(out, 0), unicode_trim(span_of(label)));
    if (out->len > 1 && out->str[out->len - 1] == '.' && g_ascii_isalpha(out->str[out->len - 2]))
        g_string_truncate(out, out->len - 1);
    if (strpbrk(out->str, "+.e") && as_number(out->str, &number))
        g_string_assign(out, g_ascii_formatd(digits, sizeof digits, "%.15g", number + 0.0));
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

#include "sessions/digits.h"

#include <glib.h>
#include <math.h>

Digits digits_count(long count)
{
    Digits digits;
    if (count < 1000)
        g_snprintf(digits.text, sizeof digits.text, "%ld", count);
    else
        g_snprintf(digits.text, sizeof digits.text, "%s,%03ld", digits_count(count / 1000).text,
                   count % 1000);
    return digits;
}

Digits digits_duration(double seconds)
{
    Digits digits;
    long whole = lround(fmin(seconds, 1e9));
    if (whole < 60)
        g_snprintf(digits.text, sizeof digits.text, "%.*f s", (seconds < 10) + (seconds < 0.1),
                   seconds);
    else if (whole < 3600)
        g_snprintf(digits.text, sizeof digits.text, "%ld min %ld s", whole / 60, whole % 60);
    else
        g_snprintf(digits.text, sizeof digits.text, "%ld h %ld min", whole / 3600, whole / 60 % 60);
    return digits;
}

Digits digits_real(double number)
{
    Digits digits;
    for (int precision = 15; precision <= 17; precision++) {
        g_snprintf(digits.text, sizeof digits.text, "%.*g", precision, number);
        if (g_ascii_strtod(digits.text, NULL) == number)
            break;
    }
    return digits;
}

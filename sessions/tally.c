#include "sessions/tally.h"

#include "sessions/digits.h"

#include <glib.h>
#include <stdbool.h>

void tally_add(json_t *tally, const char *reason, json_int_t count)
{
    json_int_t before = json_integer_value(json_object_get(tally, reason));
    json_object_set_new(tally, reason, json_integer(before + count));
}

json_int_t tally_merge(json_t *tally, json_t *other)
{
    json_int_t total = 0;
    const char *reason;
    json_t *count;
    json_object_foreach (other, reason, count) {
        tally_add(tally, reason, json_integer_value(count));
        total += json_integer_value(count);
    }
    return total;
}

char *tally_text(json_t *tally)
{
    GString *text = g_string_new(NULL);
    const char *reason;
    json_t *count;
    json_object_foreach (tally, reason, count)
        g_string_append_printf(text, "%s%s (%s)", text->len ? ", " : "",
                               digits_count(json_integer_value(count)).text, reason);
    return g_string_free(text, false);
}

#include "datasets/names.h"

int names_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (!g_strcmp0(names[i], name))
            return i;
    return -1;
}

/* Edits that turn one word into the other, a swap of neighbours counting as one. */
static int edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 40 };
    int n = (int)strlen(a);
    int m = (int)strlen(b);
    if (n > LONGEST || m > LONGEST)
        return LONGEST;
    int cost[LONGEST + 1][LONGEST + 1];
    for (int i = 0; i <= n; i++)
        for (int j = 0; j <= m; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best =
                cost[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[n][m];
}

const char *nearest_name(const char *typed, const char *const *candidates)
{
    const char *nearest = NULL;
    int least = strlen(typed) > 4 ? 3 : 2;
    for (; *candidates; candidates++) {
        int distance = edit_distance(typed, *candidates);
        if (distance < least) {
            least = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}

json_t *names_to_json(GStrv names)
{
    json_t *array = json_array();
    for (; *names; names++)
        json_array_append_new(array, json_string(*names));
    return array;
}

GStrv names_from_json(json_t *array)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; json_is_string(json_array_get(array, i)); i++)
        g_strv_builder_add(names, json_string_value(json_array_get(array, i)));
    return g_strv_builder_end(names);
}

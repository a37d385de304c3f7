#include "sessions/figures/heat_paths.h"

#include "sessions/fields.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LEADING = 4 };

static void describe_path(HeatPath *path, json_t *source)
{
    double pmi = number_at(source, "pmi");
    double manual = number_at(source, "manual");
    double trust = number_at(source, "trust");
    path->effect = trust * (fabs(pmi) / 2 + fabs(manual));
    path->rank = pmi != 0 || manual != 0 ? PATH_POLAR : PATH_NEUTRAL;
    path->ink = path->rank == PATH_NEUTRAL ? INK_FAINT
                : pmi * manual < 0         ? INK_WARNING
                : pmi + manual > 0         ? INK_GOOD
                                           : INK_BAD;
    g_autoptr(GString) label = g_string_new(NULL);
    if (pmi != 0)
        g_string_append_printf(label, " P%+g", pmi);
    if (manual != 0)
        g_string_append_printf(label, " M%+g", manual);
    const char *space = label->len ? " " : "";
    g_snprintf(path->label, sizeof path->label, "%s%s%.0f%%%s", label->str, space, 100 * trust,
               space);
}

static int weightier_first(const void *a, const void *b)
{
    const HeatPath *p = a, *q = b;
    return (int)q->rank - (int)p->rank
               ?: (p->effect < q->effect) - (p->effect > q->effect)
                      ?: (p->end - p->first) - (q->end - q->first) ?: p->first - q->first;
}

HeatPath *heat_paths_read(json_t *listed, int *count)
{
    size_t i;
    json_t *source;
    HeatPath *paths = g_new(HeatPath, json_array_size(listed) + 1);
    *count = 0;
    json_array_foreach (listed, i, source) {
        HeatPath *path = &paths[*count];
        int length;
        if (json_unpack(source, "{s[ii]}", "words", &path->first, &length) != 0)
            continue;
        path->end = path->first + length;
        describe_path(path, source);
        ++*count;
    }
    qsort(paths, *count, sizeof(HeatPath), weightier_first);
    for (int p = 0; p < MIN(*count, MOST_LEADING); p++)
        if (paths[p].effect > 0.6 * paths[0].effect)
            paths[p].rank = PATH_LEADING;
    return paths;
}

#include "sessions/search/asha.h"

#include <math.h>

/* The first epoch says more about the learning rate than about where a run will end. */
enum { FIRST_RUNG = 2, FACTOR = 3, RUNGS = 12 };

struct Asha {
    GArray *scores[RUNGS]; /* of doubles, by trial number; NAN for one that has not come */
};

Asha *asha_new(void)
{
    Asha *asha = g_new(Asha, 1);
    for (int rung = 0; rung < RUNGS; rung++)
        asha->scores[rung] = g_array_new(false, false, sizeof(double));
    return asha;
}

void asha_free(Asha *asha)
{
    for (int rung = 0; rung < RUNGS; rung++)
        g_array_unref(asha->scores[rung]);
    g_free(asha);
}

static int rung_at(int epoch)
{
    for (int rung = 0, at = FIRST_RUNG; rung < RUNGS; rung++, at *= FACTOR)
        if (at == epoch)
            return rung;
    return -1;
}

bool asha_is_rung(int epoch)
{
    return rung_at(epoch) >= 0;
}

void asha_tell(Asha *asha, int number, int epoch, double score)
{
    if (!asha_is_rung(epoch))
        return;
    GArray *scores = asha->scores[rung_at(epoch)];
    while ((int)scores->len <= number)
        g_array_append_vals(scores, &(double){NAN}, 1);
    g_array_index(scores, double, number) = score;
}

bool asha_stops(const Asha *asha, int number, int epoch, double score)
{
    if (!asha_is_rung(epoch))
        return false;
    const GArray *scores = asha->scores[rung_at(epoch)];
    int others = 0;
    int better = 0;
    for (int i = 0; i < (int)scores->len; i++) {
        double other = i == number ? NAN : g_array_index(scores, double, i);
        others += !isnan(other);
        better += other > score;
    }
    return others + 1 >= FACTOR && better * FACTOR > others;
}

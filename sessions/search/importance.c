#include "sessions/search/importance.h"

#include "sessions/search/surrogate.h"

enum { LEAST_TRIALS = 10, MOST_MODELS = 4, PROBES = 128 };

/* Jansen's estimate (1999) of each total effect: how far the guess moves when one dimension alone
 * is drawn again. The probes are always the same, so that shares move only with the scores. */
static void add_effects(const Space *space, const Surrogate *surrogate, int model, double *effects)
{
    Dice dice = {.key = model};
    for (int probe = 0; probe < PROBES; probe++) {
        Place place;
        for (int d = 0; d < space->count; d++)
            place.at[d] = (float)dice_roll(&dice);
        Place real = place_settled(space, &place);
        double before = surrogate_guess(surrogate, &real);
        for (int d = 0; d < space->count; d++) {
            place.at[d] = (float)dice_roll(&dice);
            real = place_settled(space, &place);
            double after = surrogate_guess(surrogate, &real);
            effects[d] += (after - before) * (after - before);
            before = after;
        }
    }
}

/* A long history is dealt out among several models. Its worst trials are the few that strayed from
 * the crowd, and say the most about the rest of the space, so they are dealt more densely. */
static void deal(const Search *search, int scored, int model, int models, Evidence *evidence)
{
    int dealt = MIN(scored, models * EVIDENCE_MOST);
    evidence->count = 0;
    for (int i = model; i < dealt; i += models) {
        double left = 1 - (double)i / (dealt - 1);
        int skipped = (int)((scored - dealt) * (1 - left * left * left * left));
        evidence->trials[evidence->count++] = search->ranked->pdata[i + skipped];
    }
    evidence->scored = evidence->count;
}

bool importance_estimate(const Search *search, double *shares)
{
    const Space *space = search->space;
    int scored = search_scored(search);
    int models = scored < LEAST_TRIALS ? 0 : MIN((scored - 1) / EVIDENCE_MOST + 1, MOST_MODELS);
    double effects[SPACE_MOST] = {0};
    for (int model = 0; model < models; model++) {
        Evidence evidence;
        deal(search, scored, model, models, &evidence);
        g_autoptr(Surrogate) surrogate = surrogate_new(space, &evidence);
        if (surrogate)
            add_effects(space, surrogate, model, effects);
    }
    double sum = 0;
    for (int d = 0; d < space->count; d++)
        sum += effects[d];
    for (int d = 0; d < space->count && sum > 0; d++)
        shares[d] = effects[d] / sum;
    return sum > 0;
}

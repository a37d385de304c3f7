#include "sessions/search/parzen.h"

#include <math.h>

static int good_count(const Evidence *evidence)
{
    return (int)ceil(0.15 * evidence->scored);
}

/* It narrows as trials gather. */
static float bandwidth(const Evidence *evidence)
{
    return 1 / sqrtf((float)evidence->scored);
}

void parzen_draw(const Space *space, const Evidence *evidence, Dice *dice, Place *place)
{
    /* Better trials weigh more, and one draw in a few is from the uniform prior. */
    double rank = dice_roll(dice) * dice_roll(dice) * good_count(evidence);
    const Place *centre = &evidence->trials[(int)rank]->place;
    bool anywhere = dice_roll(dice) < 0.15;
    for (int d = 0; d < space->count; d++) {
        bool ordered = space->dimensions[d].ordered;
        place->at[d] = centre->at[d];
        if (anywhere || isnan(centre->at[d]) || dice_roll(dice) < (ordered ? 0.1 : 0.25))
            place->at[d] = (float)dice_roll(dice);
        else if (ordered)
            place->at[d] = dice_near(dice, centre->at[d], bandwidth(evidence));
    }
}

double parzen_ratio(const Space *space, const Evidence *evidence, const Place *place)
{
    int good = good_count(evidence);
    float sharpness = 0.5F / (bandwidth(evidence) * bandwidth(evidence));
    float densities[2] = {0};
    for (int i = 0; i < evidence->count; i++) {
        float distance = 0;
        for (int d = 0; d < space->count; d++) {
            float gap = evidence->trials[i]->place.at[d] - place->at[d];
            if (!isnan(gap))
                distance += space->dimensions[d].ordered ? sharpness * gap * gap : gap != 0 ? 2 : 0;
        }
        densities[i >= good] += expf(-fminf(distance, 60));
    }
    float prior = expf(-0.7F * (float)space->count);
    return (densities[0] + prior) / (densities[1] + prior);
}

#include "sessions/compare/significance.h"

#include <math.h>

enum { ROUNDS = 10000, SEED = 1 };

static int64_t count_heads(GRand *coin, int64_t tosses)
{
    int64_t heads = 0;
    for (; tosses > 0; tosses -= 32)
        heads += __builtin_popcount(g_rand_int(coin) >> MAX(32 - tosses, 0));
    return heads;
}

static void swap_answers(Scores *const scores[2], const Dispute *dispute, int64_t count)
{
    for (int side = 0; side < 2; side++) {
        int64_t *row = scores[side]->count + dispute->gold * scores[side]->model->label_count;
        row[dispute->predicted[side]] -= count;
        row[dispute->predicted[!side]] += count;
    }
}

static double gap(Scores *const scores[2])
{
    return fabs(scores_f1(scores[0]) - scores_f1(scores[1]));
}

/* Each round undoes its swaps, so the scores end as they began. */
double significance_of_f1(Scores *const scores[2], const Dispute *disputes, int count)
{
    g_autoptr(GRand) coin = g_rand_new_with_seed(SEED);
    g_autofree int64_t *swapped = g_new(int64_t, count + 1);
    double observed = gap(scores);
    int as_large = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++)
            swap_answers(scores, &disputes[i], swapped[i] = count_heads(coin, disputes[i].count));
        as_large += gap(scores) >= observed - 1e-9;
        for (int i = 0; i < count; i++)
            swap_answers(scores, &disputes[i], -swapped[i]);
    }
    return (as_large + 1.0) / (ROUNDS + 1);
}

double significance_of_accuracy(int64_t first, int64_t second)
{
    int64_t trials = first + second;
    double tail = 0, log_chance = -M_LN2 * trials; /* of k heads, which starts at none */
    for (int64_t k = 0; k <= MIN(first, second); k++) {
        tail += exp(log_chance);
        log_chance += log((double)(trials - k) / (k + 1));
    }
    return fmin(2 * tail, 1);
}

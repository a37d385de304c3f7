/* With g_d the squared gap between two places in dimension d, their covariance is
 *
 *     1 / (1 + sum_d weight_d g_d)  +  sum_d own_d / (1 + sharpness_d g_d)
 *
 * The first term lets settings interact. The others give each setting an effect of its own, which
 * one trial then teaches for all values of the rest (Duvenaud, Nickisch and Rasmussen, "Additive
 * Gaussian Processes", 2011). Each is a rational quadratic: a blend of many scales, with no exp().
 */
#include "sessions/search/surrogate.h"

#include <math.h>
#include <string.h>

enum { MOST = EVIDENCE_MOST, ROUNDS = 7 };

#define CHOICE_GAP 0.15 /* squared, between any two different choices */

/* As a share of the prior. Smooth, exact scores pull it lower, until rounding ruins the solution.
 */
#define LEAST_NOISE 1e-10

/* What is learnt. Each dimension has the first three, and the noise is kept with dimension 0. */
typedef enum { WEIGHT, OWN, SHARPNESS, NOISE, KINDS } Kind;
typedef double Knobs[KINDS][SPACE_MOST];

/* Log-normal priors, and the first step in the logarithm. Dimensions share a `divided` one. */
static const struct {
    double median, variance, step;
    bool divided;
} priors[KINDS] = {
    [WEIGHT] = {12, 3, 0.6, true},
    [OWN] = {0.5, 4, 1, true},
    [SHARPNESS] = {40, 1.5, 1, false},
    [NOISE] = {0.007, 9, 1.5, false},
};

struct Surrogate {
    const Space *space;
    int scored, count;          /* the pending trials come after the scored ones */
    double x[SPACE_MOST][MOST]; /* the places, a row for each dimension */
    double y[MOST];

    Knobs knobs;
    double prior;              /* the kernel of a place with itself */
    double joint[MOST][MOST];  /* the kernel's first term */
    double whiten[MOST][MOST]; /* W, lower triangular; W' W is the covariance's inverse */
    double alpha[MOST];        /* that inverse times y */
    double variance;           /* the unit of the kernel and of the noise */
    double best;               /* guess, at any trial */
};

static inline double dot(const double *a, const double *b, int count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static inline void add_scaled(double *sum, double scale, const double *x, int count)
{
#pragma omp simd
    for (int i = 0; i < count; i++)
        sum[i] += scale * x[i];
}

/* ---- The kernel ---- */

/* A dimension that does not apply is at its middle, or at a choice of its own. */
static void locate(const Space *space, const Place *place, double *at)
{
    for (int d = 0; d < space->count; d++)
        at[d] = !isnan(place->at[d]) ? place->at[d] : space->dimensions[d].ordered ? 0.5 : -1;
}

static void squared_gaps(bool ordered, const double *x, double at, int count, double *gaps)
{
    double stretch = ordered ? 1 : 1e12, most = ordered ? 1 : CHOICE_GAP;
#pragma omp simd
    for (int j = 0; j < count; j++) {
        double square = stretch * (x[j] - at) * (x[j] - at);
        gaps[j] = square < most ? square : most;
    }
}

/* Between `at` and each of the first trials. */
static void kernel(const Surrogate *gp, const double *at, int count, double *k, double *joint)
{
    memset(k, 0, count * sizeof *k);
    memset(joint, 0, count * sizeof *joint);
    for (int d = 0; d < gp->space->count; d++) {
        bool ordered = gp->space->dimensions[d].ordered;
        double weight = gp->knobs[WEIGHT][d], own = gp->knobs[OWN][d];
        double sharpness = gp->knobs[SHARPNESS][d];
        double gaps[MOST];
        squared_gaps(ordered, gp->x[d], at[d], count, gaps);
#pragma omp simd
        for (int j = 0; j < count; j++) {
            joint[j] += weight * gaps[j];
            k[j] += own / (1 + sharpness * gaps[j]);
        }
    }
#pragma omp simd
    for (int j = 0; j < count; j++)
        k[j] += joint[j] = 1 / (1 + joint[j]);
}

/* ---- Fitting ---- */

/* Adds trial i's row to W: Cholesky's factorisation and its inverse in one. */
static void add_row(Surrogate *gp, int i)
{
    double at[SPACE_MOST];
    double k[MOST];
    for (int d = 0; d < gp->space->count; d++)
        at[d] = gp->x[d][i];
    kernel(gp, at, i, k, gp->joint[i]);
    double *row = memset(gp->whiten[i], 0, sizeof gp->whiten[i]);
    double noise = gp->knobs[NOISE][0];
    double left = gp->prior;
    for (int j = 0; j < i; j++) {
        double share = dot(gp->whiten[j], k, j + 1);
        left -= share * share;
        add_scaled(row, -share, gp->whiten[j], j + 1);
    }
    row[i] = 1;
    double scale = 1 / sqrt(fmax(left, 0) + noise);
    for (int j = 0; j <= i; j++)
        row[j] *= scale;
}

static void solve(Surrogate *gp)
{
    gp->prior = 1;
    for (int d = 0; d < gp->space->count; d++)
        gp->prior += gp->knobs[OWN][d];
    gp->knobs[NOISE][0] = fmax(gp->knobs[NOISE][0], LEAST_NOISE * gp->prior);
    memset(gp->alpha, 0, sizeof gp->alpha);
    for (int i = 0; i < gp->scored; i++) {
        add_row(gp, i);
        add_scaled(gp->alpha, dot(gp->whiten[i], gp->y, i + 1), gp->whiten[i], i + 1);
    }
    gp->variance = dot(gp->alpha, gp->y, gp->scored) / gp->scored;
}

/* Row i's share of the log likelihood's gradient (their Eq. 5.9), by each knob's logarithm. */
static void add_gradient(const Surrogate *gp, int i, Knobs gradient)
{
    double pull[MOST] = {0};
    add_scaled(pull, gp->alpha[i] / gp->variance, gp->alpha, i + 1);
    for (int j = i; j < gp->scored; j++)
        add_scaled(pull, -gp->whiten[j][i], gp->whiten[j], i + 1);
    gradient[NOISE][0] += gp->knobs[NOISE][0] * pull[i] / 2;
    for (int d = 0; d < gp->space->count; d++) {
        double gaps[MOST];
        squared_gaps(gp->space->dimensions[d].ordered, gp->x[d], gp->x[d][i], i, gaps);
        double weight = 0, own = pull[i] / 2, sharpness = 0;
#pragma omp simd reduction(+ : weight, own, sharpness)
        for (int j = 0; j < i; j++) {
            double alone = 1 / (1 + gp->knobs[SHARPNESS][d] * gaps[j]);
            weight -= pull[j] * gp->joint[i][j] * gp->joint[i][j] * gaps[j];
            own += pull[j] * alone;
            sharpness += pull[j] * alone * (alone - 1);
        }
        gradient[WEIGHT][d] += gp->knobs[WEIGHT][d] * weight;
        gradient[OWN][d] += gp->knobs[OWN][d] * own;
        gradient[SHARPNESS][d] += gp->knobs[OWN][d] * sharpness;
    }
}

static double prior_median(const Surrogate *gp, Kind kind)
{
    return priors[kind].median / (priors[kind].divided ? gp->space->count : 1);
}

/* A few rounds of Rprop (Riedmiller and Braun, 1993), which needs only the gradient's signs. */
static void fit(Surrogate *gp)
{
    Knobs steps = {{0}};
    for (Kind kind = 0; kind < KINDS; kind++)
        for (int d = 0; d < gp->space->count; d++)
            gp->knobs[kind][d] = prior_median(gp, kind);
    solve(gp);
    for (int round = 0; round < ROUNDS; round++) {
        Knobs gradient = {{0}};
        for (int i = 0; i < gp->scored; i++)
            add_gradient(gp, i, gradient);
        for (Kind kind = 0; kind < KINDS; kind++)
            for (int d = 0; d < (kind == NOISE ? 1 : gp->space->count); d++) {
                double *step = &steps[kind][d];
                double slope =
                    gradient[kind][d] -
                    log(gp->knobs[kind][d] / prior_median(gp, kind)) / priors[kind].variance;
                double size = round == 0 ? priors[kind].step : *step;
                *step = copysign(size * (slope * *step < 0 ? 0.5 : 1.1), slope);
                gp->knobs[kind][d] *= exp(*step);
            }
        solve(gp);
    }
}

/* How far each trial fell short of the best. One that was pruned counts as worse than most that
 * finished, whatever it had reached, and a failure as worse than any. */
static void measure_shortfalls(const Evidence *evidence, double *shortfalls)
{
    double worst = 0;
    for (int i = 0, done = 0; i < evidence->scored; i++) {
        const Observation *trial = evidence->trials[i];
        done += trial->standing == STANDING_DONE;
        shortfalls[i] = fmin(evidence->trials[0]->score - trial->score, 1e300);
        if (trial->standing == STANDING_PRUNED && done > 0)
            shortfalls[i] = fmax(shortfalls[i], 0) + shortfalls[done * 3 / 4];
        if (trial->standing != STANDING_FAILED)
            worst = fmax(worst, shortfalls[i]);
        else
            shortfalls[i] =
                worst > 0 ? 1.5 * worst : evidence->trials[0]->standing != STANDING_FAILED;
    }
}

/* A disaster says little about the best region, so a shortfall well past the usual one counts by
 * its logarithm. Far from any trial, the guess is somewhat below their mean. */
static bool take_scores(Surrogate *gp, const Evidence *evidence)
{
    int count = gp->scored;
    measure_shortfalls(evidence, gp->y);
    double usual = 0;
    for (int i = count / 2; i < count + count / 2 && usual == 0; i++)
        usual = gp->y[i % count];
    if (usual == 0)
        return false;
    double mean = 0, least = 0;
    for (int i = 0; i < count; i++) {
        gp->y[i] = -log1p(fmin(gp->y[i] / (2 * usual), 1e12));
        mean += gp->y[i] / count;
        least = fmin(least, gp->y[i]);
    }
    for (int i = 0; i < count; i++)
        gp->y[i] -= 0.7 * mean + 0.3 * least;
    return true;
}

Surrogate *surrogate_new(const Space *space, const Evidence *evidence)
{
    g_autoptr(Surrogate) gp = g_new(Surrogate, 1);
    gp->space = space;
    gp->scored = evidence->scored;
    gp->count = evidence->count;
    if (!take_scores(gp, evidence))
        return NULL;
    for (int i = 0; i < gp->count; i++) {
        double at[SPACE_MOST];
        locate(space, &evidence->trials[i]->place, at);
        for (int d = 0; d < space->count; d++)
            gp->x[d][i] = at[d];
    }
    fit(gp);
    /* Pending trials are taken to score as guessed: they remove doubt, and move no guess. */
    for (int i = gp->scored; i < gp->count; i++)
        add_row(gp, i);
    gp->best = -INFINITY;
    for (int i = 0; i < gp->count; i++)
        gp->best = fmax(gp->best, surrogate_guess(gp, &evidence->trials[i]->place));
    return g_steal_pointer(&gp);
}

/* ---- Guessing ---- */

static double guess(const Surrogate *gp, const Place *place, double *k)
{
    double at[SPACE_MOST];
    double joint[MOST];
    locate(gp->space, place, at);
    kernel(gp, at, gp->count, k, joint);
    return dot(k, gp->alpha, gp->scored);
}

double surrogate_guess(const Surrogate *surrogate, const Place *place)
{
    double k[MOST];
    return guess(surrogate, place, k);
}

/* Less where noise would hide what a trial could teach (Huang, Allen, Notz and Zeng, 2006). */
double surrogate_promise(const Surrogate *surrogate, const Place *place)
{
    double k[MOST];
    double lead = guess(surrogate, place, k) - surrogate->best;
    double doubt = surrogate->prior;
    for (int i = 0; i < surrogate->count; i++) {
        double share = dot(surrogate->whiten[i], k, i + 1);
        doubt -= share * share;
    }
    doubt = fmax(doubt, 1e-12);
    double noise = surrogate->knobs[NOISE][0];
    double deviation = sqrt(doubt * surrogate->variance);
    double z = lead / deviation;
    double gain = deviation * (z * erfc(-z / G_SQRT2) / 2 + exp(-z * z / 2) / sqrt(2 * G_PI));
    return gain * (1 - sqrt(noise / (noise + doubt)));
}

#include "engine/calibration.h"

#include "engine/formulas.h"

/* A few examples, all answered rightly, would drive the temperature to zero. So it is drawn toward
 * 1, by a gamma prior that weighs about as much as a dozen examples. */
#define PRIOR 4.0

enum { MOST_STEPS = 30 };
#define TOLERANCE 1e-4

float calibration_apply(const float *logits, int labels, float temperature, int label, float *p)
{
    float top = logits[likeliest(logits, labels)], total = 0;
    for (int k = 0; k < labels; k++)
        total += p[k] = formula_exp((logits[k] - top) / temperature);
    for (int k = 0; k < labels; k++)
        p[k] /= total;
    return label == NO_LABEL ? 0 : logf(total) + (top - logits[label]) / temperature;
}

/* The loss is convex in b = 1 / temperature. Under p, its slope is the mean logit less the label's,
 * and its curvature is the logits' variance. */
static double newton_step(const float *logits, int labels, const Corpus *corpus, double b)
{
    g_autofree float *p = g_new(float, labels);
    double slope = PRIOR * (1 - 1 / b), curvature = PRIOR / (b * b);
    for (int i = 0; i < corpus_size(corpus); i++, logits += labels) {
        calibration_apply(logits, labels, (float)(1 / b), NO_LABEL, p);
        double mean = 0;
        for (int k = 0; k < labels; k++)
            mean += (double)p[k] * logits[k];
        for (int k = 0; k < labels; k++)
            curvature += p[k] * (logits[k] - mean) * (logits[k] - mean);
        slope += mean - logits[corpus_sample(corpus, i)->label];
    }
    return -slope / curvature;
}

float calibration_fit(const float *logits, int labels, const Corpus *corpus)
{
    double b = 1, step = 1;
    for (int i = 0; i < MOST_STEPS && fabs(step) > TOLERANCE * b; i++) {
        step = newton_step(logits, labels, corpus, b);
        b += CLAMP(step, -b / 2, b / 2);
    }
    return (float)(1 / b);
}

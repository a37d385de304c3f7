#include "engine/scores.h"

typedef struct {
    double precision, recall, f1;
    int64_t given, predicted;
} LabelScores;

Scores *scores_new(const Model *model, GStrv scored)
{
    Scores *scores =
        g_malloc0(sizeof(Scores) + sizeof(int64_t) * model->label_count * model->label_count);
    scores->model = model;
    scores->scored = scored;
    return scores;
}

void scores_count(Scores *scores, int gold, int predicted)
{
    scores->count[gold * scores->model->label_count + predicted]++;
    scores->examples++;
}

void scores_rate(Scores *scores, int gold, int predicted, float confidence)
{
    scores_count(scores, gold, predicted);
    int bin = (int)fminf(fmaxf(confidence * CONFIDENCE_BINS, 0), CONFIDENCE_BINS - 1);
    scores->overconfidence[bin] += (double)confidence - (gold == predicted);
    scores->rated++;
}

void scores_add(Scores *scores, const Sample *sample, const float *probabilities, float loss)
{
    int predicted = likeliest(probabilities, scores->model->label_count);
    scores_rate(scores, sample->label, predicted, probabilities[predicted]);
    scores->loss += loss;
    scores->opposite += sample->opposite;
    scores->opposite_right += sample->opposite && predicted == sample->label;
}

static double percent(int64_t part, int64_t whole)
{
    return whole ? 100.0 * part / whole : 0;
}

static LabelScores label_scores(const Scores *scores, int label)
{
    int labels = scores->model->label_count;
    LabelScores one = {0};
    for (int other = 0; other < labels; other++) {
        one.given += scores->count[label * labels + other];
        one.predicted += scores->count[other * labels + label];
    }
    int64_t right = scores->count[label * labels + label];
    one.precision = percent(right, one.predicted);
    one.recall = percent(right, one.given);
    one.f1 = percent(2 * right, one.given + one.predicted);
    return one;
}

static bool is_scored(const Scores *scores, int label)
{
    return !scores->scored ||
           g_strv_contains((const char **)scores->scored, scores->model->labels[label]);
}

static LabelScores mean_scores(const Scores *scores)
{
    LabelScores sum = {0};
    int counted = 0;
    for (int label = 0; label < scores->model->label_count; label++) {
        if (!is_scored(scores, label))
            continue;
        LabelScores one = label_scores(scores, label);
        counted += one.given + one.predicted > 0;
        sum.precision += one.precision;
        sum.recall += one.recall;
        sum.f1 += one.f1;
    }
    counted = MAX(counted, 1);
    return (LabelScores){.precision = sum.precision / counted,
                         .recall = sum.recall / counted,
                         .f1 = sum.f1 / counted};
}

double scores_f1(const Scores *scores)
{
    return mean_scores(scores).f1;
}

double scores_mean_loss(const Scores *scores)
{
    return scores->loss / MAX(scores->examples, 1);
}

const char *scores_measure(GStrv scored)
{
    return scored ? "SemEval F1" : "macro-F1";
}

static double accuracy(const Scores *scores)
{
    int64_t right = 0;
    for (int label = 0; label < scores->model->label_count; label++)
        right += scores->count[label * scores->model->label_count + label];
    return percent(right, scores->examples);
}

/* The gap between confidence and accuracy in each bin, weighted by the bin's share of examples. */
static json_t *calibration_error(const Scores *scores)
{
    double gaps = 0;
    for (int bin = 0; bin < CONFIDENCE_BINS; bin++)
        gaps += fabs(scores->overconfidence[bin]);
    return scores->rated == scores->examples ? json_real(gaps / MAX(scores->rated, 1)) : NULL;
}

static json_t *opposite_to_json(const Scores *scores)
{
    return scores->opposite
               ? json_pack("{sf sI}", "accuracy", percent(scores->opposite_right, scores->opposite),
                           "examples", (json_int_t)scores->opposite)
               : NULL;
}

static json_t *majority_to_json(const Scores *scores)
{
    int labels = scores->model->label_count;
    int commonest = 0;
    int64_t most = -1;
    for (int label = 0; label < labels; label++)
        if (is_scored(scores, label) && label_scores(scores, label).given > most) {
            commonest = label;
            most = label_scores(scores, label).given;
        }
    g_autoptr(Scores) always = scores_new(scores->model, scores->scored);
    always->examples = scores->examples;
    for (int gold = 0; gold < labels; gold++)
        always->count[gold * labels + commonest] = label_scores(scores, gold).given;
    return json_pack("{ss sf sf}", "label", scores->model->labels[commonest], "f1",
                     scores_f1(always), "accuracy", accuracy(always));
}

json_t *scores_to_json(const Scores *scores)
{
    int labels = scores->model->label_count;
    json_t *names = json_array();
    json_t *confusion = json_array();
    json_t *per_label = json_array();
    for (int gold = 0; gold < labels; gold++) {
        json_t *row = json_array();
        for (int predicted = 0; predicted < labels; predicted++)
            json_array_append_new(row, json_integer(scores->count[gold * labels + predicted]));
        json_array_append_new(confusion, row);
        json_array_append_new(names, json_string(scores->model->labels[gold]));
        LabelScores one = label_scores(scores, gold);
        json_array_append_new(per_label,
                              json_pack("{sf sf sf sI}", "f1", one.f1, "precision", one.precision,
                                        "recall", one.recall, "support", (json_int_t)one.given));
    }
    LabelScores mean = mean_scores(scores);
    json_t *scored = scores->scored ? names_to_json(scores->scored) : NULL;
    return json_pack("{sf sf sf sf so? so* ss sI so so so so so* so*}", "f1", mean.f1, "precision",
                     mean.precision, "recall", mean.recall, "accuracy", accuracy(scores), "loss",
                     json_real(scores_mean_loss(scores)), "ece", calibration_error(scores),
                     "measure", scores_measure(scores->scored), "examples",
                     (json_int_t)scores->examples, "labels", names, "confusion", confusion,
                     "per_label", per_label, "majority", majority_to_json(scores), "opposite",
                     opposite_to_json(scores), "scored", scored);
}

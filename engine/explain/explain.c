/* predictor_explain(): runs the examples, and puts what it finds into JSON. */
#include "engine/explain/effects.h"
#include "engine/explain/parts.h"
#include "engine/inference.h"

const char *const method_names[] = {"attention", "leave-one-out", "integrated-gradients", NULL};

typedef struct {
    const Predictor *predictor;
    Inquiry inquiry;
    const Corpus *corpus;
    json_t *rows;
    Effects *effects; /* by row, unless the method is attention */
} Explaining;

/* The part of an explanation that needs no weights. */
static json_t *describe(const Model *model, const Example *example, const Tokens *tokens)
{
    json_t *words = json_array();
    json_t *unknown = json_array();
    g_autofree int32_t *ids = g_new(int32_t, tokens->list->len);
    model_words(model, tokens, ids);
    for (guint i = 0; i < tokens->list->len; i++) {
        const Token *token = &g_array_index(tokens->list, Token, i);
        json_array_append_new(
            words, json_stringn(example->text + token->begin, token->end - token->begin));
        if (ids[i] == WORD_UNKNOWN)
            json_array_append_new(unknown, json_integer(i));
    }
    json_t *term =
        tokens->term_length ? json_pack("[ii]", tokens->term, tokens->term_length) : NULL;
    return json_pack("{ss ss? sn sn so so? so}", "text", example->text, "aspect", example->aspect,
                     "label", "probabilities", "words", words, "term", term, "unknown", unknown);
}

/* A list with an item for each of a row's words. `absent`, which it takes, stands for those beyond
 * the length cap, and for any that has no number. */
static json_t *by_word(const Explaining *explaining, int index, const float *values, json_t *absent)
{
    const Sample *sample = corpus_sample(explaining->corpus, index);
    json_t *row = json_array_get(explaining->rows, index);
    int words = (int)json_array_size(json_object_get(row, "words"));
    json_t *list = json_array();
    for (int i = -sample->cut; i < words - sample->cut; i++)
        json_array_append_new(list, i >= 0 && i < sample->length && isfinite(values[i])
                                        ? json_real(values[i])
                                        : json_copy(absent));
    json_decref(absent);
    return list;
}

static float *saliency(const Reply *reply)
{
    int length = reply->sample->length;
    float *share = g_new0(float, length);
    double total = 0;
    for (int i = 0; i < length; i++)
        total += share[i] = (float)fabs(effects_slope(reply, 0, i));
    for (int i = 0; i < length && total > 0; i++)
        share[i] = (float)(share[i] / total);
    return share;
}

/* The members' mean of the first `count` numbers in a tap's row. */
static float *mean_tap(const Reply *reply, Tap tap, int index, int row, int count)
{
    float *mean = g_new0(float, count);
    for (int member = 0; member < reply->members; member++) {
        const float *own = program_tap(reply->programs[member], tap, index, row);
        for (int i = 0; i < count; i++)
            mean[i] += own[i] / (float)reply->members;
    }
    return mean;
}

static json_t *paths_of(const Reply *reply)
{
    const Batch *batch = reply->programs[0]->batch;
    int example = reply->example;
    const int32_t *first = batch->extent[EXTENT_NODES].first;
    json_t *paths = json_array();
    for (int row = first[example]; row < first[example + 1]; row++) {
        const Node *node = &batch->node[row];
        if (node->kind != NODE_MERGE)
            continue;
        g_autofree float *trust = mean_tap(reply, TAP_TRUST, 0, row, 1);
        int end =
            reply->sample->cut + node->token - batch->extent[EXTENT_TOKENS].first[example] + 1;
        json_array_append_new(
            paths,
            json_pack("{s[ii] so? so? so?}", "words", end - node->length, node->length, "pmi",
                      node->prior.bin ? json_integer(node->prior.bin - 3) : NULL, "manual",
                      node->prior.manual ? json_real(prior_manual(node->prior)) : NULL, "trust",
                      json_real(*trust)));
    }
    return paths;
}

static GArray *mean_parts(const Reply *reply, int hop)
{
    GArray *means = parts_of_hop(reply->programs[0], reply->example, hop);
    for (int member = 1; member < reply->members; member++) {
        g_autoptr(GArray) parts = parts_of_hop(reply->programs[member], reply->example, hop);
        for (guint k = 0; k < parts->len; k++) {
            float *mean = g_array_index(means, Part, k).values;
            const float *own = g_array_index(parts, Part, k).values;
            for (int i = 0; i < reply->sample->length; i++)
                mean[i] += (own[i] - mean[i]) / (float)(member + 1);
        }
    }
    return means;
}

static json_t *parts_of(const Explaining *explaining, const Reply *reply)
{
    json_t *hops = json_array();
    for (guint hop = 0; hop < reply->programs[0]->tape->taps[TAP_ATTENTION]->len; hop++) {
        g_autoptr(GArray) parts = mean_parts(reply, (int)hop);
        json_t *listed = json_object(), *shares = json_object();
        for (guint i = 0; i < parts->len; i++) {
            const Part *part = &g_array_index(parts, Part, i);
            json_object_set_new(part->share ? shares : listed, part->name,
                                by_word(explaining, reply->index, part->values, json_null()));
        }
        json_object_set_new(listed, "shares", shares);
        json_array_append_new(hops, listed);
    }
    return hops;
}

static void answer_explain(const Reply *reply, void *data)
{
    const Explaining *explaining = data;
    const Model *model = explaining->predictor->model;
    const Sample *sample = reply->sample;
    int index = reply->index;
    json_t *row = json_array_get(explaining->rows, index);
    const float *p = reply->probabilities;
    int label = likeliest(p, model->label_count);
    json_object_set_new(row, "label", json_string(model->labels[label]));
    json_object_set_new(row, "probabilities", predictor_probabilities(explaining->predictor, p));

    json_t *hops = json_array();
    for (guint hop = 0; hop < model->tape->taps[TAP_ATTENTION]->len; hop++) {
        g_autofree float *weights =
            mean_tap(reply, TAP_ATTENTION, (int)hop, reply->example, sample->length);
        json_array_append_new(hops, by_word(explaining, index, weights, json_real(0)));
    }
    const char *method = method_names[explaining->inquiry.method];
    if (explaining->effects) {
        explaining->effects[index] =
            (Effects){label, p[label], .by_word = g_new0(float, sample->length)};
    } else if (reply->programs[0]->purpose == PURPOSE_SALIENCY) {
        g_autofree float *shares = saliency(reply);
        json_array_append_new(hops, by_word(explaining, index, shares, json_real(0)));
        method = "saliency";
    }
    json_object_set_new(row, "method", json_string(method));
    json_object_set_new(row, "attention", hops);
    if (explaining->inquiry.parts)
        json_object_set_new(row, "parts", parts_of(explaining, reply));
    if (model_has_paths(model))
        json_object_set_new(row, "paths", paths_of(reply));
}

static bool add_effects(const Explaining *explaining, GError **error)
{
    bool integrated = explaining->inquiry.method == METHOD_INTEGRATED;
    if (!(integrated ? effects_integrate : effects_leave_one_out)(
            explaining->predictor, explaining->corpus, explaining->effects, error))
        return false;
    for (int i = 0; i < corpus_size(explaining->corpus); i++) {
        const Effects *effects = &explaining->effects[i];
        json_t *row = json_array_get(explaining->rows, i);
        json_object_set_new(row, "effects", by_word(explaining, i, effects->by_word, json_null()));
        if (!integrated)
            continue;
        json_object_set_new(row, "baseline", json_real(effects->baseline));
        json_object_set_new(row, "missed", json_real(effects->missed));
    }
    return true;
}

static bool answer_all(Explaining explaining, GError **error)
{
    const Predictor *predictor = explaining.predictor;
    int count = corpus_size(explaining.corpus);
    g_autofree Effects *effects = explaining.effects =
        explaining.inquiry.method == METHOD_ATTENTION ? NULL : g_new0(Effects, count);
    bool attends = predictor->model->tape->taps[TAP_ATTENTION]->len > 0;
    bool answered = inference_once(predictor, attends ? PURPOSE_ANSWER : PURPOSE_SALIENCY,
                                   explaining.corpus, answer_explain, &explaining, error) &&
                    (!effects || add_effects(&explaining, error));
    for (int i = 0; effects && i < count; i++)
        g_free(effects[i].by_word);
    return answered;
}

json_t *predictor_explain(const Predictor *predictor, const GArray *examples, Inquiry inquiry,
                          GError **error)
{
    g_autoptr(Corpus) corpus = corpus_new();
    g_autoptr(Tokens) tokens = tokens_new();
    json_auto_t *rows = json_array();
    for (guint i = 0; i < examples->len; i++) {
        const Example *example = &g_array_index(examples, Example, i);
        g_autofree char *objection = predictor_objection(predictor, example);
        if (objection) {
            (void)FAIL(error, "%s", objection);
            return NULL;
        }
        model_encode(predictor->model, example, tokens, corpus)->label = NO_LABEL;
        json_array_append_new(rows, describe(predictor->model, example, tokens));
    }
    return answer_all((Explaining){predictor, inquiry, corpus, rows, NULL}, error)
               ? json_incref(rows)
               : NULL;
}

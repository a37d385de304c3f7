#include "engine/predictor.h"

#include "engine/inference.h"

const char *const method_names[] = {"attention", "leave-one-out", "integrated-gradients", NULL};

Predictor *predictor_new(Model *model, Weights *weights)
{
    return g_memdup2(&(Predictor){model_ref(model), weights, 1}, sizeof(Predictor));
}

Predictor *predictor_ref(Predictor *predictor)
{
    predictor->references++;
    return predictor;
}

void predictor_unref(Predictor *predictor)
{
    if (--predictor->references > 0)
        return;
    weights_free(predictor->weights);
    model_unref(predictor->model);
    g_free(predictor);
}

char *predictor_objection(const Predictor *predictor, const Example *example)
{
    const Model *model = predictor->model;
    if (model->settings->task != TASK_CATEGORY || model_category(model, example->aspect))
        return NULL;
    enum { MOST_LISTED = 12 };
    if (g_strv_length(model->categories) <= MOST_LISTED) {
        g_autofree char *known = g_strjoinv(", ", model->categories);
        return g_strdup_printf("the model has no category \"%s\"; it knows %s", example->aspect,
                               known);
    }
    const char *nearest = nearest_name(example->aspect, (const char *const *)model->categories);
    return g_strdup_printf("the model has no category \"%s\"; it has others, such as %s",
                           example->aspect, nearest ? nearest : model->categories[0]);
}

json_t *predictor_probabilities(const Predictor *predictor, const float *probabilities)
{
    json_t *by_label = json_object();
    for (int k = 0; k < predictor->model->label_count; k++)
        json_object_set_new(by_label, predictor->model->labels[k], json_real(probabilities[k]));
    return by_label;
}

typedef struct {
    const Predictor *predictor;
    const Corpus *corpus;
    json_t *rows;
} Explaining;

/* The part of an explanation that needs no weights. */
static json_t *describe(const Model *model, const Example *example, const Tokens *tokens)
{
    json_t *words = json_array();
    json_t *unknown = json_array();
    for (guint i = 0; i < tokens->list->len; i++) {
        const Token *token = &g_array_index(tokens->list, Token, i);
        json_array_append_new(
            words, json_stringn(example->text + token->begin, token->end - token->begin));
        if (vocabulary_find(model->vocabulary, tokens_word(tokens, (int)i)) == WORD_UNKNOWN)
            json_array_append_new(unknown, json_integer(i));
    }
    json_t *term =
        tokens->term_length ? json_pack("[ii]", tokens->term, tokens->term_length) : NULL;
    return json_pack("{ss ss? sn sn so so? so}", "text", example->text, "aspect", example->aspect,
                     "label", "probabilities", "words", words, "term", term, "unknown", unknown);
}

/* A weight for each of a text's words; those beyond the length cap get none. */
static json_t *by_word(const float *weights, const Sample *sample, int words)
{
    json_t *list = json_array();
    for (int i = -sample->cut; i < words - sample->cut; i++)
        json_array_append_new(
            list, json_real(i >= 0 && i < sample->length && isfinite(weights[i]) ? weights[i] : 0));
    return list;
}

static float *saliency(const Program *program, int example, int length)
{
    const Buffer *input = program_tapped(program, TAP_INPUT, 0);
    int first = program->batch->extent[EXTENT_TOKENS].first[example];
    float *share = g_new0(float, length);
    double total = 0;
    for (int i = 0; i < length; i++) {
        double effect = 0;
        for (int k = 0; k < input->shape->columns; k++)
            effect += (double)input->row[first + i][k] * input->gradient[first + i][k];
        total += share[i] = (float)fabs(effect);
    }
    for (int i = 0; i < length && total > 0; i++)
        share[i] = (float)(share[i] / total);
    return share;
}

static json_t *paths_of(const Program *program, int example, const Sample *sample)
{
    const Batch *batch = program->batch;
    const int32_t *first = batch->extent[EXTENT_NODES].first;
    json_t *paths = json_array();
    for (int row = first[example]; row < first[example + 1]; row++) {
        const Node *node = &batch->node[row];
        if (node->kind != NODE_MERGE)
            continue;
        int end = sample->cut + node->token - batch->extent[EXTENT_TOKENS].first[example] + 1;
        json_array_append_new(
            paths,
            json_pack("{s[ii] so? so? so?}", "words", end - node->length, node->length, "pmi",
                      node->prior.bin ? json_integer(node->prior.bin - 3) : NULL, "manual",
                      node->prior.manual ? json_real(prior_manual(node->prior)) : NULL, "trust",
                      json_real(*program_tap(program, TAP_TRUST, 0, row))));
    }
    return paths;
}

static void answer_explain(const Program *program, int example, int index, void *data)
{
    const Explaining *explaining = data;
    const Model *model = explaining->predictor->model;
    const Sample *sample = corpus_sample(explaining->corpus, index);
    json_t *row = json_array_get(explaining->rows, index);
    const float *p = program_tap(program, TAP_PROBABILITIES, 0, example);
    json_object_set_new(row, "label", json_string(model->labels[likeliest(p, model->label_count)]));
    json_object_set_new(row, "probabilities", predictor_probabilities(explaining->predictor, p));

    int words = (int)json_array_size(json_object_get(row, "words"));
    json_t *hops = json_array();
    for (guint hop = 0; hop < model->tape->taps[TAP_ATTENTION]->len; hop++)
        json_array_append_new(
            hops, by_word(program_tap(program, TAP_ATTENTION, (int)hop, example), sample, words));
    if (program->purpose == PURPOSE_SALIENCY) {
        g_autofree float *shares = saliency(program, example, sample->length);
        json_array_append_new(hops, by_word(shares, sample, words));
    }
    json_object_set_new(
        row, "method",
        json_string(program->purpose == PURPOSE_SALIENCY ? "saliency" : "attention"));
    json_object_set_new(row, "attention", hops);
    if (model->lexicon)
        json_object_set_new(row, "paths", paths_of(program, example, sample));
}

json_t *predictor_explain(const Predictor *predictor, const GArray *examples,
                          Inquiry inquiry G_GNUC_UNUSED, GError **error)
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
    bool attends = predictor->model->tape->taps[TAP_ATTENTION]->len > 0;
    g_autoptr(Inference) inference = inference_new(predictor->model, predictor->weights,
                                                   attends ? PURPOSE_ANSWER : PURPOSE_SALIENCY);
    Explaining explaining = {predictor, corpus, rows};
    return inference_run(inference, corpus, 1, answer_explain, &explaining, error)
               ? json_incref(rows)
               : NULL;
}

#include "engine/predictor.h"

#include "engine/inference.h"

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
    for (guint hop = 0; hop < model->tape->taps[TAP_ATTENTION]->len; hop++) {
        const float *attention = program_tap(program, TAP_ATTENTION, (int)hop, example);
        json_t *weights = json_array();
        for (int i = -sample->cut; i < words - sample->cut; i++) /* words beyond the cap get none */
            json_array_append_new(weights,
                                  json_real(i >= 0 && i < sample->length ? attention[i] : 0));
        json_array_append_new(hops, weights);
    }
    json_object_set_new(row, "attention", hops);
}

json_t *predictor_explain(const Predictor *predictor, const GArray *examples, GError **error)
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
        model_encode(predictor->model, example, tokens, corpus);
        json_array_append_new(rows, describe(predictor->model, example, tokens));
    }
    g_autoptr(Inference) inference = inference_new(predictor->model, predictor->weights);
    Explaining explaining = {predictor, corpus, rows};
    return inference_run(inference, corpus, 1, answer_explain, &explaining, error)
               ? json_incref(rows)
               : NULL;
}

/* Explaining sentences: once on request, and again for the attention panel whenever the selected
 * run's weights move. */
#include "datasets/marks.h"
#include "sessions/state.h"

#include <string.h>

static const char *string_at(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static json_t *sentence_new(const char *text, const char *aspect)
{
    return json_pack("{ss ss?}", "text", text, "aspect", aspect);
}

/* ---- On a job's thread. A request is {"run", "sentences", "samples"}. ---- */

static json_t *explain_examples(const Predictor *predictor, const GArray *examples, json_t *request,
                                GError **error)
{
    json_t *rows = predictor_explain(predictor, examples, (Inquiry){0}, error);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_set_new(json_array_get(rows, i), "run", json_string(string_at(request, "run")));
    return rows;
}

static json_t *explain_sentence(const Predictor *predictor, json_t *sentence, json_t *request,
                                GError **error)
{
    Task task = predictor->model->settings->task;
    g_autoptr(Marked) marked =
        marked_parse(string_at(sentence, "text"), string_at(sentence, "aspect"), task, error);
    if (!marked)
        return NULL;
    if (marked->examples->len == 0) {
        g_autoptr(Tokens) tokens = tokens_new();
        g_autoptr(Corpus) unused = corpus_new();
        model_encode_found(predictor->model, marked->text, tokens, unused, marked->examples,
                           marked->store);
    }
    if (marked->examples->len > 0)
        return explain_examples(predictor, marked->examples, request, error);
    if (task == TASK_TERM)
        (void)FAIL(error, "the text has no term that the model knows; mark one with brackets, as "
                          "in \"Nice [place]\"");
    else
        (void)FAIL(error,
                   "the model finds none of its categories in the text; name one, as in aspect=%s",
                   predictor->model->categories[0]);
    return NULL;
}

static json_t *explain_samples(const Predictor *predictor, json_t *request)
{
    g_autoptr(GArray) examples = g_array_new(false, false, sizeof(Example));
    size_t i;
    json_t *sample;
    json_array_foreach (json_object_get(request, "samples"), i, sample) {
        Example example = {.text = string_at(sample, "text"),
                           .aspect = string_at(sample, "aspect")};
        if (example.text &&
            json_unpack(sample, "{si si}", "begin", &example.begin, "end", &example.end) == 0 &&
            example.begin >= 0 && example.begin <= example.end &&
            (size_t)example.end <= strlen(example.text))
            g_array_append_val(examples, example);
    }
    json_t *rows = explain_examples(predictor, examples, request, NULL);
    return rows ? rows : json_array();
}

static json_t *answer_one(const Predictor *predictor, void *request,
                          Progress *progress G_GNUC_UNUSED, GError **error)
{
    return explain_sentence(predictor, json_array_get(json_object_get(request, "sentences"), 0),
                            request, error);
}

/* A sentence that this model cannot answer, such as one pinned for another task, is left out. */
static json_t *answer_panel(const Predictor *predictor, void *request,
                            Progress *progress G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    json_auto_t *all = json_array();
    size_t i;
    json_t *sentence;
    json_array_foreach (json_object_get(request, "sentences"), i, sentence) {
        json_auto_t *rows = explain_sentence(predictor, sentence, request, NULL);
        for (size_t r = 0; json_object_get(sentence, "pinned") && r < json_array_size(rows); r++)
            json_object_set_new(json_array_get(rows, r), "pinned", json_true());
        json_array_extend(all, rows);
    }
    return json_array_size(all) ? json_incref(all) : explain_samples(predictor, request);
}

static void free_request(void *request)
{
    json_decref(request);
}

/* ---- The panel ---- */

/* The index of the pin with this text, and this aspect too if `exactly`; or -1. */
static int find_pin(const Attention *attention, json_t *sentence, bool exactly)
{
    size_t i;
    json_t *pin;
    json_array_foreach (attention->pins, i, pin)
        if (exactly ? json_equal(pin, sentence)
                    : json_equal(json_object_get(pin, "text"), json_object_get(sentence, "text")))
            return (int)i;
    return -1;
}

static json_t *panel_request(const Attention *attention, const Run *run)
{
    json_t *sentences = json_deep_copy(attention->pins);
    for (size_t i = 0; i < json_array_size(sentences); i++)
        json_object_set_new(json_array_get(sentences, i), "pinned", json_true());
    if (attention->explained && find_pin(attention, attention->explained, true) < 0)
        json_array_insert_new(sentences, 0, json_deep_copy(attention->explained));
    return json_pack("{ss so so?}", "run", run->name, "sentences", sentences, "samples",
                     json_deep_copy(run->link->samples));
}

static void set_rows(Workbench *workbench, json_t *rows)
{
    json_decref(workbench->attention.rows);
    workbench->attention.rows = rows ? json_incref(rows) : json_array();
    workbench->revision++;
}

static void refreshed(Job *job, void *data)
{
    Workbench *workbench = data;
    set_rows(workbench, job_value(job));
    workbench->attention.refreshing = false;
    if (workbench->attention.stale)
        attention_refresh(workbench);
}

void attention_refresh(Workbench *workbench)
{
    Attention *attention = &workbench->attention;
    attention->stale = attention->refreshing;
    if (!workbench->watched || workbench->closing || attention->refreshing)
        return;
    Run *run = workbench->selected;
    if (!run) {
        set_rows(workbench, NULL);
        return;
    }
    attention->refreshing = true;
    g_autoptr(Job) job = question_ask(
        workbench, run, (Question){answer_panel, panel_request(attention, run), free_request});
    job_then(job, refreshed, workbench);
}

void attention_show(Workbench *workbench, const char *text, const char *aspect)
{
    json_decref(workbench->attention.explained);
    workbench->attention.explained = sentence_new(text, aspect);
    attention_refresh(workbench);
}

void attention_clear(Attention *attention)
{
    json_decref(attention->explained);
    json_decref(attention->pins);
    json_decref(attention->rows);
}

json_t *workbench_attention(const Workbench *workbench)
{
    return workbench->attention.rows;
}

/* ---- explain ---- */

typedef struct {
    Run *run;
    json_t *sentence;
} Explained;

static void explained(Job *job, void *data)
{
    g_autofree Explained *what = data;
    json_auto_t *sentence = what->sentence;
    Workbench *workbench = what->run->link->workbench;
    if (!job_value(job))
        return;
    if (workbench->watched)
        workbench_select(workbench, what->run);
    attention_show(workbench, string_at(sentence, "text"), string_at(sentence, "aspect"));
}

Job *workbench_explain(Workbench *workbench, Run *run, const char *text, const char *aspect)
{
    json_t *request =
        json_pack("{ss s[o]}", "run", run->name, "sentences", sentence_new(text, aspect));
    Job *job = question_ask(workbench, run, (Question){answer_one, request, free_request});
    job_then(job, explained,
             g_memdup2(&(Explained){run, sentence_new(text, aspect)}, sizeof(Explained)));
    return job;
}

/* ---- Pins. Each change starts from the file, which another process may have changed. ---- */

static char *pins_path(const Workbench *workbench)
{
    return g_build_filename(workbench->workspace->folder, "pins.json", NULL);
}

static bool read_pins(Workbench *workbench, GError **error)
{
    g_autofree char *path = pins_path(workbench);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    json_auto_t *saved = load_json(path, error);
    if (!saved)
        return false;
    json_array_clear(workbench->attention.pins);
    size_t i;
    json_t *pin;
    json_array_foreach (json_object_get(saved, "pins"), i, pin)
        if (string_at(pin, "text"))
            json_array_append(workbench->attention.pins, pin);
    return true;
}

static bool write_pins(Workbench *workbench, GError **error)
{
    g_autofree char *path = pins_path(workbench);
    json_auto_t *saved = json_pack("{sO}", "pins", workbench->attention.pins);
    attention_refresh(workbench);
    return store_json(path, saved, error);
}

void attention_load_pins(Workbench *workbench)
{
    g_autoptr(GError) error = NULL;
    if (!read_pins(workbench, &error))
        workbench_note(workbench, "%s", error->message);
}

bool workbench_pin(Workbench *workbench, const char *text, const char *aspect, GError **error)
{
    Attention *attention = &workbench->attention;
    json_auto_t *sentence = text ? sentence_new(text, aspect) : json_incref(attention->explained);
    if (!sentence)
        return FAIL_USAGE(error, "nothing has been explained yet; give the sentence to pin");
    g_autoptr(Marked) marked = marked_parse(string_at(sentence, "text"), NULL, TASK_TERM, error);
    if (!marked || !read_pins(workbench, error))
        return false;
    if (find_pin(attention, sentence, true) < 0)
        json_array_append(attention->pins, sentence);
    return write_pins(workbench, error);
}

bool workbench_unpin(Workbench *workbench, const char *text, GError **error)
{
    Attention *attention = &workbench->attention;
    if (!read_pins(workbench, error))
        return false;
    json_auto_t *sentence = text ? sentence_new(text, NULL) : NULL;
    if (!sentence)
        json_array_clear(attention->pins);
    else if (find_pin(attention, sentence, false) < 0)
        return FAIL(error, "\"%s\" is not pinned; unpin alone drops every pin", text);
    for (int at; sentence && (at = find_pin(attention, sentence, false)) >= 0;)
        json_array_remove(attention->pins, at);
    return write_pins(workbench, error);
}

#include "sessions/attention/answers.h"

#include "datasets/marks.h"
#include "sessions/fields.h"
#include "sessions/state.h"

/* How many aspects a view offers, as it must keep up with the keys in a text of any length. */
enum { MOST_OFFERED = 16 };

typedef struct {
    char *name;
    Loan loan;
    Moment moment;
    const Predictor *predictor;
    GError *absence; /* why there is none */
} Witness;

typedef struct {
    Asked asked;
    Cores *cores;
    int count;
    Witness witnesses[];
} Hearing;

/* One sentence, as the models of one task are asked it. */
typedef struct {
    Marked *marked;
    GError *error;
} Parsed;

static Task task_of(const Witness *witness)
{
    return witness->predictor ? (Task)witness->predictor->model->settings->task : TASK_AUTO;
}

static bool has_aspect(const GArray *examples, guint count, const Example *example)
{
    for (guint i = 0; i < count; i++) {
        const Example *other = &g_array_index(examples, Example, i);
        if (other->begin == example->begin && g_str_equal(other->aspect, example->aspect))
            return true;
    }
    return false;
}

/* Every model is asked about whatever any of them finds, so that their rows can be compared. */
static void find_aspects(const Hearing *hearing, Task task, Marked *marked)
{
    g_autoptr(Tokens) tokens = tokens_new();
    g_autoptr(Corpus) unused = corpus_new();
    GArray *examples = marked->examples;
    for (const Witness *w = hearing->witnesses; w < hearing->witnesses + hearing->count; w++)
        if (task_of(w) == task)
            model_encode_found(w->predictor->model, marked->text, tokens, unused, examples,
                               marked->store);
    for (guint i = examples->len; i--;)
        if (has_aspect(examples, i, &g_array_index(examples, Example, i)))
            g_array_remove_index(examples, i);
    if (hearing->asked.lenient)
        g_array_set_size(examples, MIN(examples->len, MOST_OFFERED));
}

/* A model of whole messages has no use for marks, and must not take them for words. */
static char *text_for(Task task, const char *typed)
{
    g_autoptr(Marked) marked =
        task == TASK_MESSAGE ? marked_parse(typed, NULL, TASK_TERM, NULL) : NULL;
    return g_strdup(marked ? marked->text : typed);
}

static Parsed parse_sentence(const Hearing *hearing, Task task, json_t *sentence)
{
    Parsed parsed = {0};
    g_autofree char *text = text_for(task, text_at(sentence, "text"));
    const char *aspect = json_string_value(json_object_get(sentence, "aspect"));
    parsed.marked = marked_parse(text, aspect, task, &parsed.error);
    if (parsed.marked && !parsed.marked->examples->len)
        find_aspects(hearing, task, parsed.marked);
    return parsed;
}

static json_t *objection_row(const Witness *witness, const Example *example, const char *objection)
{
    g_autoptr(Tokens) tokens = tokens_new();
    tokens_split(tokens, example);
    json_t *words = json_array(), *unknown = json_array();
    g_autofree int32_t *ids = g_new(int32_t, tokens->list->len);
    if (witness->predictor)
        model_words(witness->predictor->model, tokens, ids);
    for (guint i = 0; i < tokens->list->len; i++) {
        const Token *token = &g_array_index(tokens->list, Token, i);
        json_array_append_new(
            words, json_stringn(example->text + token->begin, token->end - token->begin));
        if (witness->predictor && ids[i] == WORD_UNKNOWN)
            json_array_append_new(unknown, json_integer(i));
    }
    g_autofree char *valid = g_utf8_make_valid(objection, -1);
    return json_pack("{ss ss? so so ss}", "text", example->text, "aspect", example->aspect, "words",
                     words, "unknown", unknown, "objection", valid);
}

/* To the sentence as a whole. */
static void add_objection(json_t *rows, const Witness *witness, json_t *sentence,
                          const char *objection)
{
    g_autoptr(Marked) marked = marked_parse(text_at(sentence, "text"), NULL, TASK_TERM, NULL);
    Example example = {.text = marked ? marked->text : ""};
    json_array_append_new(rows, objection_row(witness, &example, objection));
}

/* A view says this at nearly every sentence's first words, so it must not read as an error. */
static char *want_of_aspect(const Model *model, bool lenient)
{
    if (lenient)
        return g_strdup(model->settings->task == TASK_TERM
                            ? "no known term; [bracket] or choose one"
                            : "no category found; choose one");
    if (model->settings->task == TASK_TERM)
        return g_strdup("the text has no term that the model knows; mark one with brackets, as in "
                        "\"Nice [place]\"");
    return g_strdup_printf(
        "the model finds none of its categories in the text; name one, as in aspect=%s",
        model->categories[0]);
}

static void explain_examples(json_t *rows, const Witness *witness, const GArray *examples,
                             Inquiry inquiry)
{
    g_autoptr(GArray) welcome = g_array_new(false, false, sizeof(Example));
    json_auto_t *objections = json_array();
    for (guint i = 0; i < examples->len; i++) {
        const Example *example = &g_array_index(examples, Example, i);
        g_autofree char *objection = predictor_objection(witness->predictor, example);
        if (objection)
            json_array_append_new(objections, objection_row(witness, example, objection));
        else
            g_array_append_vals(welcome, example, 1);
    }
    g_autoptr(GError) error = NULL;
    json_auto_t *answers = predictor_explain(witness->predictor, welcome, inquiry, &error);
    if (error)
        json_array_append_new(rows,
                              objection_row(witness, (Example *)examples->data, error->message));
    json_array_extend(rows, answers);
    json_array_extend(rows, objections);
}

static void sign_rows(json_t *rows, size_t first, const Witness *witness, json_t *sentence)
{
    for (size_t i = first; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_object_set_new(row, "run", json_string(witness->name));
        if (witness->moment.predictor)
            json_object_set_new(row, "epoch", json_real(witness->moment.epoch));
        if (json_object_get(sentence, "pinned"))
            json_object_set_new(row, "pinned", json_true());
    }
}

/* A pin that a lone model cannot answer, such as one for another task, is left out. */
static void drop_objections(json_t *rows, size_t first)
{
    for (size_t i = json_array_size(rows); i-- > first;)
        if (json_object_get(json_array_get(rows, i), "objection"))
            json_array_remove(rows, i);
}

static void hear_sentence(const Hearing *hearing, json_t *sentence, json_t *rows)
{
    Parsed parses[TASK_MESSAGE + 1] = {0};
    for (const Witness *w = hearing->witnesses; w < hearing->witnesses + hearing->count; w++) {
        size_t first = json_array_size(rows);
        Parsed *parsed = &parses[task_of(w)];
        if (w->predictor && !parsed->marked && !parsed->error)
            *parsed = parse_sentence(hearing, task_of(w), sentence);
        const GError *error = w->absence ?: parsed->error;
        if (w->predictor && parsed->marked && parsed->marked->examples->len) {
            explain_examples(rows, w, parsed->marked->examples, hearing->asked.inquiry);
        } else {
            g_autofree char *want =
                error ? NULL : want_of_aspect(w->predictor->model, hearing->asked.lenient);
            add_objection(rows, w, sentence, error ? error->message : want);
        }
        if (hearing->count == 1 && json_object_get(sentence, "pinned"))
            drop_objections(rows, first);
        sign_rows(rows, first, w, sentence);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(parses); i++) {
        marked_free(parses[i].marked);
        g_clear_error(&parses[i].error);
    }
}

/* They are the first model's, so those of another task sit them out. */
static void hear_samples(const Hearing *hearing, json_t *rows)
{
    g_autoptr(GArray) examples = g_array_new(false, false, sizeof(Example));
    size_t i;
    json_t *sample;
    json_array_foreach (hearing->asked.samples, i, sample) {
        Example example = {.text = json_string_value(json_object_get(sample, "text")),
                           .aspect = json_string_value(json_object_get(sample, "aspect"))};
        if (example.text &&
            json_unpack(sample, "{si si}", "begin", &example.begin, "end", &example.end) == 0 &&
            example.begin >= 0 && example.begin <= example.end &&
            (size_t)example.end <= strlen(example.text))
            g_array_append_val(examples, example);
    }
    for (const Witness *w = hearing->witnesses; w < hearing->witnesses + hearing->count; w++) {
        size_t first = json_array_size(rows);
        if (examples->len && w->predictor && task_of(w) == task_of(hearing->witnesses))
            explain_examples(rows, w, examples, hearing->asked.inquiry);
        sign_rows(rows, first, w, NULL);
    }
}

/* One model must answer all that it is asked; of several, one must answer something. */
static bool check_answered(const Hearing *hearing, json_t *rows, GError **error)
{
    const char *objection = NULL;
    bool answered = false;
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        const char *own = json_string_value(json_object_get(row, "objection"));
        objection = objection ?: own;
        answered |= !own;
    }
    return !objection || (answered && hearing->count > 1) || FAIL(error, "%s", objection);
}

static json_t *hear(void *data, Progress *progress, GError **error)
{
    Hearing *hearing = data;
    for (Witness *w = hearing->witnesses; w < hearing->witnesses + hearing->count; w++)
        if (!w->absence)
            w->predictor = w->moment.predictor ?: loan_open(&w->loan, &w->absence);
    const Witness *first = hearing->witnesses;
    if (!hearing->asked.lenient && hearing->count == 1 && first->absence)
        return g_propagate_error(error, g_error_copy(first->absence)), NULL;

    json_auto_t *rows = json_array();
    cores_join(hearing->cores); /* so that runs make way: somebody is waiting */
    for (size_t i = 0; i < json_array_size(hearing->asked.sentences) && !progress->cancelled; i++)
        hear_sentence(hearing, json_array_get(hearing->asked.sentences, i), rows);
    if (!json_array_size(rows))
        hear_samples(hearing, rows);
    cores_leave(hearing->cores);
    return hearing->asked.lenient || check_answered(hearing, rows, error) ? json_incref(rows)
                                                                          : NULL;
}

static void adjourn(void *data)
{
    g_autofree Hearing *hearing = data;
    for (Witness *w = hearing->witnesses; w < hearing->witnesses + hearing->count; w++) {
        loan_return(&w->loan);
        g_clear_pointer(&w->moment.predictor, predictor_unref);
        g_clear_error(&w->absence);
        g_free(w->name);
    }
    json_decref(hearing->asked.sentences);
    json_decref(hearing->asked.samples);
}

Job *answers_start(Workbench *workbench, Asked asked)
{
    Hearing *hearing = g_malloc0(sizeof(Hearing) + asked.runs->len * sizeof(Witness));
    *hearing = (Hearing){asked, &workbench->cores, asked.runs->len};
    for (int i = 0; i < hearing->count; i++) {
        Witness *witness = &hearing->witnesses[i];
        Run *run = asked.runs->pdata[i];
        witness->name = g_strdup(run->name);
        if (asked.moments && asked.moments[i].predictor)
            witness->moment =
                (Moment){asked.moments[i].epoch, predictor_ref(asked.moments[i].predictor)};
        else
            loan_take(&witness->loan, run, &witness->absence);
    }
    return workbench_start_job(workbench, hear, hearing, adjourn);
}

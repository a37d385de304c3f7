/* A view's sentence as it is typed, and the aspect that is chosen in it.
 *
 * Chosen words are kept beside the text, as a "term" and which "ordinal" of it is meant, so that
 * the choice outlasts edits elsewhere in the sentence. They take the place of its brackets. */
#include "datasets/marks.h"
#include "sessions/attention/link.h"
#include "sessions/fields.h"

json_t *sentence_new(const char *text, const char *aspect)
{
    return json_pack("{ss ss?}", "text", text, "aspect", aspect);
}

static const char *aspect_of(json_t *sentence)
{
    return json_string_value(json_object_get(sentence, "aspect"));
}

static json_t *current(const Attention *attention)
{
    return attention->draft ?: attention->sentence;
}

/* The first of the models that has aspects, once it is in memory. */
static const Model *leading_model(const Attention *attention)
{
    const GPtrArray *held = attention->link->held;
    for (guint i = 0; i < held->len; i++) {
        const Predictor *predictor = ((Run *)held->pdata[i])->link->predictor;
        if (predictor && predictor->model->settings->task != TASK_MESSAGE)
            return predictor->model;
    }
    return NULL;
}

bool attention_has_aspects(const Attention *attention)
{
    const GPtrArray *held = attention->link->held;
    for (guint i = 0; i < held->len; i++)
        if (((Run *)held->pdata[i])->settings->task != TASK_MESSAGE)
            return true;
    return false;
}

const char *const *attention_categories(const Attention *attention)
{
    const Model *model = leading_model(attention);
    return model && model->settings->task == TASK_CATEGORY ? (const char *const *)model->categories
                                                           : NULL;
}

/* ---- Brackets ---- */

/* A bracket that is still open marks the next word; one that marks nothing is left out. */
static char *mend_brackets(const char *typed)
{
    GString *text = g_string_new(NULL);
    for (const char *at = typed; *at;) {
        size_t length = strcspn(at, "[]");
        g_string_append_len(text, at, length);
        at += length;
        if (!*at || *at++ == ']')
            continue;
        length = strcspn(at, "[]");
        bool closed = at[length] == ']';
        length = closed ? length : strcspn(at, "[] ,.!?;:");
        bool marks = strspn(at, " \t") < length;
        g_string_append_printf(text, marks ? "[%.*s]" : "%.*s", (int)length, at);
        at += length + closed;
    }
    return g_string_free(text, false);
}

static char *without_brackets(const char *typed)
{
    g_auto(GStrv) pieces = g_strsplit_set(typed, "[]", -1);
    return g_strjoinv("", pieces);
}

static char *with_brackets(const char *text, int begin, int end)
{
    return g_strdup_printf("%.*s[%.*s]%s", begin, text, end - begin, text + begin, text + end);
}

static bool find_choice(json_t *sentence, const char *bare, int32_t *begin, int32_t *end)
{
    return marks_find(bare, text_at(sentence, "term"), (int)number_at(sentence, "ordinal"), begin,
                      end);
}

json_t *attention_asked(const Attention *attention)
{
    json_t *sentence = current(attention);
    if (!sentence)
        return NULL;
    const char *typed = text_at(sentence, "text");
    g_autofree char *bare = without_brackets(typed);
    int32_t begin, end;
    g_autofree char *text = !attention_has_aspects(attention) ? g_strdup(typed)
                            : find_choice(sentence, bare, &begin, &end)
                                ? with_brackets(bare, begin, end)
                            : json_object_get(sentence, "unmarked") ? g_strdup(bare)
                                                                    : mend_brackets(typed);
    return sentence_new(text, aspect_of(sentence));
}

/* ---- Typing ---- */

static void replace(Attention *attention, json_t **place, json_t *sentence)
{
    json_decref(*place);
    *place = sentence;
    attention_reask(attention);
}

static int count_brackets(const char *text)
{
    int count = 0;
    while (*text)
        count += *text++ == '[';
    return count;
}

/* A choice holds from key to key, until a bracket is typed or taken out. */
static json_t *successor(json_t *draft, const char *text, const char *aspect)
{
    if (!json_object_get(draft, "chosen") || aspect ||
        count_brackets(text) != count_brackets(text_at(draft, "text")))
        return sentence_new(text, aspect);
    json_t *sentence = json_deep_copy(draft);
    json_object_set_new(sentence, "text", json_string(text));
    return sentence;
}

void attention_type(Attention *attention, const char *text, const char *aspect)
{
    json_auto_t *draft = text ? successor(attention->draft, text, aspect) : NULL;
    if (draft != attention->draft && !json_equal(draft, attention->draft))
        replace(attention, &attention->draft, json_incref(draft));
}

void attention_set_sentence(Attention *attention, const char *text, const char *aspect)
{
    json_auto_t *draft = g_steal_pointer(&attention->draft);
    bool same = g_str_equal(text_at(draft, "text"), text);
    replace(attention, &attention->sentence, successor(same ? draft : NULL, text, aspect));
}

/* The sentence of one of the rows, with its aspect. */
static json_t *sentence_of_row(json_t *row)
{
    const char *text = text_at(row, "text");
    int32_t begin, end;
    if (!json_is_array(json_object_get(row, "term")))
        return sentence_new(text, aspect_of(row));
    g_autofree char *marked = marks_find(text, text_at(row, "aspect"), 0, &begin, &end)
                                  ? with_brackets(text, begin, end)
                                  : g_strdup(text);
    return sentence_new(marked, NULL);
}

/* With no sentence of its own, a view takes up the first pin, or else the first that it shows. */
static bool take_up(Attention *attention, int row, GError **error)
{
    json_t *source = json_array_get(attention_rows(attention), MAX(row, 0));
    json_t *pin = row < 0 ? json_array_get(attention->pins, 0) : NULL;
    if (current(attention) && row < attention_own_rows(attention))
        return true;
    if (!source && !pin)
        return FAIL(error, "there is no such sentence; type one");
    json_decref(attention->sentence);
    attention->sentence = pin ? json_deep_copy(pin) : sentence_of_row(source);
    g_clear_pointer(&attention->draft, json_decref);
    return true;
}

char *attention_edit(Attention *attention, GError **error)
{
    if (!take_up(attention, -1, error))
        return NULL;
    json_t *draft = attention_asked(attention);
    json_object_set_new(draft, "chosen", json_true());
    replace(attention, &attention->draft, draft);
    return g_strdup(text_at(draft, "text"));
}

/* ---- Choosing. A range is of words or categories, from 0, and empty for no choice. ---- */

typedef struct {
    int first, end;
} Range;

static bool parse_range(const char *which, Range now, int count, Range *range, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(which, "..", 2);
    guint64 first = now.first + 1, last;
    if (!count || !*ends ||
        !g_ascii_string_to_unsigned(ends[1] ?: *ends, 10, 1, count, &last, NULL) ||
        (**ends && !g_ascii_string_to_unsigned(*ends, 10, 1, count, &first, NULL)))
        return FAIL_USAGE(error,
                          "%s is not next, previous, wider, narrower or all, nor numbers from 1 to "
                          "%d, as in 2 or 2..3",
                          which, count);
    if (!**ends && last < first)
        first = now.end;
    *range = (Range){MIN(first, last) - 1, MAX(first, last)};
    return true;
}

/* Past either end lies no choice, so a round of next comes back to where it began. */
static bool move(const char *which, Range now, int count, Range *range, GError **error)
{
    bool none = now.first == now.end;
    int before = none ? count : now.first;
    if (g_str_equal(which, "all"))
        *range = (Range){0};
    else if (g_str_equal(which, "next") || (none && g_str_equal(which, "wider")))
        *range = now.end < count ? (Range){now.end, now.end + 1} : (Range){0};
    else if (g_str_equal(which, "previous"))
        *range = before ? (Range){before - 1, before} : (Range){0};
    else if (g_str_equal(which, "wider"))
        *range = (Range){now.first, MIN(now.end + 1, count)};
    else if (g_str_equal(which, "narrower"))
        *range = now.end - now.first > 1 ? (Range){now.first, now.end - 1} : (Range){0};
    else
        return parse_range(which, now, count, range, error);
    return true;
}

static bool choose_category(json_t *sentence, const char *const *categories, const char *which,
                            GError **error)
{
    Range now = {0}, range;
    int count = 0;
    for (; categories[count]; count++)
        if (!g_ascii_strcasecmp(categories[count], text_at(sentence, "aspect")))
            now = (Range){count, count + 1};
    if (!move(which, now, count, &range, error))
        return false;
    json_object_set_new(sentence, "aspect",
                        range.end ? json_string(categories[range.end - 1]) : json_null());
    return true;
}

/* The words that are chosen, or else those of the only brackets. */
static Range chosen_words(const Attention *attention, const GArray *tokens)
{
    json_auto_t *asked = attention_asked(attention);
    g_autoptr(Marked) marked =
        marked_parse(text_at(asked, "text"), aspect_of(asked), TASK_TERM, NULL);
    Range range = {0};
    for (guint i = 0; marked && marked->examples->len == 1 && i < tokens->len; i++) {
        const Example *term = (Example *)marked->examples->data;
        const Token *token = &g_array_index(tokens, Token, i);
        range.first += token->end <= term->begin;
        range.end += token->begin < term->end;
    }
    return range;
}

static void keep_words(json_t *sentence, const char *bare, int32_t begin, int32_t end)
{
    g_autofree char *term = g_strndup(bare + begin, end - begin);
    int ordinal = 0;
    for (int32_t from, to; marks_find(bare, term, ordinal, &from, &to) && from < begin;)
        ordinal++;
    json_object_update_new(sentence, json_pack("{ss si}", "term", term, "ordinal", ordinal));
}

static bool choose_words(const Attention *attention, const char *which, GError **error)
{
    json_t *sentence = current(attention);
    g_autofree char *bare = without_brackets(text_at(sentence, "text"));
    g_autoptr(Tokens) tokens = tokens_new();
    tokens_split(tokens, &(Example){.text = bare});
    Range range;
    if (!move(which, chosen_words(attention, tokens->list), tokens->list->len, &range, error))
        return false;
    json_object_del(sentence, "term");
    json_object_set_new(sentence, "aspect", json_null());
    const Token *list = (Token *)tokens->list->data;
    if (range.end)
        keep_words(sentence, bare, list[range.first].begin, list[range.end - 1].end);
    return true;
}

bool attention_choose(Attention *attention, const char *which, int row, GError **error)
{
    if (!attention_has_aspects(attention))
        return FAIL(error, "no model here has aspects");
    const char *const *categories = attention_categories(attention);
    if (!take_up(attention, row, error) ||
        !(categories ? choose_category(current(attention), categories, which, error)
                     : choose_words(attention, which, error)))
        return false;
    json_t *sentence = current(attention);
    json_object_set_new(sentence, "chosen", json_true());
    if (categories && aspect_of(sentence))
        json_object_set_new(sentence, "unmarked", json_true());
    else
        json_object_del(sentence, "unmarked");
    attention_reask(attention);
    return true;
}

#include "datasets/marks.h"

#include "datasets/bounds.h"
#include "datasets/tokens.h"
#include "datasets/unicode.h"

static bool is_word_boundary(const char *text, const char *at)
{
    if (at == text || unicode_kind(at) != CHARACTER_WORD)
        return true;
    const char *before = g_utf8_prev_char(at);
    if (*at & 0x80 && g_unichar_ismark(g_utf8_get_char(at)))
        return false;
    return unicode_kind(before) != CHARACTER_WORD || unicode_is_unspaced(before) ||
           unicode_is_unspaced(at);
}

static bool find_spelling(const char *text, const char *term, int ordinal, Span *found)
{
    size_t length = strlen(term);
    for (const char *at = text; (at = strstr(at, term)); at++)
        if (is_word_boundary(text, at) && is_word_boundary(text, at + length) && !ordinal--) {
            *found = (Span){at, at + length};
            return true;
        }
    return false;
}

static bool find_tokens(const char *text, const char *term, int ordinal, Span *found)
{
    g_autoptr(Tokens) all = tokens_new(), wanted = tokens_new();
    tokens_split(all, &(Example){.text = text});
    tokens_split(wanted, &(Example){.text = term});
    const GString *words = wanted->words;
    const Token *tokens = (Token *)all->list->data;
    guint count = wanted->list->len;
    for (guint i = 0; count && i + count <= all->list->len; i++)
        if (tokens[i].word + words->len <= all->words->len &&
            !memcmp(tokens_word(all, i), words->str, words->len) && !ordinal--) {
            *found = (Span){text + tokens[i].begin, text + tokens[i + count - 1].end};
            return true;
        }
    return false;
}

bool marks_find(const char *text, const char *term, int ordinal, int32_t *begin, int32_t *end)
{
    Span found;
    if (!*term ||
        !(find_spelling(text, term, ordinal, &found) || find_tokens(text, term, ordinal, &found)))
        return false;
    *begin = found.begin - text;
    *end = found.end - text;
    return true;
}

static void add_example(Marked *marked, Span aspect, int32_t begin, int32_t end)
{
    Example example = {.begin = begin, .end = end};
    example.aspect = g_string_chunk_insert_len(marked->store, aspect.begin, span_length(aspect));
    g_array_append_val(marked->examples, example);
}

/* Copies the text without the brackets around its terms. Any other bracket is ordinary text. */
static void take_brackets(Marked *marked, const char *typed, Task task)
{
    char *out = marked->text;
    while (*typed) {
        const char *close = *typed == '[' ? strpbrk(typed + 1, "[]") : NULL;
        Span term = close && *close == ']' ? unicode_trim((Span){typed + 1, close}) : (Span){0};
        if (term.begin == term.end) {
            *out++ = *typed++;
            continue;
        }
        int32_t begin = out - marked->text + (term.begin - typed - 1);
        if (task == TASK_CATEGORY)
            add_example(marked, term, 0, 0);
        else
            add_example(marked, term, begin, begin + span_length(term));
        out = mempcpy(out, typed + 1, close - typed - 1);
        typed = close + 1;
    }
    *out = '\0';
}

static bool take_aspect(Marked *marked, const char *aspect, Task task, GError **error)
{
    Span name = unicode_trim(span_of(aspect));
    g_autofree char *term = g_strndup(name.begin, span_length(name));
    int32_t begin = 0, end = 0;
    if (!*term)
        return FAIL_USAGE(error, "the aspect is empty");
    if (task != TASK_CATEGORY && !marks_find(marked->text, term, 0, &begin, &end)) {
        g_autofree char *shown = unicode_excerpt(term);
        return FAIL(error, "\"%s\" is not in the text", shown);
    }
    add_example(marked, name, begin, end);
    return true;
}

static bool parse(Marked *marked, const char *typed, const char *aspect, Task task, GError **error)
{
    if (!g_utf8_validate(typed, -1, NULL) || (aspect && !g_utf8_validate(aspect, -1, NULL)))
        return FAIL(error, "the text is not UTF-8");
    if (strlen(typed) > MAX_TEXT_BYTES)
        return FAIL(error, "the text is longer than the limit of %d bytes", MAX_TEXT_BYTES);
    if (task == TASK_MESSAGE) {
        g_array_set_size(marked->examples, 1);
        return true;
    }
    take_brackets(marked, typed, task);
    return !aspect || take_aspect(marked, aspect, task, error);
}

Marked *marked_parse(const char *typed, const char *aspect, Task task, GError **error)
{
    g_autoptr(Marked) marked = g_new0(Marked, 1);
    marked->text = g_strdup(typed);
    marked->examples = g_array_new(false, true, sizeof(Example));
    marked->store = g_string_chunk_new(64);
    if (!parse(marked, typed, aspect, task, error))
        return NULL;
    for (guint i = 0; i < marked->examples->len; i++)
        g_array_index(marked->examples, Example, i).text = marked->text;
    return g_steal_pointer(&marked);
}

void marked_free(Marked *marked)
{
    if (!marked)
        return;
    g_free(marked->text);
    g_array_unref(marked->examples);
    g_string_chunk_free(marked->store);
    g_free(marked);
}

char *marks_write(const Example *example, Task task)
{
    GString *typed = g_string_new(example->text);
    if (task != TASK_MESSAGE)
        g_strdelimit(g_strdelimit(typed->str, "[", '('), "]", ')');
    if (example->end)
        g_string_insert_c(g_string_insert_c(typed, example->end, ']'), example->begin, '[');
    return g_string_free(typed, false);
}

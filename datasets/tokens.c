#include "datasets/tokens.h"

#include "datasets/unicode.h"

#include <unicode/ubrk.h>

/* Each match_ function takes the rest of the text, and gives the end of its kind of token at the
 * start of that, or NULL. */

static bool in_word(const char *at, const char *end)
{
    return at < end && unicode_kind(at) == CHARACTER_WORD;
}

static bool one_of(const char *at, const char *end, const char *set)
{
    return at < end && strchr(set, *at);
}

/* `literal` is in lower case, and matches in any. */
static const char *match_literal(const char *at, const char *end, const char *literal)
{
    for (; *literal; at++, literal++)
        if (at == end || (*at != *literal && g_ascii_tolower(*at) != *literal))
            return NULL;
    return at;
}

/* The first of `literals` that no letter or digit follows. */
static const char *match_whole(const char *at, const char *end, const char *const *literals)
{
    for (; *literals; literals++) {
        const char *after = match_literal(at, end, *literals);
        if (after && !in_word(after, end))
            return after;
    }
    return NULL;
}

static const char *match_apostrophe(const char *at, const char *end)
{
    if (at < end && *at == '\'')
        return at + 1;
    return at < end && *at & 0x80 ? match_literal(at, end, "\u2019") : NULL;
}

static const char *match_clitic(const char *at, const char *end)
{
    static const char *const clitics[] = {"s", "m", "d", "re", "ve", "ll", NULL};
    const char *after = match_apostrophe(at, end);
    return after ? match_whole(after, end, clitics) : NULL;
}

static const char *skip_letters(const char *at, const char *end)
{
    while (at < end) {
        CharacterKind kind = unicode_kind(at);
        if (kind != CHARACTER_WORD && kind != CHARACTER_INVISIBLE)
            break;
        at = *at & 0x80 ? g_utf8_next_char(at) : at + 1;
    }
    return at;
}

static const char *match_word(const char *begin, const char *end)
{
    static const char *const negation[] = {"t", NULL};
    for (const char *at = begin;;) {
        at = skip_letters(at, end);
        if (end - at < 2 || *at == ' ')
            return at;
        if (g_ascii_isdigit(at[-1]) && one_of(at, end, ".,:") && g_ascii_isdigit(at[1])) {
            at++;
            continue;
        }
        const char *after = match_apostrophe(at, end);
        if (!after || !in_word(after, end) || match_clitic(at, end))
            return at;
        if ((at[-1] | 0x20) == 'n' && match_whole(after, end, negation))
            return at - 1 > begin ? at - 1 : after + 1;
        at = after;
    }
}

static const char *match_url(const char *begin, const char *end)
{
    if (end - begin < 5 || ((*begin | 0x20) != 'h' && (*begin | 0x20) != 'w'))
        return NULL;
    const char *rest = match_literal(begin, end, "http://")    ?:
                       match_literal(begin, end, "https://") ?: match_literal(begin, end, "www.");
    if (!rest)
        return NULL;
    const char *at = rest;
    while (at < end && g_ascii_isgraph(*at) && !one_of(at, end, "\"<>"))
        at++;
    while (at > rest && one_of(at - 1, end, ".,;:!?)]'"))
        at--;
    return at > rest ? at : NULL;
}

static const char *match_emoticon(const char *at, const char *end)
{
    static const char *const faces[] = {"<3", "</3", "^_^", "^.^", "^^", "-_-", ">_<", ">.<", NULL};
    if (one_of(at, end, "<>^-"))
        return match_whole(at, end, faces);
    if (!one_of(at++, end, ":;="))
        return NULL;
    at += one_of(at, end, "-'");
    if (!one_of(at, end, ")(][DdPpOo3/\\|*"))
        return NULL;
    for (char mouth = *at; at < end && *at == mouth;)
        at++;
    return in_word(at, end) ? NULL : at;
}

static const char *match_tag(const char *at, const char *end)
{
    return (*at == '#' || *at == '@') && in_word(at + 1, end) ? skip_letters(at + 1, end) : NULL;
}

static const char *match_run(const char *begin, const char *end)
{
    const char *at = begin;
    while (at < end && *at == *begin && (*at == '.' || *at == '-'))
        at++;
    return at - begin > 1 ? at : NULL;
}

/* The token is `written` in the text, and spelled as `word` folds. */
static void add(Tokens *tokens, const char *text, Span written, Span word)
{
    Token token = {written.begin - text, written.end - text, tokens->words->len};
    unicode_fold(tokens->words, word);
    g_string_append_c(tokens->words, '\0');
    g_array_append_val(tokens->list, token);
}

static UBreakIterator *breaks_in(UBreakIterator **cached, UBreakIteratorType type, Span span)
{
    UErrorCode status = U_ZERO_ERROR;
    UText text = UTEXT_INITIALIZER;
    if (!*cached)
        *cached = ubrk_open(type, "", NULL, 0, &status);
    ubrk_setUText(*cached, utext_openUTF8(&text, span.begin, span_length(span), &status), &status);
    utext_close(&text);
    g_assert(U_SUCCESS(status)); /* only memory can fail: the rules are linked in */
    return *cached;
}

static void add_words(Tokens *tokens, const char *text, Span run)
{
    if (G_LIKELY(unicode_is_ascii(run))) {
        add(tokens, text, run, run);
        return;
    }
    UBreakIterator *breaks = breaks_in(&tokens->word_breaks, UBRK_WORD, run);
    for (int32_t from = 0, to; (to = ubrk_next(breaks)) != UBRK_DONE; from = to) {
        Span word = unicode_trim((Span){run.begin + from, run.begin + to});
        if (span_length(word))
            add(tokens, text, word, word);
    }
}

/* One character as a reader sees it, which for an emoji may be many code points. */
static const char *match_symbol(Tokens *tokens, const char *at, const char *end)
{
    if (!(*at & 0x80))
        return at + 1;
    /* A cluster may reach over a space, which a token must not, and none is near this long. */
    enum { MOST_BYTES = 128 };
    const char *stop = at;
    while (stop < end && stop - at < MOST_BYTES && unicode_kind(stop) != CHARACTER_SPACE)
        stop = g_utf8_next_char(stop);
    return at + ubrk_next(breaks_in(&tokens->character_breaks, UBRK_CHARACTER, (Span){at, stop}));
}

/* The sign in FOOD#QUALITY or in an address starts no tag; that in #one#two does. */
static bool may_start_tag(const Tokens *tokens, const char *text, const char *at)
{
    if (at == text || !g_ascii_isalnum(at[-1]))
        return true;
    return *tokens_word(tokens, tokens->list->len - 1) == '#';
}

/* Adds the token that starts with the symbol at `at`, and gives its end. */
static const char *add_symbols(Tokens *tokens, const char *text, const char *at, const char *end)
{
    const char *stop = match_run(at, end);
    if (stop) {
        add(tokens, text, (Span){at, stop}, span_of(*at == '.' ? "..." : "--"));
        return stop;
    }
    if (may_start_tag(tokens, text, at))
        stop = match_tag(at, end);
    stop = stop ?: match_clitic(at, end) ?: match_emoticon(at, end) ?: match_symbol(tokens, at, end);
    add(tokens, text, (Span){at, stop}, (Span){at, stop});
    return stop;
}

static void add_part(Tokens *tokens, const char *text, const char *at, const char *end)
{
    while (at < end) {
        CharacterKind kind = unicode_kind(at);
        const char *begin = at;
        if (kind == CHARACTER_SYMBOL)
            at = add_symbols(tokens, text, at, end);
        else if (kind != CHARACTER_WORD)
            at = g_utf8_next_char(at);
        else if ((at = match_url(begin, end)))
            add(tokens, text, (Span){begin, at}, (Span){begin, at});
        else
            add_words(tokens, text, (Span){begin, at = match_word(begin, end)});
    }
}

void tokens_split(Tokens *tokens, const Example *example)
{
    const char *text = example->text;
    g_array_set_size(tokens->list, 0);
    g_string_truncate(tokens->words, 0);
    add_part(tokens, text, text, text + example->begin);
    int before = tokens->list->len;
    add_part(tokens, text, text + example->begin, text + example->end);
    tokens->term_length = tokens->list->len - before;
    tokens->term = tokens->term_length ? before : 0;
    add_part(tokens, text, text + example->end, text + strlen(text));
}

Tokens *tokens_new(void)
{
    Tokens *tokens = g_new0(Tokens, 1);
    tokens->list = g_array_new(false, false, sizeof(Token));
    tokens->words = g_string_new(NULL);
    return tokens;
}

void tokens_free(Tokens *tokens)
{
    if (!tokens)
        return;
    g_array_unref(tokens->list);
    g_string_free(tokens->words, true);
    ubrk_close(tokens->word_breaks);
    ubrk_close(tokens->character_breaks);
    g_free(tokens);
}

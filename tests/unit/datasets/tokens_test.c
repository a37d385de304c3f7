#include "tests/unit/datasets/support.h"

#include "datasets/marks.h"
#include "datasets/tokens.h"
#include "datasets/unicode.h"

static char *words_of(const Example *example)
{
    g_autoptr(Tokens) tokens = tokens_new();
    tokens_split(tokens, example);
    GString *out = g_string_new(NULL);
    for (int i = 0; i < (int)tokens->list->len; i++)
        g_string_append_printf(
            out, "%s%s%s%s", i ? " " : "", tokens->term_length && i == tokens->term ? "[" : "",
            tokens_word(tokens, i), i + 1 == tokens->term + tokens->term_length ? "]" : "");
    return g_string_free(out, false);
}

/* Saved models depend on these. If one has to change, so does TOKENISER_VERSION. */
static void splits_as_version_1(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"Nice place, AWFUL burgers!!", "nice place , awful burgers ! !"},
        {"I can't, won’t; DON'T", "i ca n't , wo n't ; do n't"},
        {"It's we’re I'd've you'll I'm", "it 's we 're i 'd 've you 'll i 'm"},
        {"do n't it 's", "do n't it 's"},
        {"o'clock dogs' 'superb'", "o'clock dogs ' ' superb '"},
        {"$3.50 for 10,000 at 7:30.", "$ 3.50 for 10,000 at 7:30 ."},
        {"well-known and/or good.Bad", "well - known and / or good . bad"},
        {"so.... no --- yes… “ok” – a—b", "so ... no -- yes ... \" ok \" - a -- b"},
        {"a\u00a0b\u200bc\td\033e soft\u00adly", "a b c d e softly"},
        {"#Fail#2 @Some_One FOOD#QUALITY #café", "#fail #2 @some_one food # quality #café"},
        {"(see HTTPS://t.co/a?b=1). www.x.org!", "( see https://t.co/a?b=1 ) . www.x.org !"},
        {"ok:) :-( ;D :))) <3 -_- note:Do", "ok :) :-( ;d :))) <3 -_- note : do"},
        {"good👍🏽🇫🇷🇩🇪❤️👩‍🔬",
         "good 👍🏽 🇫🇷 🇩🇪 ❤ 👩🔬"},
        {"CAFÉ Cafe\u0301 Straße ｆｕｌｌ ﬁne ПЛОХО", "café café strasse full fine плохо"},
        {"屏幕，电池", "屏幕 , 电池"},
        {" \u00a0\ufe0f", ""},
    };
    assert_int_equal(TOKENISER_VERSION, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_described(words_of(&(Example){.text = cases[i][0]}), cases[i][1]);
}

static char *words_of_typed(const char *typed, const char *aspect, Task task)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Marked) marked = marked_parse(typed, aspect, task, &error);
    if (!marked)
        return g_strdup(error->message);
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < marked->examples->len; i++) {
        g_autofree char *words = words_of(&g_array_index(marked->examples, Example, i));
        g_string_append_printf(out, "%s%s", i ? "; " : "", words);
    }
    return g_string_free(out, false);
}

static void finds_the_term_that_was_meant(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][3] = {
        {"Fair price, soggy rice", "rice", "fair price , soggy [rice]"},
        {"The old screen, the new [screen]", NULL, "the old screen , the new [screen]"},
        {"Nice [place], bad [ food ]", NULL, "nice [place] , bad food; nice place , bad [food]"},
        {"Lovely keyboard", "fan", "\"fan\" is not in the text"},
        {"Lovely keyboard", "key", "\"key\" is not in the text"},
        {"Lovely keyboard", "a\n\033b", "\"a  b\" is not in the text"},
        {"[Pizza]", NULL, "[pizza]"},
        {"good[pizza]s", NULL, "good [pizza] s"},
        {"The BATTERY\u00a0life", " battery  life", "the [battery life]"},
        {"Cafe\u0301 food", "café", "[café] food"},
        {"Cafe\u0301 food", "Cafe", "\"Cafe\" is not in the text"},
        {"屏幕，电池", "电", "屏幕 , [电] 池"},
        {"배터리가 나빠", "배터리", "[배터리] 가 나빠"},
        {"a [] b [ [c", NULL, ""},
        {"caf\xe9", NULL, "the text is not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_described(words_of_typed(cases[i][0], cases[i][1], TASK_TERM), cases[i][2]);
    assert_described(words_of_typed("Dear", "price", TASK_CATEGORY), "dear");
    assert_described(words_of_typed("a [b]", NULL, TASK_MESSAGE), "a [ b ]");
}

static void keeps_a_term_after_300_words(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 300; i++)
        g_string_append(text, "filler ");
    g_string_append(text, "the [hinge] is flimsy");
    assert_described(words_of_typed(text->str, NULL, TASK_TERM), text->str);
}

static void assert_blank(const char *text, int begin, int end)
{
    assert_true(begin <= end);
    assert_int_equal(span_length(unicode_trim((Span){text + begin, text + end})), 0);
}

static void tokens_tile_any_text(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Tokens) tokens = tokens_new();
    for (int round = 0; round < 20000; round++) {
        g_autofree char *before = random_text(random, 6), *term = random_text(random, 3);
        g_autofree char *after = random_text(random, 6);
        g_autofree char *text = g_strconcat(before, term, after, NULL);
        Example example = {.text = text, .begin = strlen(before)};
        example.end = example.begin + strlen(term);
        tokens_split(tokens, &example);
        int reached = 0;
        for (int i = 0; i < (int)tokens->list->len; i++) {
            Token token = g_array_index(tokens->list, Token, i);
            const char *word = tokens_word(tokens, i);
            assert_blank(text, reached, token.begin);
            assert_true(token.begin < token.end);
            assert_true(g_utf8_validate(text + token.begin, token.end - token.begin, NULL));
            assert_true(*word && g_utf8_validate(word, -1, NULL) && !strpbrk(word, " \t\n"));
            assert_int_equal(i >= tokens->term &&
                             i<tokens->term + tokens->term_length, token.end> example.begin &&
                             token.begin < example.end);
            reached = token.end;
        }
        assert_blank(text, reached, strlen(text));
    }
}

static void spelling_does_not_change_words(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 3000; round++) {
        g_autofree char *text = random_text(random, 10), *upper = g_ascii_strup(text, -1);
        g_autoptr(GString) respelled = g_string_new(upper);
        g_string_replace(respelled, " ", "\u00a0", 0);
        g_autofree char *expected = words_of(&(Example){.text = text});
        g_autofree char *actual = words_of(&(Example){.text = respelled->str});
        assert_string_equal(actual, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_as_version_1),
        cmocka_unit_test(finds_the_term_that_was_meant),
        cmocka_unit_test(keeps_a_term_after_300_words),
        cmocka_unit_test(tokens_tile_any_text),
        cmocka_unit_test(spelling_does_not_change_words),
    };
    return cmocka_run_group_tests_name("tokens", tests, NULL, NULL);
}

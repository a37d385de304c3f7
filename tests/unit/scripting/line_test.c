/* Splitting and completing command lines. */
#include "scripting/complete.h"
#include "scripting/line.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static int open_workbench(void **state)
{
    g_autofree char *folder = g_dir_make_tmp("dymem-XXXXXX", NULL);
    *state = workbench_open(folder, NULL);
    return !*state || g_chdir(folder) || g_mkdir("é 1", 0700) || g_mkdir("è 2", 0700);
}

static int close_workbench(void **state)
{
    g_autofree char *folder = g_strdup(workbench_folder(*state));
    workbench_close(*state);
    return !g_spawn_sync(NULL, (char *[]){"rm", "-r", folder, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                         NULL, NULL, NULL, NULL, NULL, NULL);
}

/* As "word|word;key=value". */
static void assert_request(const Request *request, const char *expected)
{
    g_autofree char *words = g_strjoinv("|", request->words);
    g_autoptr(GString) text = g_string_new(words);
    const char *key;
    json_t *value;
    json_object_foreach (request->options, key, value)
        g_string_append_printf(text, ";%s=%s", key, json_string_value(value));
    assert_string_equal(text->str, expected);
}

static void sentences_need_no_quotes(void **state)
{
    static const char *const cases[][2] = {
        {"explain Nice [place] but it's loud, isn't it!", "Nice [place] but it's loud, isn't it!"},
        {"explain #1 [pizza] \\o/ price=quality", "#1 [pizza] \\o/ price=quality"},
        {"explain \"Great\" [food], 'tis true", "\"Great\" [food], 'tis true"},
        {"explain 'it's [fine]'", "it's [fine]"},
        {"explain \"aspect=x is [odd]\"", "aspect=x is [odd]"},
        {"explain holo-9 \"Nice [place]\"", "holo-9|Nice [place]"},
        {"explain slow service aspect='the wait'", "slow service;aspect=the wait"},
        {"note holo-9 overfits late", "holo-9|overfits late"},
        {"note covid-19 reviews", "covid-19 reviews"},
        {"pin", ""},
        {"  train train=\"my file.csv\" hop-transform=true",
         ";train=my file.csv;hop_transform=true"},
        {"eval 'a=b.csv' labels=a,b", "a=b.csv;labels=a,b"},
        {"run a.lua lr=1 \"b c\"", "a.lua|lr=1|b c"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Request) request = line_parse(cases[i][0], *state, NULL);
        assert_request(request, cases[i][1]);
    }
}

static void a_tilde_is_the_home_folder(void **state)
{
    g_autoptr(Request) request = line_parse("eval ~/a test=~/b --json", *state, NULL);
    g_autofree char *expected =
        g_strdup_printf("%s/a;test=%s/b", g_get_home_dir(), g_get_home_dir());
    assert_request(request, expected);
    assert_true(request->json);
}

static void lua_may_use_a_commands_name(G_GNUC_UNUSED void **state)
{
    assert_null(line_command("data = {}"));
    assert_null(line_command("run.dev.f1"));
    assert_null(line_command("run, x = 1, 2"));
    assert_non_null(line_command("data ./a.csv"));
}

static void two_dashes_end_the_options(G_GNUC_UNUSED void **state)
{
    g_auto(Invocation) invocation = {0};
    char *arguments[] = {"data", "--rows", "--task", "term", "--", "--json", "workspace=x", NULL};
    assert_true(invocation_parse(&invocation, arguments, NULL));
    assert_request(invocation.request, "--json|workspace=x;rows=true;task=term");
    assert_false(invocation.request->json || invocation.workspace);
}

static void completion_inserts_what_the_choices_share(void **state)
{
    static const char *const cases[][2] = {
        {"expl", "explain "},
        {"sort dev_", "sort dev_file "},
        {"ru", "run"},
        {"train epo", "train epochs="},
        {"train lr=1 preset=p", "train lr=1 preset=paper "},
        {"train freeze=t", "train freeze=true "},
        {"data demo ro", "data demo rows="},
        {"data é", "data \"é 1/"},
        {"train train=\"./é ", "train train=\"./é 1/"},
        {"view at", "view attention "},
        {"help dropo", "help dropout "},
        {"x = dymem.expl", "x = dymem.explain("},
        {"train nothing", "train nothing"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *line = cases[i][0];
        g_auto(Completion) completion = complete_line(line, *state);
        g_autofree char *result = g_strdup_printf("%.*s%s", completion.from, line,
                                                  completion.replacement ?: line + completion.from);
        assert_string_equal(result, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_need_no_quotes),
        cmocka_unit_test(a_tilde_is_the_home_folder),
        cmocka_unit_test(lua_may_use_a_commands_name),
        cmocka_unit_test(two_dashes_end_the_options),
        cmocka_unit_test(completion_inserts_what_the_choices_share),
    };
    return cmocka_run_group_tests(tests, open_workbench, close_workbench);
}

/* An attention view, with no terminal: typing, choosing, and going back through training. */
#include "sessions/attention.h"
#include "sessions/attention/reel.h"
#include "sessions/figures/report.h"
#include "sessions/workspace.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <unistd.h>

#include <cmocka.h>

#define SENTENCE "good [tea] but bad [soup]"

static Workbench *workbench;
static Attention *view;

static void open_workbench(void)
{
    workbench = workbench_open("workspace", NULL);
    workbench_watch(workbench);
    view = workbench_attention(workbench);
}

static void turn(void)
{
    loop_turn(workbench_loop(workbench), NULL, 0, -1);
}

/* Takes the job. */
static json_t *await(Job *job)
{
    while (!job_done(job))
        turn();
    json_t *value = json_incref(job_value(job));
    job_unref(job);
    assert_non_null(value);
    return value;
}

static Run *start(const char *name, int epochs, double speed)
{
    json_auto_t *settings = json_pack("{ss ss ss si si si si sf sf}", "name", name, "train",
                                      "data.csv", "dev", "data.csv", "epochs", epochs, "patience",
                                      0, "dim", 8, "batch", 2, "lr", 0.01, "speed", speed);
    Run *run = workbench_train(workbench, settings, NULL);
    assert_non_null(run);
    return run;
}

static Run *train(const char *name, int epochs)
{
    Run *run = start(name, epochs, 0);
    json_decref(await(run_job(run)));
    return run;
}

/* The aspects that are shown, with | between. */
static void assert_aspects(const char *expected)
{
    json_auto_t *rows = await(attention_settled(view));
    g_autoptr(GString) aspects = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(rows); i++)
        g_string_append_printf(aspects, "%s%s", i ? "|" : "",
                               text_at(json_array_get(rows, i), "aspect"));
    assert_string_equal(aspects->str, expected);
}

static json_t *first_row(const char *key)
{
    return json_object_get(json_array_get(attention_rows(view), 0), key);
}

static void choose(const char *which)
{
    assert_true(attention_choose(view, which, -1, NULL));
}

static void half_typed_brackets_mark_a_word_or_nothing(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"good [", "", "good "},
        {"good [te", "te", "good te"},
        {"good [tea but bad soup", "tea", "good tea but bad soup"},
        {"good [[tea] ] []", "tea", "good tea  "},
        {"good tea] but [bad soup]", "bad soup", "good tea but bad soup"},
        {"good tea but bad soup", "tea|soup", "good tea but bad soup"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        attention_type(view, cases[i][0], NULL);
        assert_aspects(cases[i][1]);
        assert_string_equal(json_string_value(first_row("text")), cases[i][2]);
    }
}

static void the_newest_request_wins(G_GNUC_UNUSED void **state)
{
    for (size_t length = 1; length <= strlen(SENTENCE); length++) {
        g_autofree char *typed = g_strndup(SENTENCE, length);
        attention_type(view, typed, NULL);
    }
    assert_aspects("tea|soup");
    assert_true(view->answers <= 2);
}

static void a_choice_outlasts_edits_and_enter(G_GNUC_UNUSED void **state)
{
    attention_type(view, "tea or [green] tea", NULL);
    choose("next");
    attention_type(view, "no, tea or [green] tea", NULL);
    assert_aspects("tea");
    assert_int_equal(json_integer_value(json_array_get(first_row("term"), 0)), 5);
    choose("..4");
    attention_set_sentence(view, "no, tea or [green] tea", NULL);
    assert_aspects("or green tea");
    choose("narrower");
    assert_aspects("or green");
    assert_false(attention_choose(view, "7", -1, NULL));
    choose("all");
    assert_aspects("green");
}

static void scrub_to(const char *epoch)
{
    assert_true(attention_scrub(view, epoch, NULL));
    while (attention_timeline(view).busy || !first_row("epoch") ||
           json_number_value(first_row("epoch")) != view->epoch)
        turn();
}

static void an_earlier_moment_is_exactly_a_shorter_run(G_GNUC_UNUSED void **state)
{
    train("short", 1);
    attention_set_sentence(view, SENTENCE, NULL);
    assert_aspects("tea|soup");
    json_auto_t *expected = json_incref(first_row("attention"));

    train("long", 4);
    assert_aspects("tea|soup");
    scrub_to("4");
    assert_false(json_equal(first_row("attention"), expected));
    scrub_to("1");
    assert_true(json_equal(first_row("attention"), expected));
    assert_null(attention_timeline(view).caveat);
}

static void a_replay_makes_the_changes_that_the_run_did(G_GNUC_UNUSED void **state)
{
    Run *run = start("steered", 4, 10);
    g_autoptr(Job) job = run_job(run);
    while (run->epoch == 0)
        turn();
    json_auto_t *change = json_pack("{sf sf}", "lr", 0.03, "speed", 0.0);
    json_decref(await(workbench_order(workbench, run, ORDER_SET, change, NULL)));
    json_decref(await(job_ref(job)));
    attention_set_sentence(view, SENTENCE, NULL);
    scrub_to("4");
    assert_null(attention_timeline(view).caveat);

    /* And it notices when it has not. */
    workbench_close(workbench);
    json_auto_t *record = load_json("workspace/runs/steered/" RUN_RECORD, NULL);
    assert_int_equal(json_object_del(record, "changes"), 0);
    assert_true(store_json("workspace/runs/steered/" RUN_RECORD, record, NULL));
    open_workbench();
    attention_set_sentence(view, SENTENCE, NULL);
    scrub_to("4");
    assert_non_null(attention_timeline(view).caveat);
    assert_non_null(strstr(attention_timeline(view).caveat, "does not replay exactly"));
}

static void ignore(G_GNUC_UNUSED void *data) {}

static void moments_are_thinned_to_their_budget(G_GNUC_UNUSED void **state)
{
    Reel *reel = reel_new(train("many", 40), ignore, NULL);
    reel->wanted = true;
    reel_wind(reel);
    while (!reel->moments->len)
        turn();
    reel->budget = 6 * reel_at(reel, 0).predictor->members[0]->arena.size;
    while (reel->job)
        turn();
    assert_int_equal(reel->moments->len, 6);
    assert_non_null(reel_at(reel, 0).predictor);
    assert_true(reel_at(reel, 10).epoch > 0 && reel_at(reel, INFINITY).epoch == 40);
    reel_free(reel);
}

static int set_up(void **state)
{
    *state = g_dir_make_tmp("dymem-attention-XXXXXX", NULL);
    assert_int_equal(chdir(*state), 0);
    g_autoptr(GString) data = g_string_new("text,aspect,label\n");
    for (int i = 0; i < 20; i++)
        g_string_append_printf(data, "%s %s %d,%s,%s\n", i % 2 ? "good" : "bad",
                               i % 3 ? "tea" : "soup", i, i % 3 ? "tea" : "soup",
                               i % 2 ? "positive" : "negative");
    assert_true(g_file_set_contents("data.csv", data->str, -1, NULL));
    open_workbench();
    train("first", 1);
    json_decref(await(attention_settled(view)));
    view->answers = 0;
    return 0;
}

static int tear_down(void **state)
{
    g_autofree char *folder = *state;
    workbench_close(workbench);
    return !g_spawn_sync(NULL, (char *[]){"rm", "-r", folder, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                         NULL, NULL, NULL, NULL, NULL, NULL);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(half_typed_brackets_mark_a_word_or_nothing),
        TEST(the_newest_request_wins),
        TEST(a_choice_outlasts_edits_and_enter),
        TEST(an_earlier_moment_is_exactly_a_shorter_run),
        TEST(a_replay_makes_the_changes_that_the_run_did),
        TEST(moments_are_thinned_to_their_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "sessions/search/asha.h"
#include "sessions/search/importance.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* From names and their written ranges, then NULL. */
static Space *space_of(json_t *base, ...)
{
    json_auto_t *given = json_object();
    va_list words;
    va_start(words, base);
    for (const char *name; (name = va_arg(words, const char *));)
        json_object_set_new(given, name, json_string(va_arg(words, const char *)));
    va_end(words);
    Space *space = space_new(given, base, NULL);
    assert_non_null(space);
    return space;
}

static Space *hill_space(void)
{
    return space_of(NULL, "a", "0..1.0", "b", "1e-4..1", "c", "1..9", "d", "p,q,r", "e", "0..1.0",
                    NULL);
}

/* Its top is 0. Over the space, `a` makes three quarters of its variance, and `e` none. */
static double hill(const Point *point)
{
    const double *x = point->at;
    return -10 * pow(x[0] - 0.8, 2) - pow(log10(x[1]) + 3, 2) / 3 - pow(x[2] - 7, 2) / 30 -
           (x[3] != 1) / 2.0;
}

static double climb(Search *search, int trials)
{
    double best = -INFINITY;
    for (int number = 1; number <= trials; number++) {
        Point point;
        assert_true(search_suggest(search, number, &point));
        search_tell(search, number, &point, STANDING_DONE, hill(&point));
        best = fmax(best, hill(&point));
    }
    return best;
}

static void tpe_finds_the_top_and_chance_does_not(void **state G_GNUC_UNUSED)
{
    g_autoptr(Space) space = hill_space();
    int found[2] = {0};
    for (int seed = 0; seed < 10; seed++) {
        g_autoptr(Search) search = search_new(space, seed % 2 ? SEARCH_RANDOM : SEARCH_TPE, seed);
        found[seed % 2] += climb(search, 50) > -0.003;
    }
    assert_int_equal(found[0], 5);
    assert_int_equal(found[1], 0);
}

/* Asks until nothing is left or `most` have come, and fails on a repeat. */
static int count_different(const Space *space, SearchMethod method, int most)
{
    g_autoptr(Search) search = search_new(space, method, 7);
    json_auto_t *seen = json_object();
    int count = 0;
    for (Point point; count < most && search_suggest(search, count + 1, &point); count++) {
        json_auto_t *json = point_to_json(space, &point);
        g_autofree char *text = json_dumps(json, JSON_REAL_PRECISION(15));
        assert_null(json_object_get(seen, text));
        json_object_set_new(seen, text, json_true());
        search_tell(search, count + 1, &point, count % 4, sin(count));
    }
    assert_true(count == fmin(most, search_size(search)));
    return count;
}

static void no_point_comes_twice_and_a_finite_space_runs_out(void **state G_GNUC_UNUSED)
{
    json_auto_t *base = json_object();
    g_autoptr(Space) finite = space_of(base, "model", "holo,tensor,lstm", "hops", "1..4", "slices",
                                       "1..8", "hidden", "1..9", NULL);
    g_autoptr(Space) empty = space_of(base, NULL);
    for (SearchMethod method = 0; search_names[method]; method++) {
        assert_int_equal(count_different(finite, method, 1000), 4 + 32 + 9);
        assert_int_equal(count_different(empty, method, 1000), 1);
    }
    g_autoptr(Space) line = space_of(base, "dropout", "0..0.6", NULL);
    assert_int_equal(count_different(line, SEARCH_RANDOM, 3000), 3000);
}

static void
a_suggestion_depends_on_the_history_and_not_on_how_it_was_told(void **state G_GNUC_UNUSED)
{
    enum { TRIALS = 120 };
    g_autoptr(Space) space = hill_space();
    g_autoptr(Search) live = search_new(space, SEARCH_TPE, 3);
    Point points[TRIALS + 1];
    for (int number = 1; number <= TRIALS; number++) {
        Point *point = &points[number], again;
        assert_true(search_suggest(live, number, point));
        g_autoptr(Search) resumed = search_new(space, SEARCH_TPE, 3);
        for (int old = number - 1; old > 0; old--)
            search_tell(resumed, old, &points[old], old % 4, round(hill(&points[old]) * 9));
        assert_true(search_suggest(resumed, number, &again));
        assert_memory_equal(point, &again, sizeof again);
        search_tell(live, number, point, STANDING_PENDING, NAN);
        search_tell(live, number, point, number % 4, round(hill(point) * 9));
    }
}

static void workers_do_not_crowd_round_a_pending_trial(void **state G_GNUC_UNUSED)
{
    g_autoptr(Space) space = space_of(NULL, "x", "0..1.0", NULL);
    int apart = 0;
    for (int seed = 0; seed < 10; seed++) {
        g_autoptr(Search) search = search_new(space, SEARCH_TPE, seed);
        for (int i = 0; i < 6; i++)
            search_tell(search, i + 1, &(Point){{i / 5.0}}, STANDING_DONE, sin(i * 2.4 + seed));
        Point first, second;
        assert_true(search_suggest(search, 7, &first));
        search_tell(search, 7, &first, STANDING_PENDING, 0);
        assert_true(search_suggest(search, 8, &second));
        apart += fabs(first.at[0] - second.at[0]) > 0.02;
    }
    assert_in_range(apart, 8, 10);
}

/* Half of the space fails, or is pruned with scores that flatter it. */
static void failed_and_pruned_trials_steer_it_away(void **state G_GNUC_UNUSED)
{
    g_autoptr(Space) space = hill_space();
    for (Standing standing = STANDING_PRUNED; standing <= STANDING_FAILED; standing++) {
        g_autoptr(Search) search = search_new(space, SEARCH_TPE, 1);
        int lost = 0;
        for (int number = 1; number <= 70; number++) {
            Point point;
            assert_true(search_suggest(search, number, &point));
            bool bad = point.at[4] > 0.5;
            search_tell(search, number, &point, bad ? standing : STANDING_DONE, hill(&point) + bad);
            lost += bad && number > 20;
        }
        assert_in_range(lost, 0, 17); /* chance would lose 25 */
    }
}

static void any_scores_give_a_point_in_the_space(void **state G_GNUC_UNUSED)
{
    const double scores[] = {0, 0, 1e-320, 1e308, -1e308, INFINITY, NAN};
    g_autoptr(Space) space = hill_space();
    for (int kinds = 1; kinds <= (int)G_N_ELEMENTS(scores); kinds++) {
        g_autoptr(Search) search = search_new(space, SEARCH_TPE, 1);
        for (int number = 1; number <= 25; number++) {
            Point point;
            assert_true(search_suggest(search, number, &point));
            json_auto_t *json = point_to_json(space, &point);
            assert_true(point_from_json(space, json, &point));
            search_tell(search, number, &point, STANDING_DONE, scores[number % kinds]);
        }
    }
}

static void importance_is_of_the_space_wherever_trials_crowd(void **state G_GNUC_UNUSED)
{
    g_autoptr(Space) space = hill_space();
    double shares[SPACE_MOST];
    for (int i = 0; i < 4; i++) {
        g_autoptr(Search) search = search_new(space, i % 2 ? SEARCH_RANDOM : SEARCH_TPE, i);
        assert_false(importance_estimate(search, shares));
        climb(search, i < 2 ? 60 : 400);
        assert_true(importance_estimate(search, shares));
        assert_in_range(100 * shares[0], 50, 90);
        assert_true(shares[1] > shares[2] && shares[2] > shares[4] && shares[4] < 0.02);
        assert_float_equal(shares[0] + shares[1] + shares[2] + shares[3] + shares[4], 1, 1e-6);
    }
}

static void asha_lets_the_best_third_go_on(void **state G_GNUC_UNUSED)
{
    g_autoptr(Asha) asha = asha_new();
    assert_true(asha_is_rung(2) && asha_is_rung(6) && asha_is_rung(18) && !asha_is_rung(1));
    asha_tell(asha, 1, 2, 10);
    assert_false(asha_stops(asha, 2, 2, 0)); /* too few to judge by */
    for (int number = 2; number <= 8; number++)
        asha_tell(asha, number, 2, 10 * number);
    assert_false(asha_stops(asha, 9, 2, 60)); /* a tie for third of nine */
    assert_true(asha_stops(asha, 9, 2, 59));
    assert_false(asha_stops(asha, 9, 3, 0) || asha_stops(asha, 9, 6, 0));
    assert_false(asha_stops(asha, 8, 2, 59)); /* its own earlier attempt is no rival */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tpe_finds_the_top_and_chance_does_not),
        cmocka_unit_test(no_point_comes_twice_and_a_finite_space_runs_out),
        cmocka_unit_test(a_suggestion_depends_on_the_history_and_not_on_how_it_was_told),
        cmocka_unit_test(workers_do_not_crowd_round_a_pending_trial),
        cmocka_unit_test(failed_and_pruned_trials_steer_it_away),
        cmocka_unit_test(any_scores_give_a_point_in_the_space),
        cmocka_unit_test(importance_is_of_the_space_wherever_trials_crowd),
        cmocka_unit_test(asha_lets_the_best_third_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

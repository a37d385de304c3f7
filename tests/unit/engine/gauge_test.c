#include "engine/cpu/gauge.h"
#include "tests/unit/engine/rig.h"

enum { STEPS = 20000 };

/* How much longer than on the best number of cores some steps take. `cost` is by cores. */
static double slowdown(Gauge *gauge, int most, const double *cost)
{
    double least = cost[most];
    for (int cores = most; cores > 0; cores /= 2)
        least = MIN(least, cost[cores]);
    double taken = 0;
    double ideal = 0;
    for (int step = 0; step < STEPS; step++) {
        int cores = gauge_cores(gauge, most);
        assert_in_range(cores, 1, most);
        double work = 400 + step * 37 % 200;
        gauge_note(gauge, most, work * cost[cores] * 1e-6, work);
        taken += work * cost[cores];
        ideal += work * least;
    }
    return taken / ideal;
}

static void trials_cost_little_when_every_core_pays(void **state G_GNUC_UNUSED)
{
    assert_true(slowdown(&(Gauge){0}, 2, (double[]){[1] = 2, [2] = 1}) < 1.015);
}

static void follows_cores_that_move_apart_and_back(void **state G_GNUC_UNUSED)
{
    Gauge gauge = {0};
    for (int turn = 0; turn < 4; turn++)
        assert_true(slowdown(&gauge, 2, (double[]){[1] = 1, [2] = turn % 2 ? 0.6 : 1.7}) < 1.06);
}

static void one_stall_does_not_cost_a_core_for_long(void **state G_GNUC_UNUSED)
{
    for (int stall = 0; stall < 200; stall++) {
        Gauge gauge = {0};
        int alone = 0;
        for (int step = 0; step < 1000; step++) {
            int cores = gauge_cores(&gauge, 2);
            alone += cores == 1;
            gauge_note(&gauge, 2, (step == stall ? 50e-3 : 2e-3) / cores, 1);
        }
        assert_in_range(alone, 1, 40);
    }
}

static void settles_between_one_core_and_all(void **state G_GNUC_UNUSED)
{
    double cost[] = {[1] = 3, [2] = 1.6, [4] = 1, [8] = 1.4, [16] = 2};
    Gauge gauge = {0};
    assert_true(slowdown(&gauge, 16, cost) < 1.02);
    assert_true(slowdown(&gauge, 2, cost) < 1.15); /* other runs took the rest */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trials_cost_little_when_every_core_pays),
        cmocka_unit_test(follows_cores_that_move_apart_and_back),
        cmocka_unit_test(one_stall_does_not_cost_a_core_for_long),
        cmocka_unit_test(settles_between_one_core_and_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

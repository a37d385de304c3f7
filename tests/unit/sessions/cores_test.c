/* Seats for sweeps' trials, beside runs. */
#include "sessions/cores.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { SITTERS = 6, TURNS = 200 };

typedef struct {
    Cores cores;
    atomic_int computing, most;
    atomic_bool never;
} Hall;

static void *take_turns(void *data)
{
    Hall *hall = data;
    for (int turn = 0; turn < TURNS; turn++) {
        cores_sit(&hall->cores, hall->cores.total, &hall->never);
        int now = ++hall->computing;
        for (int most = hall->most; now > most;)
            atomic_compare_exchange_weak(&hall->most, &most, now);
        g_thread_yield();
        hall->computing--;
        cores_stand(&hall->cores);
    }
    return NULL;
}

static int most_at_once(int cores, int runs)
{
    Hall hall = {.cores = {.total = cores, .runs = runs}};
    pthread_t threads[SITTERS];
    for (int i = 0; i < SITTERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_turns, &hall), 0);
    for (int i = 0; i < SITTERS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(hall.cores.users, 0);
    return hall.most;
}

static void trials_have_only_the_cores_that_runs_leave(G_GNUC_UNUSED void **state)
{
    assert_in_range(most_at_once(2, 0), 1, 2);
    assert_int_equal(most_at_once(2, 1), 1);
    assert_int_equal(most_at_once(2, 5), 1);
}

static void *make_way(void *data)
{
    Hall *hall = data;
    cores_make_way(&hall->cores, hall->cores.total, &hall->never);
    return NULL;
}

static void a_trial_makes_way_for_a_run(G_GNUC_UNUSED void **state)
{
    Hall hall = {.cores.total = 2};
    cores_sit(&hall.cores, 2, &hall.never);
    cores_sit(&hall.cores, 2, &hall.never);
    make_way(&hall);
    hall.cores.runs = 1;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, make_way, &hall), 0);
    while (hall.cores.users == 2)
        g_thread_yield();
    hall.cores.runs = 0;
    pthread_join(thread, NULL);
    assert_int_equal(hall.cores.users, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trials_have_only_the_cores_that_runs_leave),
        cmocka_unit_test(a_trial_makes_way_for_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The monotonic clock. */
#pragma once

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>

/* In seconds. */
static inline double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* Waits on the condition until g_get_monotonic_time() is `deadline`. False if that came first. */
static inline bool wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline)
{
    struct timespec until = {deadline / G_USEC_PER_SEC, deadline % G_USEC_PER_SEC * 1000};
    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until) == 0;
}

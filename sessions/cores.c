#include "sessions/cores.h"

#include "sessions/clock.h"

#include <math.h>
#include <sched.h>

int cores_available(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                    : (int)g_get_num_processors();
    g_autofree char *limit = NULL; /* "QUOTA PERIOD", where the quota may be "max" */
    if (g_file_get_contents("/sys/fs/cgroup/cpu.max", &limit, NULL, NULL)) {
        char *period;
        double quota = g_ascii_strtod(limit, &period);
        if (quota > 0)
            cores = (int)fmin(cores, quota / g_ascii_strtod(period, NULL));
    }
    /* Not every cluster confines a job to the CPUs that it was given. */
    gint64 granted = g_ascii_strtoll(g_getenv("SLURM_CPUS_ON_NODE") ?: "", NULL, 10);
    return MAX(granted > 0 && granted < cores ? (int)granted : cores, 1);
}

void cores_join(Cores *cores)
{
    cores->users++;
}

void cores_leave(Cores *cores)
{
    cores->users--;
}

int cores_grant(const Cores *cores, int wanted)
{
    int users = cores->users;
    int share = MAX(cores->total / MAX(users, 1), 1);
    return wanted > 0 ? MIN(wanted, share) : share;
}

/* ---- Trials ---- */

static int room_for_trials(const Cores *cores, int seats)
{
    int runs = cores->runs;
    return MAX(seats - runs, 1);
}

/* With the lock. It polls, since neither a run's end nor giving up rings. */
static void sit(Cores *cores, int seats, const atomic_bool *given_up)
{
    enum { POLL_US = 20000 };
    GList place = {0};
    g_queue_push_tail_link(&cores->waiting, &place);
    while (!*given_up &&
           (cores->waiting.head != &place || cores->seated >= room_for_trials(cores, seats)))
        wait_until(&cores->vacated, &cores->lock, g_get_monotonic_time() + POLL_US);
    g_queue_unlink(&cores->waiting, &place);
    cores->seated++;
    cores_join(cores);
    pthread_cond_broadcast(&cores->vacated);
}

static void stand(Cores *cores)
{
    cores->seated--;
    cores_leave(cores);
    pthread_cond_broadcast(&cores->vacated);
}

void cores_sit(Cores *cores, int seats, const atomic_bool *given_up)
{
    pthread_mutex_lock(&cores->lock);
    sit(cores, seats, given_up);
    pthread_mutex_unlock(&cores->lock);
}

void cores_stand(Cores *cores)
{
    pthread_mutex_lock(&cores->lock);
    stand(cores);
    pthread_mutex_unlock(&cores->lock);
}

void cores_make_way(Cores *cores, int seats, const atomic_bool *given_up)
{
    pthread_mutex_lock(&cores->lock);
    if (cores->seated > room_for_trials(cores, seats)) {
        stand(cores);
        sit(cores, seats, given_up);
    }
    pthread_mutex_unlock(&cores->lock);
}

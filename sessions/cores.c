#include "sessions/cores.h"

#include <glib.h>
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

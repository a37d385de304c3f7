/* Shares the machine's cores among whatever is computing. Any thread may call these. */
#pragma once

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* How many runs, or trials of a sweep, train on a GPU at once. */
enum { GPU_SEATS = 16 };

/* All but `total` start as zero. */
typedef struct {
    int total;
    atomic_int users;
    atomic_int runs; /* that the queue has admitted; they come before trials */

    pthread_mutex_t lock;
    pthread_cond_t vacated;
    GQueue waiting;
    int seated;
} Cores;

/* The cores that this process may use: its affinity, within any quota of cgroups or Slurm. */
int cores_available(void);

/* Bracket a spell of computing. */
void cores_join(Cores *cores);
void cores_leave(Cores *cores);

/* How many cores a user may have for its next step; at least one. `wanted` 0 is no limit. */
int cores_grant(const Cores *cores, int wanted);

/* Bracket a sweep's trial, in place of joining and leaving. Sitting waits, first come first served,
 * until the runs and the trials of all sweeps are fewer than `seats`, or there is no trial, or
 * `given_up` is set. */
void cores_sit(Cores *cores, int seats, const atomic_bool *given_up);
void cores_stand(Cores *cores);

/* Stands and sits again, if runs have come since and there are too many. */
void cores_make_way(Cores *cores, int seats, const atomic_bool *given_up);

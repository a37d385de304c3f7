/* Shares the machine's cores among whatever is computing. Any thread may call these. */
#pragma once

#include <stdatomic.h>

typedef struct {
    int total;
    atomic_int users;
} Cores;

/* The cores that this process may use: its affinity, within its cgroup's quota and Slurm's grant.
 */
int cores_available(void);

/* Bracket a spell of computing. */
void cores_join(Cores *cores);
void cores_leave(Cores *cores);

/* How many cores a user may have for its next step; at least one. `wanted` 0 is no limit. */
int cores_grant(const Cores *cores, int wanted);

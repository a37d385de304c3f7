/* Finds by trial how many of a run's cores pay. Cores on different dies can take longer to hand
 * rows to each other than one takes over the whole step, and the system moves threads at will. */
#pragma once

/* Starts as zeros, which is all the cores. */
typedef struct {
    int halvings; /* of the cores, in the spell that is running */
    int change;   /* to `halvings`, if that spell is a trial */
    int trials;
    int spells;  /* counts up to the next trial */
    double cost; /* seconds per unit of work, in the last spell */

    int steps;
    double warmed, seconds, work;
} Gauge;

/* How many of `most` cores the next step should use. */
int gauge_cores(const Gauge *gauge, int most);

/* What that step took. `work` is anything that its time is about proportional to. */
void gauge_note(Gauge *gauge, int most, double seconds, double work);

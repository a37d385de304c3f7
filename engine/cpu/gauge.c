#include "engine/cpu/gauge.h"

#include <glib.h>
#include <stdbool.h>

/* A spell is at least this long, after a warm-up in which threads wake and caches refill. */
enum { SPELL_STEPS = 4 };
#define SPELL_SECONDS 1e-3
#define WARM_UP_SECONDS 5e-4

/* Spells between trials: as many as make the last one's loss a hundredth of the time. */
enum { FIRST_REST = 16, LEAST_REST = 3, MOST_REST = 200, REST_PER_LOSS = 100 };

/* Fewer cores have to win by more than chance. */
#define MARGIN 1.05

int gauge_cores(const Gauge *gauge, int most)
{
    return MAX(most >> gauge->halvings, 1);
}

static void begin_trial(Gauge *gauge, int most)
{
    bool fewer = gauge_cores(gauge, most) > 1 && (gauge->halvings == 0 || gauge->trials++ % 2);
    gauge->change = fewer ? 1 : -1;
    gauge->halvings += gauge->change;
}

static void end_trial(Gauge *gauge, double cost)
{
    bool won = gauge->change > 0 ? cost * MARGIN < gauge->cost : cost < gauge->cost * MARGIN;
    gauge->halvings -= won ? 0 : gauge->change;
    double rest = won ? 0 : REST_PER_LOSS * (cost / gauge->cost - 1);
    gauge->spells = FIRST_REST - (int)CLAMP(rest, LEAST_REST, MOST_REST);
    gauge->change = 0;
}

void gauge_note(Gauge *gauge, int most, double seconds, double work)
{
    if (most == 1 || gauge->warmed < WARM_UP_SECONDS) {
        gauge->warmed += seconds;
        return;
    }
    gauge->seconds += seconds;
    gauge->work += work;
    if (++gauge->steps < SPELL_STEPS || gauge->seconds < SPELL_SECONDS)
        return;
    double cost = gauge->seconds / gauge->work;
    if (gauge->change)
        end_trial(gauge, cost);
    else if (++gauge->spells >= FIRST_REST)
        begin_trial(gauge, most);
    gauge->cost = cost;
    gauge->warmed = gauge->seconds = gauge->work = gauge->steps = 0;
}

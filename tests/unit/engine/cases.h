/* The one list of cases, a small tape for each op and then every model, and how two back ends are
 * compared on one. */
#pragma once

#include "tests/unit/engine/rig.h"

typedef struct {
    const char *name;
    Recorder *record;
    const char *settings;
} Case;

extern const Case cases[];
extern const int case_count;

/* Runs some tests, and then `check` with each Case as its state. */
int run_cases(const struct CMUnitTest *others, int other_count, CMUnitTestFunction check);

/* Calls `check` on each trained parameter. */
void each_parameter(Rig *rig, Rig *other, void (*check)(Rig *, Rig *, Value));

double largest_gradient(const Rig *rig, Value parameter);

/* As a share of that. One back end must repeat itself exactly. */
double tolerance_between(const Rig *rig, const Rig *other);

/* Of two rigs' gradients, padding included: it must stay zero. */
void check_agreement(Rig *rig, Rig *other, Value parameter);

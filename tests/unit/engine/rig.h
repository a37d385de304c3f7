/* What the engine's tests share: a small made-up batch, and a tape ready to run on it. */
#pragma once

#include "engine/cpu/cpu.h"
#include "engine/models/models.h"
#include "engine/program.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { RIG_WORDS = 23, RIG_CATEGORIES = 4, RIG_LABELS = 3 };

typedef Value Recorder(const Blueprint *blueprint);

typedef struct {
    Settings *settings;
    Tape *tape;
    Corpus *corpus; /* one batch, with awkward lengths and repeated words */
    Weights *weights;
    Program *program;
} Rig;

/* From "key=value key=value"; they must be valid. */
Settings *settings_from(const char *line);
json_t *pairs_from(const char *line);

/* `record` is NULL for the model that the settings name. The batch has `batch` examples. */
Rig *rig_new(Recorder *record, const char *settings, const Backend *backend);
void rig_free(Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

/* Takes a step from fresh moments, at the rate in the batch (0 unless a test sets it), and returns
 * the objective. */
double rig_step(Rig *rig, int cores);
double rig_objective(const Rig *rig);

/* The last step's gradient, which Adam's mean holds a tenth of. */
double rig_gradient(const Rig *rig, Value parameter, int row, int column);

/* The parameter of that name, or NO_VALUE. */
Value rig_find(const Rig *rig, const char *name);

/* Fails unless |actual - expected| <= tolerance, which no NaN is. */
void assert_near(double actual, double expected, double tolerance, const char *what);

/* What the tests of whole models share. */
#pragma once

#include "engine/predictor.h"
#include "tests/unit/engine/rig.h"

/* Two epochs on the demo's test file. With 0 cores, their number changes at every step. */
Predictor *train(const char *line, int cores);

/* `ending`, after that many words. */
char *after_filler(int words, const char *ending);

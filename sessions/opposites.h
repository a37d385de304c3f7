/* Texts that a model can get right only by heeding the aspect. */
#pragma once

#include "sessions/material.h"

/* Sets Sample.opposite for each example whose text has one positive aspect and one negative; or, if
 * the model has no such labels, aspects with different ones. */
void opposites_mark(const Part *part, const Model *model);

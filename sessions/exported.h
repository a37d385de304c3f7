/* An exported model, standing where a run would. It is a finished Run that is named by its path
 * and listed nowhere: it answers questions and has its summary, but no curves and no folder. */
#pragma once

#include "sessions/workbench.h"

#define MODEL_EXTENSION ".safetensors"

/* Whatever has a model by that name: a file, a sweep's winner, or else as workbench_find(). */
Run *exported_find(Workbench *workbench, const char *name, GError **error);

/* Whether `name` is to be taken for a path. */
bool exported_is_path(const char *name);

/* The file that a run stands for; NULL for one of the workspace's. */
const char *exported_file(const Run *run);

/* Where any run's model is, or will be once it is saved. */
char *exported_model_path(const Run *run);

/* Where its answers on dev are, or will be; NULL if it can have none. */
char *exported_answers_path(const Run *run);

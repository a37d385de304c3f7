/* A model and its examples, made with the engine alone, for the parity tests and the checker. */
#pragma once

#include "engine/trainer.h"

typedef struct {
    Model *model;
    Corpus *train, *test; /* the second is empty if the settings name no test file */
    GStrv scored;
} Study;

/* From settings whose files are given by path. Vectors are imported into the folder `stores`. */
Study *study_new(json_t *pairs, const char *stores, GError **error);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

/* Takes that many steps, and gives their scores once they are done. */
Scores *study_train(const Study *study, Trainer *trainer, int steps, int cores, GError **error);

/* What is kept of a run's best epoch. This is the only place that looks at test data. */
#pragma once

#include "engine/predictor.h"
#include "sessions/material.h"

/* Writes the model and its dev predictions into the run's folder. */
bool outcome_store(const Predictor *best, const Material *material, const char *folder, int cores,
                   GError **error);

/* That, and adds "test" to the summary. */
bool outcome_save(const Predictor *best, const Material *material, const char *folder, int cores,
                  json_t *summary, GError **error);

bool outcome_store_model(const Predictor *predictor, const char *path, GError **error);

/* Whether the file is the model's dev file, and some of its members learned from it. */
bool outcome_has_seen(const Model *model, const char *path);

/* What to score on the file: the predictor, less any such members. */
Predictor *outcome_fair_to(const Predictor *predictor, const char *path);

/* The scores of a predictor on a part. */
json_t *outcome_score(const Predictor *predictor, const Part *part, int cores, GError **error);

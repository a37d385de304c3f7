/* What a user asks of Slurm: an object of "workers", of "sbatch", which is a list of its options,
 * and of strings for "partition", "walltime", "gpus", "cpus", "memory" and "account". */
#pragma once

#include "datasets/error.h"

#include <jansson.h>

/* `earlier`, which may be NULL, with what a sweep's options change. Anything wrong is a usage
 * error. */
json_t *slurm_request_new(json_t *given, json_t *earlier, GError **error);

/* The first of a sweep's options that only Slurm has a use for, or NULL. */
const char *slurm_request_named(json_t *given);

/* Adds it to sbatch's line, each option as one word. */
void slurm_request_spell(json_t *request, GStrvBuilder *words);

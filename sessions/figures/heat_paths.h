/* The part of a heat figure that lies under its words: DAG-LSTM's prior paths. */
#pragma once

#include "sessions/figures/palette.h"

#include <glib.h>
#include <jansson.h>

/* A path leads when its prior's size times its trust is among the sentence's few largest. */
typedef enum { PATH_NEUTRAL, PATH_POLAR, PATH_LEADING } PathRank;

typedef struct {
    int first, end; /* words */
    double effect;
    PathRank rank;
    Ink ink;
    char label[24]; /* such as " P+2 M+1 31% " */
} HeatPath;

/* What the marks of a path mean. */
#define HEAT_PATH_KEY "prior paths: P PMI bin, M manual score, % trust"

/* A new array of an explanation's "paths", the greatest effect first. */
HeatPath *heat_paths_read(json_t *listed, int *count);

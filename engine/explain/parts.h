/* Takes a hop's scores apart, from the buffers of a program that has just run. */
#pragma once

#include "engine/program.h"

/* An array of these is freed with its numbers. */
typedef struct {
    char name[24];
    bool share;    /* of the learned scores, to which all the shares add up */
    float *values; /* by token */
} Part;

/* For one example of the batch: "scores", any shares, and with a distance term "distance" and
 * "alone", as predictor_explain() describes them. */
GArray *parts_of_hop(const Program *program, int example, int number);

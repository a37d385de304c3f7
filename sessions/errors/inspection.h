/* A job that reviews a run: it reads the cases, grades them and slices them, starting from the last
 * of those steps whose result it is given. Main thread only. */
#pragma once

#include "sessions/errors/origin.h"
#include "sessions/errors/review.h"

typedef struct {
    Run *run;
    json_t *slice;

    /* One of these three. */
    Origin *origin;
    Cases *cases;
    Grades *grades;

    /* With a `heading`, the job's value is that object and review_to_json()'s; otherwise true. */
    json_t *heading;
    char *gold, *predicted; /* or NULL */
    guint rows;

    /* What comes of it. Whoever waits may take the review. */
    Review *review;
    ConfusionCell cell;
} Inspection;

/* Calls `then` with the inspection, which is freed afterwards with all that it points to. */
typedef void InspectionThen(Job *job, Inspection *inspection, void *data);
Job *inspection_start(Inspection inspection, InspectionThen *then, void *data);

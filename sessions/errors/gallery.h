/* The attention of the examples on screen, which are explained as they come into sight. Main thread
 * only. It must outlive the workbench's jobs. */
#pragma once

#include "sessions/errors/grades.h"
#include "sessions/figures/heat.h"
#include "sessions/workbench.h"

typedef struct Gallery Gallery;

Gallery *gallery_new(Workbench *workbench);
void gallery_free(Gallery *gallery);

/* Keeps the figures of these grades alone, and starts on any that it lacks. `hop` is as in
 * HeatOptions. */
void gallery_want(Gallery *gallery, Grades *grades, const Grade *some, int count, int hop);

/* A figure of one row, until the next gallery_want(); or NULL. So that nothing flickers, one from
 * earlier weights stands in until its successor is ready. */
const Heat *gallery_heat(const Gallery *gallery, const Grade *grade);

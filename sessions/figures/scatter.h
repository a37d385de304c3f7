/* Scores as dots, against one number or a choice. */
#pragma once

#include "sessions/figures/axis.h"
#include "sessions/figures/palette.h"

#include <glib.h>

typedef enum { DOT_PLAIN, DOT_CHOSEN, DOT_BEST } DotKind;

typedef struct {
    double x, y; /* y is -INFINITY for a failure */
    Ink ink;
    DotKind kind;
    int trial;
} Dot;

typedef struct {
    Axis x;             /* its step is settled by scatter_ticks() */
    bool whole;         /* its ticks fall on whole numbers */
    GStrv choices;      /* the names of 0, 1 and so on, or NULL */
    const char *name;   /* of x, or NULL */
    double least, most; /* of y; a dot below lies on the floor */
    GArray *dots;       /* of Dot; later ones lie on top */
    GArray *steps;      /* of Dot: the corners of a line that rises by steps to the right edge */
} Scatter;

Scatter *scatter_new(void);
void scatter_free(Scatter *scatter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scatter, scatter_free)

/* For 3 rows or more. */
Axis scatter_y_axis(const Scatter *scatter, int rows);

/* Those of x that suit so many columns. Returns how many there are. */
int scatter_ticks(const Scatter *scatter, int columns, Tick ticks[MOST_TICKS]);

/* The attention that a scene shows: a view for each of its methods, apart from the workbench's.
 * The deck's sentences are their pins, and give way to one that the speaker types. */
#pragma once

#include "scripting/talk/deck.h"
#include "sessions/attention.h"

typedef struct {
    int count;
    Attention *views[METHOD_COUNT]; /* typing and commands act on the first */
    json_t *script;                 /* the deck's sentences */
} Exhibit;

/* With no views if the scene shows no attention. */
Exhibit exhibit_new(Workbench *workbench, const Slide *slide);
void exhibit_clear(Exhibit *exhibit);

/* `runs` has `count` of them. */
void exhibit_show(Exhibit *exhibit, Run *const *runs, int count);

/* Brings all the views into line with whatever has been done to the first. */
void exhibit_follow(Exhibit *exhibit);

/* Whether the speaker's sentence has taken the place of the deck's; and the way back. */
bool exhibit_has_strayed(const Exhibit *exhibit);
void exhibit_restore(Exhibit *exhibit);

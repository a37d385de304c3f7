/* The views' names, and where the workbench was when it closed. */
#pragma once

#include "scripting/desk.h"

/* The views in the order of View, then "next", "previous" and NULL. */
extern const char *const view_choices[];

/* Restore once, after workbench_watch(). */
void views_save(const Desk *desk);
void views_restore(Desk *desk);

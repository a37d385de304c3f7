/* The commands that change what the screen shows. */
#pragma once

#include "scripting/command.h"

/* Each ends with NULL. The views come first, in the order of View. */
extern const char *const view_choices[], *const scroll_choices[];

Handler views_handle_view, views_handle_hop, views_handle_scroll;

/* So that the workbench reopens where it was. Restore once, after workbench_watch(). */
void views_save(const Desk *desk);
void views_restore(Desk *desk);

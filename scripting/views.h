/* The commands that change what the screen shows, and the keys that give them. */
#pragma once

#include "scripting/command.h"

/* Each ends with NULL. The views come first, in the order of View. */
extern const char *const view_choices[], *const scroll_choices[];

Handler views_handle_view, views_handle_hop, views_handle_scroll;

/* So that the workbench reopens where it was. Restore once, after workbench_watch(). */
void views_save(const Desk *desk);
void views_restore(Desk *desk);

/* The hop that is shown, from 0, of a model with `count` of them. */
int views_hop(const Desk *desk, int count);

typedef struct {
    const char *key;
    const char *line; /* the command it gives; NULL if it belongs to the prompt or the terminal */
    const char *help;
    const char *hint; /* for the foot of the screen, or NULL */
} Binding;

/* The table, which ends with a NULL key. */
extern const Binding binding_table[];

/* The command line that a key gives, or NULL. */
const char *views_key_line(const char *key);

/* The keys, each bound to a command line. A view's own keys come before those that act anywhere. */
#pragma once

#include "scripting/desk.h"

typedef struct {
    const char *key;
    const char *line; /* the command it gives; NULL if it belongs to the prompt or the terminal */
    const char *help;
    const char *hint; /* for the foot of the screen, or NULL */
    bool idle;        /* it acts only while the prompt is empty, and is otherwise readline's */
} Binding;

/* Each table ends with a NULL key. */
extern const Binding general_keys[], talk_keys[];
const Binding *keys_of_view(View view);

/* The command line that a key gives in one table, or NULL. */
const char *keys_find(const Binding *table, const char *key, bool typing);

/* The command line that a key gives just now, or NULL. */
const char *keys_line(const Desk *desk, const char *key, bool typing);

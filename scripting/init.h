/* The user's init.lua: default settings, keys and commands. It is read once, before the command
 * line is and before any thread starts, and what it declares then holds for the whole process. */
#pragma once

#include "scripting/command.h"
#include "scripting/keys.h"

/* Runs $DYMEM_INIT, or else the file in the user's configuration, if there is one. One that fails
 * declares nothing. */
void init_load(void);

/* Why it failed, as a line for the user; or NULL. */
const char *init_complaint(void);

/* Lets its functions be called, until the desk closes. */
void init_attach(Desk *desk);

/* After the desk has closed. */
void init_unload(void);

/* Its commands, from 0, then NULL. They have no handler, and are run by init_call(). */
const Command *init_command_at(int index);
Job *init_call(const Command *command, const Call *call);

/* Its keys, as a table that ends with a NULL key. */
const Binding *init_keys(void);

/* Its settings, or NULL. */
json_t *init_defaults(void);

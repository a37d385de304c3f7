/* How the default settings of the user's init.lua enter a command. They are added to what was
 * asked, so a run records them like any other setting. */
#pragma once

#include "scripting/command.h"

/* Whether the command starts runs afresh, and so takes them unless it is given defaults=false. */
bool defaults_apply_to(const Command *command);

/* A new object: the request's options, and those defaults that do not go against them. */
json_t *defaults_add(const Request *request, const Desk *desk);

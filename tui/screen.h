/* The workbench on a terminal. */
#pragma once

#include "scripting/desk.h"

/* Runs until the user quits, and closes the desk. Returns the exit status. */
int screen_run(Desk *desk);

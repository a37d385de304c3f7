/* The commands that take what runs have made: showing and comparing it. */
#pragma once

#include "scripting/command.h"

Handler results_handle_show, results_handle_compare;

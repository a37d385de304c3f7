/* The commands that take what runs have made: showing, comparing and exporting it. */
#pragma once

#include "scripting/command.h"

Handler results_handle_show, results_handle_compare, results_handle_export;

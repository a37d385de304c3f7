/* The `export` command: works out what is to be written, and for attention, of what. */
#pragma once

#include "scripting/command.h"

Handler exporting_handle;

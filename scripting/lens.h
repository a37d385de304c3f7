/* The command that says how charts are looked at: smoothing, scale, zoom and cursor. */
#pragma once

#include "scripting/command.h"

Handler lens_handle_chart;

/* As `chart` returns it; and back, passing over whatever makes no sense. */
json_t *lens_to_json(const Lens *lens);
Lens lens_from_json(json_t *saved);

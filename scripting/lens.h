/* How charts are looked at: smoothing, scale, zoom and cursor. */
#pragma once

#include "scripting/command.h"

/* By the call's options smooth, scale, cursor and zoom. The charts end at the epoch `whole`. */
bool lens_adjust(Lens *lens, const Call *call, double whole, GError **error);

/* As `chart` returns it; and back, passing over whatever makes no sense. */
json_t *lens_to_json(const Lens *lens);
Lens lens_from_json(json_t *saved);

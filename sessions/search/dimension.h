/* Reads one dimension in any of the forms that space.h lists. */
#pragma once

#include "engine/settings.h"
#include "sessions/search/space.h"

/* `dimension` has its name. `setting` is that name's row, or NULL if names are free. */
bool dimension_read(Dimension *dimension, const Setting *setting, json_t *given, GError **error);

json_t *dimension_to_json(const Dimension *dimension);

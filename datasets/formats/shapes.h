/* Where a JSON value keeps its records: it is one, or an array of them, an object of them by key,
 * an object of columns, or an object with records inside it. */
#pragma once

#include "datasets/formats/table.h"

#include <jansson.h>

bool shapes_is_record(const Table *table, json_t *object);

/* Appends the records in `value` to the array `records`. */
bool shapes_collect(const Table *table, json_t *records, json_t *value, GError **error);

/* Reading JSON objects, any of which may be NULL. */
#pragma once

#include "datasets/names.h"

/* An object's member; "" or 0 when it is missing. */
static inline const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key)) ?: "";
}

static inline double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* The index of a member's text among `names`, which ends with NULL; or else `otherwise`. */
static inline int choice_at(const json_t *object, const char *key, const char *const *names,
                            int otherwise)
{
    int index = names_index(names, text_at(object, key));
    return index < 0 ? otherwise : index;
}

/* A new object that shares those of the members named by `keys`, which ends with NULL. */
static inline json_t *fields_only(json_t *object, const char *const *keys)
{
    json_t *kept = json_object();
    for (; *keys; keys++)
        json_object_set(kept, *keys, json_object_get(object, *keys));
    return kept;
}

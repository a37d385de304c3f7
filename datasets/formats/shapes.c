#include "datasets/formats/shapes.h"

#include "datasets/columns.h"

static bool is_container(const json_t *value)
{
    return json_is_array(value) || json_is_object(value);
}

/* The value under the key that names the text, or NULL. */
static json_t *text_of(const Table *table, json_t *object)
{
    const char *key;
    json_t *value, *found = NULL;
    json_object_foreach (object, key, value)
        if ((!found || is_container(found)) && columns_roles(key, table->options) & 1U << ROLE_TEXT)
            found = value;
    return found;
}

bool shapes_is_record(const Table *table, json_t *object)
{
    const char *key;
    json_t *value, *text = text_of(table, object);
    if (text)
        return !is_container(text);
    json_object_foreach (object, key, value)
        if (is_container(value))
            return false;
    return json_is_object(object);
}

/* Sets one field of the record called `id`, in an object of records. */
static void set_field(json_t *records, const char *id, const char *key, json_t *value)
{
    if (!json_object_get(records, id))
        json_object_set_new(records, id, json_object());
    json_object_set(json_object_get(records, id), key, value);
}

/* From {"text": [...], "label": [...]}, or pandas' {"text": {"0": ...}, "label": {"0": ...}}. */
static void collect_columns(json_t *records, json_t *columns)
{
    json_auto_t *by_id = json_object();
    const char *key, *id;
    json_t *column, *value;
    size_t index;
    json_object_foreach (columns, key, column) {
        json_object_foreach (column, id, value)
            set_field(by_id, id, key, value);
        json_array_foreach (column, index, value) {
            char number[24];
            g_snprintf(number, sizeof number, "%zu", index);
            set_field(by_id, number, key, value);
        }
    }
    json_object_foreach (by_id, id, value)
        json_array_append(records, value);
}

static void collect_keyed(json_t *records, json_t *keyed)
{
    const char *key;
    json_t *record;
    json_object_foreach (keyed, key, record) {
        if (json_is_object(record) && !json_object_get(record, "key"))
            json_object_set_new(record, "key", json_string(key));
        json_array_append(records, record);
    }
}

static json_t *first_of(json_t *container)
{
    return json_array_get(container, 0) ?: json_object_iter_value(json_object_iter(container));
}

static bool has_text(const Table *table, json_t *value)
{
    const json_t *text = text_of(table, value);
    return text && !is_container(text);
}

static bool collect_inside(const Table *table, json_t *records, json_t *wrapper, GError **error)
{
    const char *key, *chosen = NULL;
    json_t *value, *fallback = NULL;
    json_object_foreach (wrapper, key, value) {
        if (json_is_object(first_of(value)) && (!fallback || json_is_array(value)))
            fallback = value;
        if (!has_text(table, first_of(value)))
            continue;
        if (chosen) {
            g_autofree char *one = unicode_excerpt(chosen), *other = unicode_excerpt(key);
            return FAIL(error, "%s: both \"%s\" and \"%s\" hold records; save each in its own file",
                        source_name(table->source), one, other);
        }
        chosen = key;
    }
    value = chosen ? json_object_get(wrapper, chosen) : fallback;
    if (value)
        return shapes_collect(table, records, value, error);
    /* No text is in sight, so gather what the message about columns should list. */
    json_t *first = first_of(wrapper);
    json_array_append(records, json_is_object(first) ? first : wrapper);
    return true;
}

bool shapes_collect(const Table *table, json_t *records, json_t *value, GError **error)
{
    json_t *text = text_of(table, value);
    if (json_is_array(value))
        json_array_extend(records, value);
    else if (shapes_is_record(table, value))
        json_array_append(records, value);
    else if (first_of(text) && !is_container(first_of(text)))
        collect_columns(records, value);
    else if (has_text(table, first_of(value)))
        collect_keyed(records, value);
    else
        return collect_inside(table, records, value, error);
    return true;
}

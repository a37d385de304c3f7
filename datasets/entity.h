/* HTML's character entities, as tweets are published with: &amp;, &lt;, &#39; and the like. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The character that the ampersand at `at` spells, and its length there; or 0. A number is not
 * checked to be a character's. */
gunichar entity_decode(const char *at, const char *end, size_t *length);

/* Appends `text` with each entity decoded. */
void entity_decode_all(GString *out, const char *text);

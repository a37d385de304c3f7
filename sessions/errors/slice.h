/* Choosing among graded cases. A slice is a JSON object, and a case must pass all that it has of:
 *
 *   "word"      words or phrases with commas between, of which the text has one
 *   "aspect"    likewise, as patterns in any letter case: "service,*staff"
 *   "length"    of the text in words: "12", "5..20", "..8" or "30.."
 *   "opposite"  true, for texts whose aspects have opposite labels */
#pragma once

#include "sessions/errors/grades.h"

/* A new slice: `slice`, which may be NULL, with those keys as they are in `options`. One that is
 * empty or false there is dropped. */
json_t *slice_changed(json_t *slice, json_t *options, GError **error);

/* As it would be typed; "" for the whole. */
char *slice_text(json_t *slice);

/* Of Grade: those that pass, in their order. */
GArray *slice_sift(json_t *slice, const Grades *grades);

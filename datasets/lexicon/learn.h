/* Learning a PMI lexicon from texts whose polarity is known, if only roughly. */
#pragma once

#include "datasets/reader.h"

#include <jansson.h>

/* A text's polarity is its file's tag; or else, when there are seeds, that of the seed hashtags in
 * it; or else that of its label. */
typedef struct {
    GStrv corpora; /* paths, which may have tags */
    GStrv seeds;   /* paths of lexicons whose terms are hashtags, with or without the sign */
    /* Labels and #hashtags, with commas between. NULL stands for the usual labels. */
    const char *positive, *negative;
    ReadOptions reading;
} Lesson;

/* Appends the lexicon to `out`. The value is {"texts": {"positive", "negative"}, "skipped":
 * {reason: count}, "unigrams", "bigrams", "trigrams"}. */
json_t *learn_lexicon(const Lesson *lesson, GString *out, GError **error);

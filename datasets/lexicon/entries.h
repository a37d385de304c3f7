/* A lexicon's file, an entry at a time. */
#pragma once

#include "datasets/input.h"
#include "datasets/lexicon/entry.h"
#include "datasets/lexicon/tagged.h"

typedef struct {
    Tagged file;
    Progress *progress;
    Source *source;
    Input *input;
    Layout layout;
    int polarity; /* of the whole file, by its tag, or else its header and name; 0 if unclear */
    Entry entry;
    int64_t count; /* of the entries given so far */
    double sum;    /* of their scores */
} Entries;

/* Reads as far as the first entry. `path` may have tags. */
Entries *entries_open(const char *path, const char *encoding, Progress *progress, GError **error);
void entries_free(Entries *entries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entries, entries_free)

/* `*entry` lasts until the next call, and is NULL at the end. */
bool entries_next(Entries *entries, const Entry **entry, GError **error);

#define NO_POLARITY                                                                                \
    "its terms have no scores, and its name and header leave their polarity open; " GIVE_POLARITY
#define GIVE_POLARITY "if all have the same, give it as FILE@positive or FILE@negative"

/* A path with what its user says about the file, as in words.txt@negative@latin1. */
#pragma once

#include "datasets/catalogue.h"

typedef struct {
    char *path;
    char *encoding; /* or NULL, for UTF-8 */
    int polarity;   /* 1 after @positive, -1 after @negative, else 0 */
    bool pmi;       /* after @pmi */
} Tagged;

/* `encoding`, which may be NULL, applies unless a tag names another. */
Tagged tagged_parse(const char *text, const char *encoding);
void tagged_clear(Tagged *tagged);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tagged, tagged_clear)

/* The items of a list with commas between, trimmed, without empty ones. NULL is an empty list. */
GStrv tagged_split(const char *list);

/* The paths that such a list stands for. A name in the catalogue gives those of its files that are
 * one of `parts`, tagged with their encoding and with any polarity that the part names. */
GStrv tagged_locate(const Places *places, const char *list, const char *const *parts,
                    GError **error);

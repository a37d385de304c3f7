/* Downloading what the catalogue lists. Show an entry's credit, terms and note first. */
#pragma once

#include "datasets/catalogue.h"
#include "datasets/progress.h"

/* Makes sure that each of the entry's files is here and has its SHA-256; catalogue_locate() then
 * finds it. A file takes its name only once it has been checked. An interrupted download stays
 * beside that name, as NAME.partial, and the next call resumes it. `*downloaded` counts the
 * files that were not here before. */
bool fetch_entry(const Places *places, const CatalogueEntry *entry, int *downloaded,
                 Progress *progress, GError **error);

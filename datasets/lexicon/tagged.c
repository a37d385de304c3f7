#include "datasets/lexicon/tagged.h"

#include "datasets/lexicon.h"

/* The @ before the last tag, or NULL. One that is part of a file's name starts no tag. */
static char *last_tag(char *path)
{
    static const char letters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_";
    char *at = strrchr(path, '@');
    bool is_tag = at && at[1] && !at[1 + strspn(at + 1, letters)];
    return is_tag && !g_file_test(path, G_FILE_TEST_EXISTS) ? at : NULL;
}

static int polarity_of(const char *tag)
{
    return !g_ascii_strcasecmp(tag, "positive") - !g_ascii_strcasecmp(tag, "negative");
}

Tagged tagged_parse(const char *text, const char *encoding)
{
    Tagged tagged = {.path = g_strdup(text)};
    for (char *tag; (tag = last_tag(tagged.path));) {
        *tag++ = '\0';
        if (polarity_of(tag))
            tagged.polarity = polarity_of(tag);
        else if (!g_ascii_strcasecmp(tag, "pmi"))
            tagged.pmi = true;
        else
            encoding = tag;
    }
    tagged.encoding = encoding && g_ascii_strcasecmp(encoding, "utf-8") ? g_strdup(encoding) : NULL;
    return tagged;
}

void tagged_clear(Tagged *tagged)
{
    g_free(tagged->path);
    g_free(tagged->encoding);
}

GStrv tagged_split(const char *list)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    g_auto(GStrv) items = g_strsplit(list ?: "", ",", -1);
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item))
            g_strv_builder_add(kept, *item);
    return g_strv_builder_end(kept);
}

static bool add_entry(GStrvBuilder *paths, const Places *places, const char *name,
                      const char *const *parts, GError **error)
{
    g_autoptr(CatalogueEntry) entry = catalogue_entry(places, name, error);
    for (guint i = 0; entry && i < entry->files->len; i++) {
        const CatalogueFile *file = &g_array_index(entry->files, CatalogueFile, i);
        if (!file->part || !g_strv_contains(parts, file->part))
            continue;
        g_autofree char *path = catalogue_require(places, name, file, error);
        if (!path)
            return false;
        g_autofree char *tagged = g_strjoin("@", path, entry->encoding ?: "utf-8",
                                            polarity_of(file->part) ? file->part : NULL, NULL);
        g_strv_builder_add(paths, tagged);
    }
    return entry;
}

static GStrv names_with(const Places *places, const char *const *parts)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (; *parts; parts++) {
        g_auto(GStrv) names = catalogue_names(places, *parts);
        if (polarity_of(*parts) >= 0) /* an entry with a negative part has a positive one too */
            g_strv_builder_addv(all, (const char **)names);
    }
    return g_strv_builder_end(all);
}

GStrv tagged_locate(const Places *places, const char *list, const char *const *parts,
                    GError **error)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_auto(GStrv) items = tagged_split(list), names = names_with(places, parts);
    for (char **item = items; *item; item++) {
        bool exists = g_file_test(*item, G_FILE_TEST_IS_REGULAR);
        if (!exists && g_strv_contains((const char *const *)names, *item)) {
            if (!add_entry(paths, places, *item, parts, error))
                return NULL;
        } else if (exists || strpbrk(*item, "./:@") || g_str_equal(*item, "-")) {
            g_strv_builder_add(paths, *item);
        } else {
            g_autofree char *known = g_strjoinv(", ", names);
            (void)FAIL_USAGE(error, "\"%s\" is neither a file nor one of %s", *item, known);
            return NULL;
        }
    }
    return g_strv_builder_end(paths);
}

GStrv lexicon_locate(const Places *places, const char *list, GError **error)
{
    return tagged_locate(places, list, (const char *[]){"lexicon", NULL}, error);
}

#include "sessions/errors/slice.h"

#include "sessions/fields.h"

typedef struct {
    GStrv words, aspects; /* folded; an empty list passes all */
    guint64 least, most;
    bool opposite;
} Sieve;

static void sieve_clear(Sieve *sieve)
{
    g_strfreev(sieve->words);
    g_strfreev(sieve->aspects);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sieve, sieve_clear)

static bool read_bound(const char *text, guint64 *bound)
{
    return !*text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, bound, NULL);
}

static bool read_length(const char *text, Sieve *sieve, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    sieve->most = G_MAXINT;
    if (!ends[0] || (read_bound(ends[0], &sieve->least) &&
                     read_bound(ends[1] ?: ends[0], &sieve->most) && sieve->least <= sieve->most))
        return true;
    return FAIL_USAGE(error, "length is in words, such as 12, 5..20, ..8 or 30..; not %s", text);
}

static bool read_words(const char *list, Sieve *sieve, GError **error)
{
    g_autoptr(Tokens) tokens = tokens_new();
    sieve->words = g_strsplit(list, ",", 0);
    for (char **word = sieve->words; *word; word++) {
        g_autofree char *typed = *word;
        *word = cases_fold(typed, tokens);
        if (!tokens->list->len)
            return FAIL_USAGE(error, "word=%s lists an empty word", list);
    }
    return true;
}

static bool sieve_read(json_t *slice, Sieve *sieve, GError **error)
{
    g_autofree char *aspects = g_utf8_casefold(text_at(slice, "aspect"), -1);
    sieve->aspects = g_strsplit(aspects, ",", 0);
    for (char **aspect = sieve->aspects; *aspect; aspect++)
        g_strstrip(*aspect);
    sieve->opposite = json_is_true(json_object_get(slice, "opposite"));
    return read_words(text_at(slice, "word"), sieve, error) &&
           read_length(text_at(slice, "length"), sieve, error);
}

json_t *slice_changed(json_t *slice, json_t *options, GError **error)
{
    static const char *const keys[] = {"word", "aspect", "length", "opposite", NULL};
    json_auto_t *changed = json_object();
    for (const char *const *key = keys; *key; key++) {
        json_t *value = json_object_get(options, *key) ?: json_object_get(slice, *key);
        if (json_is_true(value) || json_string_length(value))
            json_object_set_new(changed, *key, json_copy(value));
    }
    g_auto(Sieve) sieve = {0};
    return sieve_read(changed, &sieve, error) ? json_incref(changed) : NULL;
}

char *slice_text(json_t *slice)
{
    GString *text = g_string_new(NULL);
    const char *key;
    json_t *value;
    json_object_foreach (slice, key, value)
        g_string_append_printf(text, "%s%s%s%s", text->len ? " " : "", key,
                               json_is_true(value) ? "" : "=", text_at(slice, key));
    return g_string_free(text, false);
}

static bool text_passes(const Sieve *sieve, const CaseText *text)
{
    if ((sieve->opposite && !text->opposite) || (guint64)text->length < sieve->least ||
        (guint64)text->length > sieve->most)
        return false;
    for (char **word = sieve->words; *word; word++)
        if (strstr(text->words, *word))
            return true;
    return !*sieve->words;
}

static bool aspect_passes(const Sieve *sieve, const char *aspect)
{
    if (!*sieve->aspects)
        return true;
    g_autofree char *folded = g_utf8_casefold(aspect ?: "", -1);
    for (char **pattern = sieve->aspects; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, folded))
            return true;
    return false;
}

GArray *slice_sift(json_t *slice, const Grades *grades)
{
    g_auto(Sieve) sieve = {0};
    sieve_read(slice, &sieve, NULL);
    GArray *passed = g_array_new(false, false, sizeof(Grade));
    for (guint i = 0; i < grades->all->len; i++) {
        const Grade *grade = grade_at(grades->all, i);
        if (text_passes(&sieve, cases_text(grades->cases, grade->index)) &&
            aspect_passes(&sieve, cases_example(grades->cases, grade->index)->aspect))
            g_array_append_vals(passed, grade, 1);
    }
    return passed;
}

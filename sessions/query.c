#include "sessions/query.h"

#include "engine/settings.h"
#include "sessions/fields.h"
#include "sessions/spread.h"

#include <math.h>

/* Where a key's value lies in a summary. */
typedef struct {
    const char *name, *outer, *inner;
} Key;

static const Key columns[] = {
    {"run", "run", NULL},
    {"state", "state", NULL},
    {"dev", "dev", "f1"},
    {"test", "test", "f1"},
    {"data", "source", NULL},
    {"epoch", "epochs", NULL},
    {"time", "seconds", NULL},
    {"started", "started", NULL},
    {"group", "group", NULL},
    {"parent", "parent", NULL},
    {"notes", "notes", NULL},
    {"dev_file", "settings", "dev"},
    {"test_file", "settings", "test"},
    {0},
};

const char *query_column(int index)
{
    return columns[index].name;
}

static bool find_key(const char *name, Key *key, GError **error)
{
    for (const Key *column = columns; column->name; column++)
        if (g_str_equal(column->name, name))
            return *key = *column, true;
    const Setting *setting = setting_find(name, NULL);
    if (setting)
        return *key = (Key){setting->name, "settings", setting->name}, true;
    return FAIL_USAGE(error, "%s is no setting and no column; `help runs` lists those", name);
}

static json_t *value_of(json_t *summary, const Key *key)
{
    json_t *value = json_object_get(summary, key->outer);
    return key->inner ? json_object_get(value, key->inner) : value;
}

/* ---- Filtering ---- */

typedef struct {
    Key key; /* with no name, the term is a word to look for */
    bool below, equal, above;
    GStrv values;
} Term;

static void clear_term(void *term)
{
    g_strfreev(((Term *)term)->values);
}

static bool parse_term(const char *text, Term *term, GError **error)
{
    const char *sign = text + strcspn(text, "=!<>"), *value = sign + strspn(sign, "=!<>");
    g_autofree char *name = g_strndup(text, sign - text), *relation = g_strndup(sign, value - sign);
    if (*sign &&
        !g_strv_contains((const char *[]){"=", "!=", "<", "<=", ">", ">=", NULL}, relation))
        return FAIL_USAGE(error, "%s is not a filter, such as model=holo or dev>70", text);
    if (*sign && !find_key(name, &term->key, error))
        return false;
    term->below = *sign == '<' || *sign == '!';
    term->above = *sign == '>' || *sign == '!';
    term->equal = *sign != '!' && strchr(relation, '=');
    term->values = g_strsplit(*sign ? value : text, ",", 0);
    return term->values[0] || FAIL_USAGE(error, "the filter %s needs a value", text);
}

/* Like strcmp. NAN if they cannot be compared. */
static double compare_to(json_t *value, const char *typed)
{
    if (json_is_number(value)) {
        char *end;
        double number = g_ascii_strtod(typed, &end);
        return *end ? NAN : json_number_value(value) - number;
    }
    const char *text =
        json_is_boolean(value) ? json_is_true(value) ? "true" : "false" : json_string_value(value);
    if (!text)
        return NAN;
    return g_pattern_match_simple(typed, text) ? 0 : strcmp(text, typed) < 0 ? -1 : 1;
}

static bool mentions(json_t *summary, const char *word)
{
    for (const char *const *key = (const char *[]){"run", "state", "source", "notes", NULL}; *key;
         key++)
        if (strcasestr(text_at(summary, *key), word))
            return true;
    return strcasestr(text_at(json_object_get(summary, "settings"), "model"), word);
}

static bool passes(json_t *summary, const Term *term)
{
    bool unlike = term->below && term->above;
    for (char **typed = term->values; *typed; typed++) {
        if (!term->key.name && mentions(summary, *typed))
            return true;
        double order = term->key.name ? compare_to(value_of(summary, &term->key), *typed) : NAN;
        if (unlike ? order == 0
                   : (term->below && order < 0) || (term->equal && order == 0) ||
                         (term->above && order > 0))
            return !unlike;
    }
    return unlike;
}

static GArray *parse_filter(const char *filter, GError **error)
{
    g_autoptr(GArray) terms = g_array_new(false, true, sizeof(Term));
    g_array_set_clear_func(terms, clear_term);
    g_auto(GStrv) words = g_strsplit(filter ?: "", " ", 0);
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        g_array_set_size(terms, terms->len + 1);
        if (!parse_term(*word, &g_array_index(terms, Term, terms->len - 1), error))
            return NULL;
    }
    return g_steal_pointer(&terms);
}

/* ---- Sorting ---- */

/* A text, or else a number; or NAN, which comes last either way. */
typedef struct {
    const char *text;
    double number;
    size_t index;
} Rank;

typedef struct {
    json_t *summary;
    Rank own;
    const Rank *shared; /* its group's */
} Entry;

typedef struct {
    Rank rank;
    Spread numbers;
} Group;

/* So that holo-9 comes before holo-10. */
static int compare_ranks(const Rank *a, const Rank *b, int way)
{
    bool a_missing = !a->text && isnan(a->number), b_missing = !b->text && isnan(b->number);
    int order = a->text && b->text ? strverscmp(a->text, b->text)
                                   : (a->number > b->number) - (a->number < b->number);
    return (a_missing - b_missing) ?: way * order ?: (a->index > b->index) - (a->index < b->index);
}

static int compare_entries(const void *left, const void *right, void *way)
{
    const Entry *a = left, *b = right;
    return compare_ranks(a->shared ?: &a->own, b->shared ?: &b->own, *(int *)way)
               ?: compare_ranks(&a->own, &b->own, *(int *)way);
}

static Entry entry_of(json_t *summary, const Key *key, size_t index, GHashTable *groups)
{
    json_t *value = key->name ? value_of(summary, key) : NULL;
    double number = json_is_number(value)    ? json_number_value(value)
                    : json_is_boolean(value) ? (double)json_is_true(value)
                                             : NAN;
    Entry entry = {summary, {json_string_value(value), number, index}, NULL};
    const char *name = text_at(summary, "group");
    if (!*name)
        return entry;
    Group *group = g_hash_table_lookup(groups, name);
    if (!group) {
        group = g_memdup2(&(Group){.rank = entry.own}, sizeof(Group));
        g_hash_table_insert(groups, (char *)name, group);
    }
    spread_add(&group->numbers, number);
    group->rank.number = group->numbers.count ? group->numbers.mean : NAN;
    entry.shared = &group->rank;
    return entry;
}

bool query_descends(const char *sort)
{
    bool reversed = *sort == '-';
    return (g_str_equal(sort + reversed, "dev") || g_str_equal(sort + reversed, "test")) !=
           reversed;
}

json_t *query_runs(json_t *summaries, const char *filter, const char *sort, GError **error)
{
    Key key = {0};
    g_autoptr(GArray) terms = parse_filter(filter, error);
    if (!terms || (sort && !find_key(sort + (*sort == '-'), &key, error)))
        return NULL;
    g_autoptr(GHashTable) groups = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    size_t i;
    json_t *summary;
    json_array_foreach (summaries, i, summary) {
        guint passed = 0;
        while (passed < terms->len && passes(summary, &g_array_index(terms, Term, passed)))
            passed++;
        if (passed == terms->len)
            g_array_append_vals(entries, (Entry[]){entry_of(summary, &key, i, groups)}, 1);
    }
    g_array_sort_with_data(entries, compare_entries, &(int){sort && query_descends(sort) ? -1 : 1});
    json_t *chosen = json_array();
    for (i = 0; i < entries->len; i++)
        json_array_append(chosen, g_array_index(entries, Entry, i).summary);
    return chosen;
}

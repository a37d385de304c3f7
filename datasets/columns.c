#include "datasets/columns.h"

#include "datasets/unicode.h"

typedef struct {
    const char *names; /* as key_of() spells them, each between spaces */
    Role role;
    Task task; /* what an aspect of this name is */
    bool weak; /* it gives way to any other name for the role */
} Usual;

static const Usual usual_names[] = {
    {" text sentence tweet review reviewtext tweettext ", ROLE_TEXT, TASK_AUTO, false},
    {" texts sentences tweets reviews comment content body message post feedback document "
     "reviewbody fulltext ",
     ROLE_TEXT, TASK_AUTO, true},
    {" term span aspectterm ", ROLE_ASPECT, TASK_TERM, false},
    {" category topic aspectcategory ", ROLE_ASPECT, TASK_CATEGORY, false},
    {" aspect target ", ROLE_ASPECT, TASK_AUTO, false},
    {" label polarity sentiment stance stars rating ", ROLE_LABEL, TASK_AUTO, false},
    {" labels class score emotion starrating ", ROLE_LABEL, TASK_AUTO, true},
    {" from ", ROLE_FROM, TASK_AUTO, false},
    {" start begin ", ROLE_FROM, TASK_AUTO, true},
    {" to ", ROLE_TO, TASK_AUTO, false},
    {" end ", ROLE_TO, TASK_AUTO, true},
    {" ordinal ", ROLE_ORDINAL, TASK_AUTO, false},
};

const char *const role_names[] = {"text", "aspect", "label", "from", "to", "ordinal"};

/* "Review_Text" gives " reviewtext ". */
static char *key_of(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    GString *key = g_string_new(NULL);
    unicode_fold(key, span_of(valid));
    size_t kept = 0;
    for (size_t i = 0; i < key->len; i++)
        if (!strchr(" _-", key->str[i]))
            key->str[kept++] = key->str[i];
    g_string_truncate(key, kept);
    return g_string_free(g_string_append_c(g_string_prepend_c(key, ' '), ' '), false);
}

static bool same_name(const char *a, const char *b)
{
    g_autofree char *left = key_of(a), *right = key_of(b);
    return g_str_equal(left, right);
}

static const Usual *usual_for(const char *name)
{
    g_autofree char *key = key_of(name);
    for (size_t i = 0; i < G_N_ELEMENTS(usual_names); i++)
        if (strstr(usual_names[i].names, key))
            return &usual_names[i];
    return NULL;
}

static const char *setting_for(const ReadOptions *options, Role role)
{
    const char *settings[ROLES] = {options->text_column, options->aspect_column,
                                   options->label_column};
    return settings[role] && *settings[role] ? settings[role] : NULL;
}

static bool is_known(const char *name, Role role, const ReadOptions *options)
{
    return role <= ROLE_LABEL && options->known_columns[role] &&
           same_name(name, options->known_columns[role]);
}

unsigned columns_roles(const char *name, const ReadOptions *options)
{
    for (Role role = 0; role < ROLES; role++)
        if (setting_for(options, role) && same_name(name, setting_for(options, role)))
            return 1U << role;
    for (Role role = 0; role < ROLES; role++)
        if (is_known(name, role, options))
            return 1U << role;
    const Usual *usual = usual_for(name);
    return usual ? 1U << usual->role : 0;
}

/* Given terms and categories, the task picks; by default, terms. A model that is only predicting
 * finds its own, rather than take a shop's categories for terms. */
static int claim_as_aspect(const Usual *usual, const ReadOptions *options)
{
    if (usual->task == TASK_AUTO)
        return 2;
    if (usual->task == (options->task ?: TASK_TERM))
        return 3;
    return !(options->unlabelled && options->task);
}

/* How good a claim the column has on the role; 0 for none. */
static int claim_of(const char *name, Role role, const Columns *columns, const ReadOptions *options)
{
    const char *setting = setting_for(options, role);
    if (setting)
        return same_name(name, setting) + g_str_equal(name, setting);
    if (columns_roles(name, options) != 1U << role)
        return 0;
    if (is_known(name, role, options))
        return 4;
    const Usual *usual = usual_for(name);
    if (role == ROLE_ASPECT)
        return claim_as_aspect(usual, options);
    if ((role == ROLE_FROM || role == ROLE_TO) && usual->weak && columns->at[ROLE_ASPECT] < 0)
        return 0; /* they are as likely to be times */
    if (columns->stance && same_name(name, "stance"))
        return 3;
    return usual->weak ? 1 : 2;
}

static bool fail_missing(const GPtrArray *names, Role role, const ReadOptions *options,
                         GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
    g_autofree char *shown = unicode_excerpt(list->str);
    if (setting_for(options, role))
        return FAIL(error, "%s_column=%s is not among the columns (%s)", role_names[role],
                    setting_for(options, role), shown);
    return FAIL(error, "no %s column among (%s); name it with %s_column=, or add a header row",
                role_names[role], shown, role_names[role]);
}

static bool assign(Columns *columns, Role role, const GPtrArray *names, const ReadOptions *options,
                   GError **error)
{
    int best = 0, rival = -1;
    for (guint i = 0; i < names->len; i++) {
        int claim = claim_of(names->pdata[i], role, columns, options);
        if (claim > best) {
            best = claim;
            columns->at[role] = i;
            rival = -1;
        } else if (claim && claim == best) {
            rival = i;
        }
    }
    if (role == ROLE_LABEL && options->unlabelled) {
        columns->at[role] = rival < 0 ? columns->at[role] : -1;
        return true;
    }
    if (rival >= 0) {
        g_autofree char *one = unicode_excerpt(names->pdata[columns->at[role]]);
        g_autofree char *other = unicode_excerpt(names->pdata[rival]);
        if (role > ROLE_LABEL || g_str_equal(one, other))
            return FAIL(error, "two columns are named \"%s\"; rename one", one);
        return FAIL(error, "\"%s\" and \"%s\" could each be the %s; choose with %s_column=", one,
                    other, role_names[role], role_names[role]);
    }
    bool needed = role == ROLE_TEXT || role == ROLE_LABEL || setting_for(options, role);
    return best || !needed || fail_missing(names, role, options, error);
}

static bool has_column(const GPtrArray *names, const char *name)
{
    for (guint i = 0; i < names->len; i++)
        if (same_name(names->pdata[i], name))
            return true;
    return false;
}

static Task implied_task(const Columns *columns, const GPtrArray *names)
{
    if (columns->at[ROLE_ASPECT] < 0)
        return TASK_MESSAGE;
    if (columns->at[ROLE_FROM] >= 0 || columns->at[ROLE_ORDINAL] >= 0)
        return TASK_TERM;
    const Usual *usual = usual_for(names->pdata[columns->at[ROLE_ASPECT]]);
    return columns->stance ? TASK_CATEGORY : usual ? usual->task : TASK_AUTO;
}

bool columns_assign(Columns *columns, const GPtrArray *names, const ReadOptions *options,
                    GError **error)
{
    *columns = (Columns){
        .at = {-1, -1, -1, -1, -1, -1},
        .stance = has_column(names, "stance") && has_column(names, "target"),
    };
    if (!assign(columns, ROLE_TEXT, names, options, error) ||
        !assign(columns, ROLE_LABEL, names, options, error))
        return false;
    if (options->task != TASK_MESSAGE) {
        if (!assign(columns, ROLE_ASPECT, names, options, error))
            return false;
        for (Role role = ROLE_FROM; role < ROLES; role++)
            if (!assign(columns, role, names, options, error))
                return false;
        if (columns->at[ROLE_FROM] < 0 || columns->at[ROLE_TO] < 0)
            columns->at[ROLE_FROM] = columns->at[ROLE_TO] = -1;
        if (options->task && !options->unlabelled && columns->at[ROLE_ASPECT] < 0 &&
            columns->at[ROLE_FROM] < 0)
            return fail_missing(names, ROLE_ASPECT, options, error);
    }
    columns->task = options->task ?: implied_task(columns, names);
    return true;
}

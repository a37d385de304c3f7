#include "sessions/figures/roster.h"

#include "sessions/figures/report.h"
#include "sessions/spread.h"

/* ---- The rows ---- */

bool roster_matters(const char *setting)
{
    return !g_strv_contains((const char *[]){"name", "threads", "speed", "checkpoint", NULL},
                            setting);
}

/* Until it is prepared, some of a run's settings are still to be worked out. */
static json_t *settled(json_t *summary)
{
    return json_object_get(summary, "measure") ? json_object_get(summary, "settings") : NULL;
}

/* The value that it was last given as the run trained, or NULL. */
static json_t *last_change(json_t *summary, const char *setting)
{
    json_t *changes = json_object_get(summary, "changes"), *value = NULL;
    for (size_t i = json_array_size(changes); !value && i--;)
        value = json_object_get(json_object_get(json_array_get(changes, i), "settings"), setting);
    return value;
}

/* Where the data differs, so do its files and its task, which then say nothing more. */
static bool is_implied(json_t *same, const char *name)
{
    if (g_str_equal(name, "train"))
        return !json_is_null(json_object_get(same, "data"));
    return g_strv_contains((const char *[]){"dev", "test", "task", NULL}, name) &&
           !json_object_get(same, "train");
}

/* The settings dev and test must not be taken for the scores. */
static const char *key_of(const Setting *setting)
{
    return g_str_equal(setting->name, "dev")    ? "dev_file"
           : g_str_equal(setting->name, "test") ? "test_file"
                                                : setting->name;
}

/* A run at a time, rather than a setting at a time, so that each is fetched from memory once. */
static GPtrArray *find_differing(json_t *summaries)
{
    json_auto_t *same = NULL;
    size_t i;
    json_t *summary, *value;
    json_array_foreach (summaries, i, summary) {
        json_t *settings = settled(summary);
        bool changed = json_object_get(summary, "changes");
        const char *name;
        void *next;
        same = same ?: json_copy(settings);
        json_object_foreach_safe(settings ? same : NULL, next, name, value)
        {
            json_t *own = json_object_get(settings, name);
            if ((own != value && !json_equal(own, value)) ||
                (changed && last_change(summary, name)))
                json_object_del(same, name);
        }
    }
    GPtrArray *differing = g_ptr_array_new();
    for (const Setting *setting = setting_table; same && setting->name; setting++) {
        if (!json_object_get(same, setting->name) && roster_matters(setting->name) &&
            !is_implied(same, setting->name))
            g_ptr_array_add(differing, (void *)setting);
    }
    return differing;
}

/* What the run would have had from its model, preset and encoder alone. `known` keeps the answers.
 */
static json_t *defaults_of(json_t *settings, json_t *known)
{
    const char *model = text_at(settings, "model"), *preset = text_at(settings, "preset"),
               *encoder = text_at(settings, "encoder");
    g_autofree char *key = g_strjoin(" ", model, preset, encoder, NULL);
    if (!json_object_get(known, key)) {
        json_auto_t *given =
            json_pack("{ss ss ss}", "model", model, "preset", preset, "encoder", encoder);
        g_autoptr(Settings) usual = settings_new(given, NULL);
        json_t *defaults = usual ? settings_to_json(usual) : json_object();
        const char *name;
        json_t *value;
        json_object_foreach (given, name, value)
            json_object_del(defaults, name);
        json_object_set_new(known, key, defaults);
    }
    return json_object_get(known, key);
}

/* Those of the differing settings that somebody chose. The rest only follow from the model. */
static GPtrArray *find_chosen(json_t *summaries)
{
    GPtrArray *differing = find_differing(summaries);
    g_autoptr(GPtrArray) unchosen = g_ptr_array_copy(differing, NULL, NULL);
    json_auto_t *known = json_object();
    for (size_t i = 0; i < json_array_size(summaries) && unchosen->len; i++) {
        json_t *summary = json_array_get(summaries, i), *settings = settled(summary);
        json_t *defaults = settings ? defaults_of(settings, known) : NULL;
        for (guint k = settings ? unchosen->len : 0; k--;) {
            const char *name = ((const Setting *)unchosen->pdata[k])->name;
            if (last_change(summary, name) ||
                !json_equal(json_object_get(settings, name), json_object_get(defaults, name)))
                g_ptr_array_remove_index_fast(unchosen, k);
        }
    }
    for (guint k = 0; k < unchosen->len; k++)
        g_ptr_array_remove(differing, unchosen->pdata[k]);
    return differing;
}

static int group_size(json_t *summaries, size_t first)
{
    const char *group = text_at(json_array_get(summaries, first), "group");
    size_t end = first + 1;
    while (*group && g_str_equal(text_at(json_array_get(summaries, end), "group"), group))
        end++;
    return end - first;
}

static void add_row(Roster *roster, json_t *summary, int members, bool grouped)
{
    const char *name =
        g_string_chunk_insert(roster->names, text_at(summary, members ? "group" : "run"));
    g_array_append_vals(roster->rows, &(RosterRow){summary, name, members, grouped}, 1);
}

/* Mixed, so that different sets of runs have different sums. */
static guint signature_of(json_t *summary)
{
    guint hash = g_str_hash(text_at(summary, "started")) +
                 json_array_size(json_object_get(summary, "changes"));
    return settled(summary) ? hash * (hash ^ hash >> 15) + 1 : 0;
}

Roster *roster_new(json_t *summaries, const Roster *before)
{
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){json_incref(summaries), g_string_chunk_new(4096),
                       .rows = g_array_new(false, false, sizeof(RosterRow))};
    for (size_t i = 0; i < json_array_size(summaries);) {
        int size = group_size(summaries, i);
        if (size > 1)
            add_row(roster, json_array_get(summaries, i), size, false);
        for (size_t end = i + size; i < end; i++) {
            add_row(roster, json_array_get(summaries, i), 0, size > 1);
            roster->signature += signature_of(json_array_get(summaries, i));
        }
    }
    roster->differing = before && before->signature == roster->signature
                            ? g_ptr_array_ref(before->differing)
                            : find_chosen(summaries);
    return roster;
}

void roster_free(Roster *roster)
{
    json_decref(roster->summaries);
    g_string_chunk_free(roster->names);
    g_array_unref(roster->rows);
    g_ptr_array_unref(roster->differing);
    g_free(roster);
}

int roster_find(const Roster *roster, const char *name)
{
    for (guint i = 0; i < roster->rows->len; i++)
        if (!roster_row(roster, i)->members && g_str_equal(roster_row(roster, i)->name, name))
            return i;
    return -1;
}

/* ---- Cells ---- */

static bool is_finished(const RosterRow *row)
{
    return g_str_equal(text_at(row->summary, "state"), run_state_names[RUN_FINISHED]);
}

/* A group's score is that of its finished runs, since the others would only drag it down. */
static Spread score_of(const RosterRow *row, const char *part, const char *score)
{
    Spread spread = {0};
    for (const RosterRow *run = row + !!row->members; run <= row + row->members; run++) {
        json_t *value = json_object_get(json_object_get(run->summary, part), score);
        if (json_is_number(value) && (run == row || is_finished(run)))
            spread_add(&spread, json_number_value(value));
    }
    return spread;
}

static void add_score(Tabular *table, Spread score)
{
    if (score.count > 1)
        tabular_add(table, INK_TEXT, "%.1f ± %.1f", score.mean, spread_deviation(&score));
    else if (score.count)
        tabular_add(table, INK_TEXT, "%.1f", score.mean);
    else
        tabular_add(table, INK_FAINT, "–");
}

char *roster_file_names(const char *paths)
{
    GString *names = g_string_new(NULL);
    for (size_t start = 0; *paths; paths++) {
        *paths == '/' ? g_string_truncate(names, start) : g_string_append_c(names, *paths);
        start = *paths == ',' ? names->len : start;
    }
    return g_string_free(names, false);
}

static char *value_text(const Roster *roster, const Setting *setting, json_t *value)
{
    if (setting->type == SETTING_REAL && json_is_number(value) && !roster->exact)
        return g_strdup_printf("%g", json_number_value(value));
    return report_setting_text(value);
}

static char *setting_text(const Roster *roster, json_t *summary, const Setting *setting)
{
    if (g_str_equal(setting->name, "data"))
        return g_strdup(text_at(summary, "source"));
    g_autofree char *first = value_text(
        roster, setting, json_object_get(json_object_get(summary, "settings"), setting->name));
    json_t *change = last_change(summary, setting->name);
    g_autofree char *last = change ? value_text(roster, setting, change) : NULL;
    return setting->type == SETTING_PATH ? roster_file_names(first)
                                         : g_strconcat(first, last ? "→" : NULL, last, NULL);
}

/* A group shows only what its members agree on. */
static void add_settings(Tabular *table, const Roster *roster, const RosterRow *row)
{
    for (guint i = 0; i < roster->differing->len; i++) {
        g_autofree char *text = setting_text(roster, row->summary, roster->differing->pdata[i]);
        for (const RosterRow *run = row + 1; run <= row + row->members; run++) {
            g_autofree char *own = setting_text(roster, run->summary, roster->differing->pdata[i]);
            if (!g_str_equal(own, text))
                *text = '\0';
        }
        tabular_add(table, row->grouped ? INK_MUTED : INK_TEXT, "%s", text);
    }
}

static Tabular *table_new(const Roster *roster, const char *before, const char *after)
{
    Tabular *table = tabular_new(before, false);
    for (guint i = 0; i < roster->differing->len; i++) {
        const Setting *setting = roster->differing->pdata[i];
        bool numeric = setting->type == SETTING_INT || setting->type == SETTING_REAL;
        tabular_add_column(table, key_of(setting), numeric);
    }
    tabular_add_columns(table, after);
    return table;
}

/* ---- The list ---- */

const char *roster_key(const Roster *roster, int column)
{
    static const char *const before[] = {"run", "state", "dev", "test"};
    static const char *const after[] = {"epoch", "time", "started", "notes", NULL};
    int setting = column - (int)G_N_ELEMENTS(before), count = roster->differing->len;
    return setting < 0       ? before[column]
           : setting < count ? key_of(roster->differing->pdata[setting])
                             : after[setting - count];
}

static void add_state(Tabular *table, const RosterRow *row)
{
    int finished = 0;
    for (const RosterRow *run = row + 1; run <= row + row->members; run++)
        finished += is_finished(run);
    const char *state = text_at(row->summary, "state");
    if (!row->members)
        tabular_add(table, report_state_ink(state), "%s", state);
    else if (finished == row->members)
        tabular_add(table, INK_GOOD, "%d runs", finished);
    else
        tabular_add(table, INK_WARNING, "%d of %d", finished, row->members);
}

static void add_history(Tabular *table, json_t *summary)
{
    const char *stamp = text_at(summary, "started"), *notes = text_at(summary, "notes");
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(stamp, NULL);
    struct tm local;
    char started[32] = "";
    if (time && localtime_r(&(time_t){g_date_time_to_unix(time)}, &local))
        strftime(started, sizeof started, "%F %R", &local);
    double seconds = number_at(summary, "seconds");
    tabular_add(table, INK_TEXT, "%g", number_at(summary, "epochs"));
    tabular_add(table, INK_MUTED, "%s", seconds > 0 ? digits_duration(seconds).text : "");
    tabular_add(table, INK_MUTED, "%s", started);
    tabular_add(table, INK_TEXT, "%.*s", (int)strcspn(notes, "\n"), notes);
}

Tabular *roster_table(const Roster *roster, int first, int count)
{
    Tabular *table = table_new(roster, "run|state|>dev F1|>test F1", ">epoch|>time|started|notes");
    for (int i = first; i < MIN(first + count, (int)roster->rows->len); i++) {
        const RosterRow *row = roster_row(roster, i);
        bool last = i + 1 == (int)roster->rows->len || !row[1].grouped;
        tabular_add(table, INK_TEXT, "%s%s", !row->grouped ? "" : last ? "╰ " : "├ ", row->name);
        add_state(table, row);
        add_score(table, score_of(row, "dev", "f1"));
        add_score(table, score_of(row, "test", "f1"));
        add_settings(table, roster, row);
        if (!row->members)
            add_history(table, row->summary);
        tabular_end_row(table);
    }
    return table;
}

/* ---- Results ---- */

static void add_split_score(Tabular *table, Spread score)
{
    tabular_add(table, INK_TEXT, "%s", score.count ? digits_real(score.mean).text : "");
    tabular_add(table, INK_TEXT, "%s",
                score.count > 1 ? digits_real(spread_deviation(&score)).text : "");
}

Tabular *roster_results(const Roster *roster, bool split)
{
    g_autoptr(GPtrArray) shown = find_differing(roster->summaries);
    Roster narrowed = {.differing = shown, .exact = split};
    bool grouped = roster->rows->len > json_array_size(roster->summaries);
    if (grouped)
        g_ptr_array_remove(shown, (void *)setting_find("seed", NULL));
    Tabular *table =
        table_new(&narrowed, "run",
                  split ? "runs|dev_f1|dev_f1_sd|test_f1|test_f1_sd|test_accuracy|test_accuracy_sd"
                        : ">runs|>dev F1|>test F1|>test accuracy");
    for (guint i = 0; i < roster->rows->len; i += 1 + roster_row(roster, i)->members) {
        const RosterRow *row = roster_row(roster, i);
        Spread scores[] = {score_of(row, "dev", "f1"), score_of(row, "test", "f1"),
                           score_of(row, "test", "accuracy")};
        tabular_add(table, INK_TEXT, "%s", row->name);
        add_settings(table, &narrowed, row);
        tabular_add(table, INK_TEXT, "%d", scores[0].count);
        for (size_t s = 0; s < G_N_ELEMENTS(scores); s++)
            (split ? add_split_score : add_score)(table, scores[s]);
    }
    return table;
}

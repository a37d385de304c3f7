#include "scripting/complete.h"

#include "scripting/help.h"
#include "scripting/line.h"
#include "sessions/exported.h"
#include "sessions/query.h"
#include "sessions/sweep.h"

typedef struct {
    Workbench *workbench;
    const char *typed;  /* the part of the word that the choices would replace */
    GPtrArray *choices; /* one that ends in '=', '/' or '(' is followed by no space */
} Offers;

static void offer(Offers *offers, const char *name, const char *ending)
{
    if (g_str_has_prefix(name, offers->typed))
        g_ptr_array_add(offers->choices, g_strconcat(name, ending, NULL));
}

static void offer_all(Offers *offers, const void *list, const char *ending)
{
    for (const char *const *name = list; *name; name++)
        offer(offers, *name, ending);
}

static void offer_commands(Offers *offers, const char *ending)
{
    const Command *command;
    for (int i = 0; (command = command_at(i)); i++)
        offer(offers, command->name, ending);
}

static void offer_paths(Offers *offers)
{
    const char *slash = strrchr(offers->typed, '/');
    const char *typed_folder_end = slash ? slash + 1 : offers->typed;
    g_autofree char *typed_folder = g_strndup(offers->typed, typed_folder_end - offers->typed);
    g_autofree char *folder = line_expand_home(slash ? typed_folder : ".");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    offers->typed = typed_folder_end;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, offers->typed) || (*name == '.' && !*offers->typed) ||
            !g_utf8_validate(name, -1, NULL))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        offer(offers, name, g_file_test(path, G_FILE_TEST_IS_DIR) ? "/" : "");
    }
}

static void offer_catalogue(Offers *offers, const char *part)
{
    g_auto(GStrv) names = catalogue_names(workbench_places(offers->workbench), part);
    offer_all(offers, names, "");
}

static void offer_keys(Offers *offers)
{
    for (int i = 0; query_column(i); i++)
        if (!setting_find(query_column(i), NULL))
            offer(offers, query_column(i), "");
    for (const Setting *setting = setting_table; setting->name; setting++)
        offer(offers, setting->name, "");
}

static void offer_values(Offers *offers, const Command *command, const char *key)
{
    const Option *option = command_option(command, key);
    const Setting *setting = option ? NULL : setting_find(key, NULL);
    if (option ? option->flag : setting && setting->type == SETTING_BOOL)
        offer_all(offers, (const char *[]){"true", "false", NULL}, "");
    if (option && g_str_equal(key, "sort"))
        offer_keys(offers);
    if (!setting)
        return;
    for (int i = 0; setting->type == SETTING_CHOICE && setting->choice(i); i++)
        offer(offers, setting->choice(i), "");
    if (g_str_equal(key, "data") || g_str_equal(key, "vectors"))
        offer_catalogue(offers, g_str_equal(key, "data") ? "train" : "vectors");
    if (setting->type == SETTING_PATH)
        offer_paths(offers);
}

static bool is_run(const Argument *argument)
{
    return argument->kind == ARGUMENT_RUN || argument->kind == ARGUMENT_RUNS;
}

static void offer_runs(Offers *offers, bool listed)
{
    const char *comma = listed ? strrchr(offers->typed, ',') : NULL;
    offers->typed = comma ? comma + 1 : offers->typed;
    const GPtrArray *runs = workbench_runs(offers->workbench);
    for (guint i = 0; i < runs->len; i++)
        offer(offers, ((Run *)runs->pdata[i])->name, "");
    if (!offers->choices->len && strchr(offers->typed, '/'))
        offer_paths(offers);
}

static void offer_argument(Offers *offers, const Argument *argument)
{
    if (is_run(argument) || argument->kind == ARGUMENT_NAMES)
        offer_runs(offers, argument->kind != ARGUMENT_RUN);
    if (argument->kind == ARGUMENT_KEY)
        offer_keys(offers);
    if (argument->choices)
        offer_all(offers, argument->choices, "");
    if (argument->kind == ARGUMENT_TOPIC) {
        g_auto(GStrv) topics = help_all_topics();
        offer_all(offers, topics, "");
    }
    if (argument->kind == ARGUMENT_DATA || argument->kind == ARGUMENT_ENTRY)
        offer_catalogue(offers, argument->kind == ARGUMENT_DATA ? "train" : NULL);
    if (argument->kind == ARGUMENT_DATA || argument->kind == ARGUMENT_FILE ||
        argument->kind == ARGUMENT_REST)
        offer_paths(offers);
}

/* Offers what may follow the first `count` words. */
static void offer_next(Offers *offers, const Command *command, const Word *words, int count)
{
    const Argument *argument = command->arguments;
    for (const Word *word = words + 1; word < words + count; word++) {
        if (strchr(word->text, '=') && !word->quoted)
            continue;
        if (argument->kind == ARGUMENT_RUN && !exported_is_path(word->text) &&
            !workbench_find(offers->workbench, word->text, NULL) &&
            !sweep_exists(offers->workbench, word->text))
            argument++;
        argument += argument->kind && argument->kind != ARGUMENT_REST;
    }
    const char *typed = offers->typed;
    offer_argument(offers, argument);
    if (command->takes_sweep && argument == command->arguments) {
        g_auto(GStrv) sweeps = sweep_names(offers->workbench);
        offer_all(offers, sweeps, "");
    }
    if (is_run(argument) && !offers->choices->len) {
        offers->typed = typed;
        offer_argument(offers, argument + 1);
    }
    if (!offers->choices->len) {
        g_auto(GStrv) keys = command_keys(command);
        offers->typed = typed;
        offer_all(offers, keys, "=");
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* `value` is the word as typed, after any key=. */
static char *replacement_for(const char *value, const Offers *offers, bool quoted)
{
    const GPtrArray *choices = offers->choices;
    const char *first = choices->pdata[0], *last = choices->pdata[choices->len - 1], *end = first;
    while (*end && *end == last[end - first])
        end++;
    g_utf8_validate(first, end - first, &end); /* back to a whole character */
    g_autofree char *text =
        g_strdup_printf("%.*s%.*s", (int)(offers->typed - value), value, (int)(end - first), first);
    bool whole = choices->len == 1 && !strchr("=/(", end[-1]);
    const char *quote = quoted || strchr(text, ' ') ? "\"" : "";
    return g_strconcat(quote, text, whole ? quote : "", whole ? " " : "", NULL);
}

Completion complete_line(const char *line, Workbench *workbench)
{
    g_autoptr(GArray) split = line_split(line, true);
    const Word *words = (const Word *)split->data;
    int length = strlen(line), count = split->len;
    Word word = count && words[count - 1].to == length ? words[--count] : (Word){"", length, 0, 0};
    const Command *command = count ? line_command(line) : NULL;
    const char *function = g_strrstr(line, "dymem."), *equals = strchr(word.text, '=');
    const char *value = word.text;
    int from = word.from;
    if (!command && function)
        value = function + strlen("dymem."), from = value - line;
    else if (command && equals && !word.quoted)
        value = equals + 1, from += value - word.text;

    Offers offers = {workbench, value, g_ptr_array_new_with_free_func(g_free)};
    if (!command && (function || !count)) {
        offer_commands(&offers, function ? "(" : "");
    } else if (command && value != word.text) {
        g_autofree char *key = g_strndup(word.text, equals - word.text);
        offer_values(&offers, command, key);
    } else if (command) {
        offer_next(&offers, command, words, count);
    }
    g_ptr_array_sort(offers.choices, by_name);
    bool quoted = line[from] == '"' || line[from] == '\'';
    return (Completion){from, offers.choices->len ? replacement_for(value, &offers, quoted) : NULL,
                        offers.choices};
}

void completion_clear(Completion *completion)
{
    g_clear_pointer(&completion->replacement, g_free);
    g_clear_pointer(&completion->choices, g_ptr_array_unref);
}

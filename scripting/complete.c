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

static void offer_commands(Offers *offers, const char *ending, bool has_screen)
{
    const Command *command;
    for (int i = 0; (command = command_at(i)); i++)
        if (has_screen || !command->screen_only)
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
    if (argument_is_run(argument) || argument->kind == ARGUMENT_NAMES)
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

/* Offers what may follow the arguments that have been given. */
static void offer_next(Offers *offers, const Command *command, char *const *given)
{
    const Argument *argument = command->arguments;
    for (; *given; given++) {
        if (argument->kind == ARGUMENT_RUN && !exported_is_path(*given) &&
            !workbench_find(offers->workbench, *given, NULL) &&
            !sweep_exists(offers->workbench, *given))
            argument++;
        argument += argument->kind && argument->kind != ARGUMENT_REST;
    }
    const char *typed = offers->typed;
    g_auto(GStrv) keys = command_keys(command);
    if (command_takes_source(command))
        offer_all(offers, keys, "=");
    offer_argument(offers, argument);
    if (command->takes_sweep && argument == command->arguments) {
        g_auto(GStrv) sweeps = sweep_names(offers->workbench);
        offer_all(offers, sweeps, "");
    }
    if (argument_is_run(argument) && !offers->choices->len) {
        offers->typed = typed;
        offer_argument(offers, argument + 1);
    }
    if (!offers->choices->len) {
        offers->typed = typed;
        offer_all(offers, keys, "=");
    }
}

/* ---- The prompt ---- */

static GStrv arguments_among(const Word *words, int count)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (const Word *word = words; word < words + count; word++)
        if (word->quoted || !strchr(word->text, '='))
            g_strv_builder_add(arguments, word->text);
    return g_strv_builder_end(arguments);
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
        offer_commands(&offers, function ? "(" : "", true);
    } else if (command && value != word.text) {
        g_autofree char *key = g_strndup(word.text, equals - word.text);
        offer_values(&offers, command, key);
    } else if (command) {
        g_auto(GStrv) given = arguments_among(words + 1, count - 1);
        offer_next(&offers, command, given);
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

/* ---- The shell ---- */

/* The words of a line whose last may be empty, or have an open quote; or NULL. */
static GStrv split_unfinished(const char *line)
{
    static const char *const endings[] = {"x", "x\"", "x'"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *ended = g_strconcat(line, endings[i], NULL);
        g_auto(GStrv) words = NULL;
        int count;
        if (g_shell_parse_argv(ended, &count, &words, NULL) && count > 1 &&
            g_str_has_suffix(words[count - 1], "x")) {
            *strrchr(words[count - 1], 'x') = '\0';
            return g_steal_pointer(&words);
        }
    }
    return NULL;
}

/* Takes the last word if it is a --key that waits for its value, and returns the key. */
static char *parse_unfinished(Invocation *invocation, GStrv words)
{
    if (invocation_parse(invocation, words, NULL))
        return NULL;
    invocation_clear(invocation);
    g_autofree char *last = g_steal_pointer(&words[g_strv_length(words) - 1]);
    invocation_parse(invocation, words, NULL);
    return g_strdup(last + strspn(last, "-"));
}

static void offer_dashed(Offers *offers, const Command *command)
{
    offer_all(offers, (const char *[]){"--help", "--json", "--version", "--workspace", NULL}, "");
    g_auto(GStrv) keys = command ? command_keys(command) : NULL;
    for (char **key = keys; key && *key; key++) {
        g_autofree char *dashed = g_strconcat("--", *key, NULL);
        offer(offers, dashed, "");
    }
}

static void offer_in_shell(Offers *offers, const Request *request, const char *key)
{
    if (!g_strcmp0(key, "workspace"))
        offer_paths(offers);
    else if (key && request)
        offer_values(offers, request->command, key);
    else if (*offers->typed == '-')
        offer_dashed(offers, request ? request->command : NULL);
    else if (request)
        offer_next(offers, request->command, request->words);
    else if (!key)
        offer_commands(offers, "", false);
}

GStrv complete_shell_line(const char *line)
{
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    g_auto(GStrv) words = split_unfinished(line);
    if (!words)
        return g_strv_builder_end(values);
    g_autofree char *word = g_steal_pointer(&words[g_strv_length(words) - 1]);
    g_auto(Invocation) invocation = {0};
    g_autofree char *key = parse_unfinished(&invocation, words + 1);
    const char *equals = key ? NULL : strchr(word, '='), *value = equals ? equals + 1 : word;
    if (equals) {
        const char *start = word + strspn(word, "-");
        key = g_strndup(start, equals - start);
    }

    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
    Offers offers = {workbench_visit(invocation.workspace), value, choices};
    offer_in_shell(&offers, invocation.request, key ? g_strdelimit(key, "-", '_') : NULL);
    workbench_close(offers.workbench);
    for (guint i = 0; i < choices->len; i++) {
        g_autofree char *whole = g_strdup_printf("%.*s%s", (int)(offers.typed - value), value,
                                                 (char *)choices->pdata[i]);
        if (!g_regex_match_simple("\\p{Cc}", choices->pdata[i], 0, 0))
            g_strv_builder_add(values, whole);
    }
    return g_strv_builder_end(values);
}

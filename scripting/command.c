#include "scripting/command.h"

#include "scripting/browse.h"
#include "scripting/defaults.h"
#include "scripting/init.h"
#include "sessions/digits.h"
#include "sessions/exported.h"
#include "sessions/group.h"
#include "sessions/sweep.h"

/* The first command whose summary starts with the word, as that of remove does with "delete". */
static const char *command_for_verb(const char *word)
{
    const Command *command;
    for (int i = 0, length = strlen(word); (command = command_at(i)); i++)
        if (!g_ascii_strncasecmp(command->summary, word, length) && command->summary[length] == ' ')
            return command->name;
    return NULL;
}

const Command *command_find(const char *name, GError **error)
{
    g_autoptr(GStrvBuilder) passed = g_strv_builder_new();
    const Command *command;
    for (int i = 0; (command = command_at(i)); i++) {
        if (g_str_equal(command->name, name))
            return command;
        g_strv_builder_add(passed, command->name);
    }
    g_auto(GStrv) names = g_strv_builder_end(passed);
    const char *nearest = command_for_verb(name) ?: nearest_name(name, (const char *const *)names);
    if (nearest)
        (void)FAIL_USAGE(error, "no command is named %s; did you mean %s?", name, nearest);
    else
        (void)FAIL_USAGE(error, "no command is named %s; help lists them", name);
    return NULL;
}

char *command_usage(const Command *command)
{
    GString *usage = g_string_new(command->name);
    for (const Argument *argument = command->arguments; argument->kind; argument++)
        g_string_append_printf(usage, argument->optional ? " [%s]" : " %s", argument->name);
    if (command->takes == TAKES_ALL_SETTINGS || command->takes == TAKES_LIVE_SETTINGS)
        g_string_append(usage, " [key=value...]");
    return g_string_free(usage, false);
}

bool command_has_argument(const Command *command, ArgumentKind kind)
{
    for (const Argument *argument = command->arguments; argument->kind; argument++)
        if (argument->kind == kind)
            return true;
    return false;
}

bool command_takes_source(const Command *command)
{
    return command->takes == TAKES_ALL_SETTINGS && command->arguments->kind == ARGUMENT_DATA;
}

const Option *command_option(const Command *command, const char *name)
{
    for (const Option *option = command->options; option->name; option++)
        if (g_str_equal(option->name, name))
            return option;
    return NULL;
}

bool command_takes_setting(const Command *command, const Setting *setting)
{
    static const char *const reading[] = {"task", "labels", "encoding", NULL};
    static const char *const files[] = {"dev", "test", "vectors", NULL};
    bool device = g_str_equal(setting->name, "device");
    if (command->takes >= TAKES_LIVE_SETTINGS)
        return setting->live || (command->takes == TAKES_RESUMING_SETTINGS &&
                                 (device || setting->type == SETTING_PATH));
    if (g_str_equal(setting->name, "task") && command->takes == TAKES_READING_SETTINGS)
        return !command_has_argument(command, ARGUMENT_RUN); /* a run has its task already */
    if (device || g_str_equal(setting->name, "threads"))
        return command->takes == TAKES_READING_SETTINGS || command->takes == TAKES_ALL_SETTINGS;
    if (g_strv_contains(reading, setting->name) || g_str_has_suffix(setting->name, "_column"))
        return command->takes >= TAKES_READING_SETTINGS;
    return command->takes >=
           (g_strv_contains(files, setting->name) ? TAKES_FILE_SETTINGS : TAKES_ALL_SETTINGS);
}

GStrv command_keys(const Command *command)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    for (const Option *option = command->options; option->name; option++)
        if (!option->function)
            g_strv_builder_add(keys, option->name);
    for (const Setting *setting = setting_table; setting->name; setting++)
        if (command_takes_setting(command, setting))
            g_strv_builder_add(keys, setting->name);
    return g_strv_builder_end(keys);
}

Request *request_new(const Command *command)
{
    Request *request = g_new(Request, 1);
    *request =
        (Request){command, .words = g_new0(char *, 1), .options = json_object(), .stream = -1};
    request->functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)callback_unref);
    return request;
}

void request_add(Request *request, char *word)
{
    request->words = g_renew(char *, request->words, request->count + 2);
    request->words[request->count++] = word;
    request->words[request->count] = NULL;
}

void request_free(Request *request)
{
    g_strfreev(request->words);
    json_decref(request->options);
    g_hash_table_unref(request->functions);
    g_free(request);
}

/* The setting that another tool's name stands for, such as batch_size or learning_rate; or NULL. */
static const char *setting_for_phrase(const char *key)
{
    g_auto(GStrv) words = g_strsplit(key, "_", -1);
    g_autofree char *phrase = g_strjoinv(" ", words);
    for (const Setting *setting = setting_table; setting->name && strchr(key, '_'); setting++)
        if (g_strv_contains((const char *const *)words, setting->name) ||
            (g_str_has_prefix(setting->help, "The ") &&
             g_str_has_prefix(setting->help + 4, phrase)))
            return setting->name;
    return NULL;
}

static bool refuse_key(const Command *command, const char *key, GError **error)
{
    g_auto(GStrv) keys = command_keys(command);
    const char *meant = nearest_name(key, (const char *const *)keys);
    if (command->takes >= TAKES_ALL_SETTINGS) {
        const Setting *setting = setting_find(key, NULL);
        if (setting)
            return setting_check_live(setting, error);
        if (meant ? !command_option(command, meant) : !(meant = setting_for_phrase(key)))
            return setting_find(key, error); /* which has its own suggestion */
    }
    if (meant)
        return FAIL_USAGE(error, "%s takes no %s=; did you mean %s?", command->name, key, meant);
    return FAIL_USAGE(error, "%s takes no %s=; see help %s", command->name, key, command->name);
}

static bool bind_option(Call *call, const Option *option, json_t *value, GError **error)
{
    if (option->function)
        return FAIL_USAGE(error, "%s must be a Lua function", option->name);
    if (option->table && (json_is_object(value) || json_is_array(value)))
        return !json_object_set(call->options, option->name, value);
    json_auto_t *spelt = json_is_number(value) && !option->flag
                             ? json_string(digits_real(json_number_value(value)).text)
                             : NULL;
    value = spelt ?: value;
    const char *text = json_string_value(value);
    if (option->flag && text && (g_str_equal(text, "true") || g_str_equal(text, "false")))
        value = json_boolean(*text == 't');
    if (option->flag ? !json_is_boolean(value) : !text)
        return FAIL_USAGE(error, "%s must be %s", option->name,
                          option->flag ? "true or false" : "a text");
    json_object_set(call->options, option->name, value);
    return true;
}

static bool bind_options(Call *call, const Request *request, GError **error)
{
    const char *key;
    json_t *value;
    json_object_foreach (request->options, key, value) {
        const Option *option = command_option(request->command, key);
        const Setting *setting = option ? NULL : setting_find(key, NULL);
        if (setting && command_takes_setting(request->command, setting))
            json_object_set(call->settings, key, value);
        else if (!(option ? bind_option(call, option, value, error)
                          : refuse_key(request->command, key, error)))
            return false;
    }
    return true;
}

static bool refuse_usage(const Command *command, const char *what, const char *which,
                         GError **error)
{
    g_autofree char *usage = command_usage(command);
    return FAIL_USAGE(error, "%s %s; usage: %s", what, which, usage);
}

static bool check_choice(const Argument *argument, const char *word, GError **error)
{
    if (argument->kind != ARGUMENT_CHOICE || g_strv_contains(argument->choices, word))
        return true;
    g_autofree char *choices = g_strjoinv(", ", (char **)argument->choices);
    return FAIL_USAGE(error, "%s is not one of %s", word, choices);
}

/* Fills `words` with the arguments other than the run, and names that, if the request does. */
static bool bind_words(const Request *request, char **words, const char **run, GError **error)
{
    const Argument *argument = request->command->arguments;
    char **word = request->words;
    if (argument_is_run(argument)) {
        argument++;
        if (request->count > (argument->kind && !argument->optional))
            *run = *word++;
    }
    for (; argument->kind && *word; argument++) {
        if (!check_choice(argument, *word, error))
            return false;
        if (argument->kind == ARGUMENT_TEXT) {
            *words = g_strjoinv(" ", word);
            return true;
        }
        do
            *words++ = g_strdup(*word++);
        while (argument->kind == ARGUMENT_REST && *word);
    }
    if (*word)
        return refuse_usage(request->command, "unexpected", *word, error);
    if (argument->kind && !argument->optional)
        return refuse_usage(request->command, "missing", argument->name, error);
    return true;
}

/* A command that trains takes its FILE as the setting train or, if it is a bare name, data. */
static bool bind_source(const Call *call, const Command *command, GError **error)
{
    const char *source = call->words[0];
    if (!source || !command_takes_source(command))
        return true;
    if (json_object_get(call->settings, "train") || json_object_get(call->settings, "data"))
        return refuse_usage(command, "unexpected", source, error);
    bool path = strpbrk(source, "./") || g_str_equal(source, "-");
    return !json_object_set_new(call->settings, path ? "train" : "data", json_string(source));
}

static Run *find_run(const Command *command, const Desk *desk, const char *name, GError **error)
{
    if (!name && !desk->has_screen && !workbench_selected(desk->workbench)) {
        const Argument *next = command->arguments + 1;
        g_autofree char *lack =
            g_strconcat("needs a run's name (runs lists them)",
                        next->kind && !next->optional ? ", and then " : NULL, next->name, NULL);
        refuse_usage(command, command->name, lack, error);
        return NULL;
    }
    Run *run = command->takes_model || exported_is_path(name)
                   ? exported_find(desk->workbench, name, error)
                   : workbench_find(desk->workbench, name, error);
    if (!run || command->takes_model || !exported_file(run))
        return run;
    (void)FAIL_USAGE(error, "%s needs a run of the workspace, and %s is a file", command->name,
                     run->name);
    return NULL;
}

static Job *call_handler(const Request *request, Desk *desk, GError **error)
{
    const Command *command = request->command;
    g_auto(GStrv) words = g_new0(char *, request->count + 1);
    json_auto_t *options = json_object(), *settings = json_object();
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    Call call = {.desk = desk,
                 .workbench = desk->workbench,
                 .runs = runs,
                 .words = words,
                 .options = options,
                 .settings = settings,
                 .stream = request->stream,
                 .json = request->json,
                 .functions = request->functions};
    const char *run = NULL;
    if (command->screen_only && !desk->has_screen) {
        (void)FAIL_USAGE(error, "%s works only in the workbench", command->name);
        return NULL;
    }
    if (!bind_options(&call, request, error) || !bind_words(request, words, &run, error) ||
        !bind_source(&call, command, error))
        return NULL;
    if (command->takes_sweep && sweep_exists(desk->workbench, run)) {
        call.sweep = run;
        return command->handler(&call, error);
    }
    if (command->takes_group && run && !workbench_find(desk->workbench, run, NULL))
        g_ptr_array_extend_and_steal(runs, group_members(desk->workbench, run));
    if (command->arguments->kind == ARGUMENT_RUN && runs->len == 0 &&
        !(call.run = find_run(command, desk, run, error)))
        return NULL;
    if (command->arguments->kind == ARGUMENT_RUNS) {
        call.run = run ? NULL : find_run(command, desk, NULL, error);
        if (call.run)
            g_ptr_array_add(runs, call.run);
        else if (!run || !browse_find(desk->workbench, run, runs, error))
            return NULL;
    }
    return command->handler ? command->handler(&call, error) : init_call(command, &call);
}

Job *request_run(const Request *request, Desk *desk)
{
    GError *error = NULL;
    desk->revision++;
    json_auto_t *options = defaults_add(request, desk);
    Request whole = *request;
    whole.options = options;
    return call_handler(&whole, desk, &error) ?: job_ready(NULL, error);
}

#include "scripting/line.h"

#include "sessions/exported.h"
#include "sessions/group.h"

#define SPACES " \t\r\n"

/* The length of the key in key=value; 0 if the word is not of that form. */
static int key_length(const char *word)
{
    int length = 0;
    while (g_ascii_isalnum(word[length]) || word[length] == '_' || word[length] == '-')
        length++;
    return word[length] == '=' ? length : 0;
}

static const char *closing_quote(const char *open)
{
    for (const char *at = open + 1; (at = strchr(at, *open)); at++)
        if (!at[1] || g_ascii_isspace(at[1]))
            return at;
    return NULL;
}

static Word read_word(const char *line, const char *start, bool unfinished)
{
    int key = key_length(start);
    const char *open = key ? start + key + 1 : start, *close = NULL;
    if (*open == '"' || *open == '\'')
        close = closing_quote(open) ?: unfinished ? strchr(open, '\0') : NULL;
    if (!close) {
        int length = strcspn(start, SPACES);
        return (Word){g_strndup(start, length), start - line, start - line + length, false};
    }
    char *text =
        g_strdup_printf("%.*s%.*s", (int)(open - start), start, (int)(close - open - 1), open + 1);
    return (Word){text, start - line, close - line + !!*close, !key};
}

static void clear_word(void *word)
{
    g_free(((Word *)word)->text);
}

GArray *line_split(const char *line, bool unfinished)
{
    GArray *words = g_array_new(false, false, sizeof(Word));
    g_array_set_clear_func(words, clear_word);
    for (const char *at = line; *(at += strspn(at, SPACES));) {
        Word word = read_word(line, at, unfinished);
        g_array_append_val(words, word);
        at = line + word.to;
    }
    return words;
}

const Command *line_command(const char *line)
{
    line += strspn(line, SPACES);
    g_autofree char *name = g_strndup(line, strcspn(line, SPACES));
    line += strlen(name);
    return line[strspn(line, SPACES)] == '=' ? NULL : command_find(name, NULL);
}

char *line_expand_home(const char *path)
{
    return g_str_has_prefix(path, "~/") ? g_strconcat(g_get_home_dir(), path + 1, NULL)
                                        : g_strdup(path);
}

static bool check_text(const char *text, GError **error)
{
    if (g_utf8_validate(text, -1, NULL))
        return true;
    g_autofree char *shown = g_utf8_make_valid(text, -1);
    return FAIL_USAGE(error, "%s is not valid UTF-8", shown);
}

/* A script's arguments are its own. */
static bool past_options(const Request *request)
{
    return command_has_argument(request->command, ARGUMENT_REST) && request->count;
}

static void set_option(Request *request, const char *key, const char *value)
{
    g_autofree char *name = g_strdelimit(g_strdup(key), "-", '_');
    g_autofree char *expanded = line_expand_home(value);
    json_object_set_new(request->options, name, json_string(expanded));
}

/* Takes the word if it is key=value. Within a sentence, only the command's own options count. */
static bool take_pair(Request *request, const char *word)
{
    g_autofree char *key = g_strndup(word, key_length(word));
    if (!*key || past_options(request))
        return false;
    if (command_has_argument(request->command, ARGUMENT_TEXT) &&
        !command_option(request->command, key))
        return false;
    set_option(request, key, word + strlen(key) + 1);
    return true;
}

/* Such as holo-9. If there is no such run, that is a slip, and no part of a sentence. */
static bool is_usual_name(const char *word)
{
    const Setting *model = setting_find("model", NULL);
    const char *dash = strrchr(word, '-');
    g_autofree char *stem = dash && g_ascii_isdigit(dash[1]) ? g_strndup(word, dash - word) : NULL;
    for (int i = 0; stem && model->choice(i); i++)
        if (g_str_equal(stem, model->choice(i)))
            return true;
    return false;
}

/* Whether the word, up to any comma, is meant for a run or a group. */
static bool starts_with_run(const char *word, Workbench *workbench)
{
    const char *comma = strchr(word, ',');
    g_autofree char *name = comma && comma[1] ? g_strndup(word, comma - word) : g_strdup(word);
    return g_str_has_suffix(word, MODEL_EXTENSION) || g_str_has_suffix(name, MODEL_EXTENSION) ||
           is_usual_name(name) || workbench_find(workbench, name, NULL) ||
           !group_check_name(workbench, name, NULL);
}

/* Adds the words as one sentence, after the runs' names if they start with some. */
static void add_sentence(Request *request, const char *line, const GPtrArray *loose,
                         Workbench *workbench)
{
    Word *const *words = (Word *const *)loose->pdata;
    int count = loose->len;
    if (count > 1 && argument_is_run(request->command->arguments) &&
        ((count == 2 && words[1]->quoted) || starts_with_run(words[0]->text, workbench))) {
        request_add(request, line_expand_home(words[0]->text));
        words++, count--;
    }
    if (!count)
        return;
    GString *text = g_string_new(count == 1 ? words[0]->text : NULL);
    for (int i = 0; count > 1 && i < count; i++)
        g_string_append_printf(text, "%s%.*s", i ? " " : "", words[i]->to - words[i]->from,
                               line + words[i]->from);
    request_add(request, g_string_free(text, false));
}

Request *line_parse(const char *line, Workbench *workbench, GError **error)
{
    if (!check_text(line, error))
        return NULL;
    Request *request = request_new(line_command(line));
    bool sentence = command_has_argument(request->command, ARGUMENT_TEXT);
    g_autoptr(GArray) words = line_split(line, false);
    g_autoptr(GPtrArray) loose = g_ptr_array_new();
    for (guint i = 1; i < words->len; i++) {
        Word *word = &g_array_index(words, Word, i);
        if (!word->quoted && take_pair(request, word->text))
            continue;
        if (!word->quoted && g_str_equal(word->text, "--json"))
            request->json = true;
        else if (sentence)
            g_ptr_array_add(loose, word);
        else
            request_add(request, line_expand_home(word->text));
    }
    add_sentence(request, line, loose, workbench);
    return request;
}

/* ---- The shell's arguments ---- */

/* Moves the arguments that any command takes into the invocation, and returns the others. */
static GPtrArray *take_common(Invocation *invocation, char *const *argument, bool *help, bool *json)
{
    GPtrArray *others = g_ptr_array_new();
    for (; *argument && !g_str_equal(*argument, "--"); argument++) {
        const char *bare = *argument + (g_str_has_prefix(*argument, "--") ? 2 : 0), *folder = NULL;
        if (g_str_has_prefix(bare, "workspace="))
            folder = strchr(bare, '=') + 1;
        else if (g_str_equal(*argument, "--workspace") && argument[1])
            folder = *++argument;
        else if (g_str_equal(*argument, "--json"))
            *json = true;
        else if (g_str_equal(*argument, "--version") || g_str_equal(*argument, "-V"))
            invocation->version = true;
        else if (g_str_equal(*argument, "--help") || g_str_equal(*argument, "-h"))
            *help = true;
        else
            g_ptr_array_add(others, *argument);
        if (folder) {
            g_free(invocation->workspace);
            invocation->workspace = line_expand_home(folder);
        }
    }
    for (; *argument; argument++)
        g_ptr_array_add(others, *argument);
    g_ptr_array_add(others, NULL);
    return others;
}

static bool is_flag(const Command *command, const char *key)
{
    g_autofree char *name = g_strdelimit(g_strdup(key), "-", '_');
    const Option *option = command_option(command, name);
    const Setting *setting = setting_find(name, NULL);
    return option ? option->flag : setting && setting->type == SETTING_BOOL;
}

/* Takes --key=value, --key value or --flag. Returns how many arguments that was; 0 on an error. */
static int take_dashed(Request *request, char *const *argument, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(argument[0] + 2, "=", 2);
    const char *key = parts[0], *next = argument[1];
    bool answered = next && (g_str_equal(next, "true") || g_str_equal(next, "false"));
    if (parts[1] || (is_flag(request->command, key) && !answered)) {
        set_option(request, key, parts[1] ?: "true");
        return 1;
    }
    if (!next)
        return FAIL_USAGE(error, "--%s needs a value", key);
    set_option(request, key, next);
    return 2;
}

static bool take_arguments(Request *request, char *const *argument, GError **error)
{
    bool literal = false;
    for (int taken; *argument; argument += taken) {
        taken = 1;
        if (!literal && g_str_equal(*argument, "--"))
            literal = true;
        else if (!literal && !past_options(request) && g_str_has_prefix(*argument, "--"))
            taken = take_dashed(request, argument, error);
        else if (literal || !take_pair(request, *argument))
            request_add(request, g_strdup(*argument));
        if (!taken)
            return false;
    }
    return true;
}

bool invocation_parse(Invocation *invocation, char *const *arguments, GError **error)
{
    *invocation = (Invocation){0};
    for (char *const *argument = arguments; *argument; argument++)
        if (!check_text(*argument, error))
            return false;
    bool help = false, json = false;
    g_autoptr(GPtrArray) others = take_common(invocation, arguments, &help, &json);
    char *const *words = (char *const *)others->pdata;
    if (!*words && !help)
        return true;
    const Command *command = command_find(help ? "help" : *words, error);
    if (!command)
        return false;
    invocation->request = request_new(command);
    invocation->request->json = json;
    return take_arguments(invocation->request, help ? (char *const[]){*words, NULL} : words + 1,
                          error);
}

void invocation_clear(Invocation *invocation)
{
    g_clear_pointer(&invocation->request, request_free);
    g_clear_pointer(&invocation->workspace, g_free);
}

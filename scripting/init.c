#include "scripting/init.h"

#include "scripting/interpreter.h"
#include "scripting/line.h"
#include "scripting/values.h"
#include "sessions/figures/report.h"

#define BINDABLE                                                                                   \
    "^(F([1-9]|1[0-2])|Alt-[!-~]|Ctrl-[ABEFGKNOPRTUVWXY]|Shift-(Up|Down|Left|Right|Tab)|PgUp|"     \
    "PgDn)$"

typedef struct {
    Command command;
    Callback *function; /* NULL for `press`, which calls those of the keys */
} Own;

/* The tables of commands and keys are the process's, so what is added to them is too. */
static struct {
    Interpreter *interpreter;
    GPtrArray *commands; /* of Own */
    GArray *keys;        /* of Binding */
    GHashTable *key_functions;
    json_t *defaults;
    char *complaint;
    bool loading;
} init;

static void own_free(void *data)
{
    Own *own = data;
    g_clear_pointer(&own->function, callback_unref);
    g_free(own);
}

static void report_answer(json_t *value, Figures *figures)
{
    if (json_is_object(value))
        report_facts(value, figures);
    else if (json_is_number(value))
        figures_say(figures, INK_TEXT, "%s", digits_real(json_number_value(value)).text);
    for (size_t i = 0; i < json_array_size(value); i++)
        report_answer(json_array_get(value, i), figures);
    report_message(value, figures);
}

static void add_command(Command command, Callback *function)
{
    command.report = report_answer;
    g_ptr_array_add(init.commands, g_memdup2(&(Own){command, function}, sizeof(Own)));
}

/* ---- dymem.defaults{...} ---- */

static bool declare_defaults(lua_State *lua, GError **error)
{
    json_auto_t *given = value_to_json(lua, 1, error);
    if (!given)
        return false;
    if (!json_is_object(given) || json_object_get(given, "name"))
        return FAIL(error, "defaults needs a table of settings, other than name");
    g_autoptr(Settings) checked = settings_new(given, error);
    const char *name;
    json_t *value;
    json_object_foreach (checked ? given : NULL, name, value) {
        g_autofree char *text =
            json_is_string(value) ? line_expand_home(json_string_value(value)) : NULL;
        json_object_set_new(init.defaults, name, json_string(text) ?: json_incref(value));
    }
    return checked;
}

/* ---- dymem.key(KEY, ACTION, HELP) ---- */

static const char *text_argument(lua_State *lua, int index)
{
    const char *text = lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : NULL;
    return text && g_utf8_validate(text, -1, NULL) ? g_intern_string(text) : NULL;
}

static bool declare_key(lua_State *lua, GError **error)
{
    const char *key = text_argument(lua, 1), *line = text_argument(lua, 2);
    const char *help = text_argument(lua, 3) ?: line ?: "A function of init.lua";
    if (!key || !g_regex_match_simple(BINDABLE, key, G_REGEX_DOLLAR_ENDONLY, 0))
        return FAIL(error, "%s cannot be bound; keys are named like F11, Alt-x, Ctrl-G and PgUp",
                    key ?: "that");
    if (lua_isfunction(lua, 2)) {
        Callback *function = host_callback(lua, 2, error);
        if (!function)
            return false;
        if (!g_hash_table_size(init.key_functions))
            add_command((Command){"press",
                                  {{.kind = ARGUMENT_WORD, .name = "KEY"}},
                                  .summary = "Call the function that init.lua binds to a key"},
                        NULL);
        g_hash_table_insert(init.key_functions, (char *)key, function);
        g_autofree char *press = g_strconcat("press ", key, NULL);
        line = g_intern_string(press);
    } else if (!line || !line_command(line)) {
        return FAIL(error, "%s needs a function, or a line that starts with a command", key);
    }
    g_array_prepend_vals(init.keys, &(Binding){key, line, .help = help}, 1);
    return true;
}

/* ---- dymem.command(...) ---- */

/* From a word of a usage line, such as RUN, [FILE] or NAME... */
static Argument read_argument(const char *word, bool first)
{
    bool optional = *word == '[' && g_str_has_suffix(word, "]");
    g_autofree char *name = g_strndup(word + optional, strlen(word) - 2 * optional);
    ArgumentKind kind = first && g_str_equal(name, "RUN") ? ARGUMENT_RUN
                        : g_str_equal(name, "FILE")       ? ARGUMENT_FILE
                        : g_str_equal(name, "TEXT")       ? ARGUMENT_TEXT
                        : g_str_has_suffix(name, "...")   ? ARGUMENT_REST
                                                          : ARGUMENT_WORD;
    return (Argument){kind, g_intern_string(name), .optional = optional || kind == ARGUMENT_RUN};
}

static bool read_usage(Command *command, const char *usage, GError **error)
{
    g_autoptr(GArray) words = line_split(usage, false);
    const char *name = words->len ? g_array_index(words, Word, 0).text : "";
    if (!g_regex_match_simple("^[a-z][a-z0-9_]*$", name, 0, 0))
        return FAIL(error, "a command's usage must start with its name, in lower case");
    if (command_find(name, NULL) || g_str_equal(name, "press"))
        return FAIL(error, "there is a command named %s already", name);
    if (words->len - 1 > MOST_ARGUMENTS)
        return FAIL(error, "%s may name %d arguments; WORD... takes any number", name,
                    MOST_ARGUMENTS);
    command->name = g_intern_string(name);
    for (guint i = 1; i < words->len; i++)
        command->arguments[i - 1] = read_argument(g_array_index(words, Word, i).text, i == 1);
    return true;
}

static bool read_options(Command *command, json_t *options, GError **error)
{
    GList *names = NULL;
    const char *name;
    json_t *help;
    bool sound = (json_is_object(options) || json_is_null(options)) &&
                 json_object_size(options) <= MOST_OPTIONS;
    json_object_foreach (options, name, help) {
        sound &= json_is_string(help);
        names = g_list_insert_sorted(names, (char *)name, (GCompareFunc)strcmp);
    }
    Option *option = command->options;
    for (const GList *each = names; sound && each; each = each->next)
        *option++ = (Option){g_intern_string(each->data),
                             .help = g_intern_string(text_at(options, each->data))};
    g_list_free(names);
    return sound ||
           FAIL(error, "a command's options are a table of up to %d names, with the help of each",
                MOST_OPTIONS);
}

/* dymem.command(USAGE, HELP, [OPTIONS], FUNCTION) */
static bool declare_command(lua_State *lua, GError **error)
{
    int last = lua_gettop(lua);
    Command command = {.summary = text_argument(lua, 2), .takes_model = true};
    if (last < 3 || !text_argument(lua, 1) || !command.summary || !lua_isfunction(lua, last))
        return FAIL(error, "command needs a usage, a line of help, any options, and a function");
    json_auto_t *options = last > 3 ? value_to_json(lua, 3, error) : json_null();
    Callback *function = options && read_usage(&command, text_argument(lua, 1), error) &&
                                 read_options(&command, options, error)
                             ? host_callback(lua, last, error)
                             : NULL;
    if (function)
        add_command(command, function);
    return function;
}

/* ---- Loading ---- */

static int declare(lua_State *lua, bool (*read)(lua_State *lua, GError **error))
{
    GError *error = NULL;
    bool declared =
        init.loading ? read(lua, &error) : FAIL(&error, "init.lua has been read already");
    return host_return(lua, declared ? json_null() : NULL, error);
}

static int call_defaults(lua_State *lua)
{
    return declare(lua, declare_defaults);
}

static int call_key(lua_State *lua)
{
    return declare(lua, declare_key);
}

static int call_command(lua_State *lua)
{
    return declare(lua, declare_command);
}

void init_load(void)
{
    static const luaL_Reg functions[] = {
        {"defaults", call_defaults}, {"key", call_key}, {"command", call_command}, {0}};
    g_autofree char *usual = g_build_filename(g_get_user_config_dir(), "dymem", "init.lua", NULL);
    const char *chosen = g_getenv("DYMEM_INIT");
    if (chosen ? !*chosen : !g_file_test(usual, G_FILE_TEST_EXISTS))
        return;
    init.commands = g_ptr_array_new_with_free_func(own_free);
    init.keys = g_array_new(true, true, sizeof(Binding));
    init.key_functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)callback_unref);
    init.defaults = json_object();
    g_autoptr(GError) error = NULL;
    init.loading = true;
    init.interpreter = interpreter_load(chosen ?: usual, functions, &error);
    init.loading = false;
    if (init.interpreter)
        return;
    init_unload();
    init.complaint = g_strdup_printf("%s; going on without init.lua", error->message);
}

const char *init_complaint(void)
{
    return init.complaint;
}

void init_attach(Desk *desk)
{
    if (init.interpreter)
        interpreter_attach(init.interpreter, desk);
}

void init_unload(void)
{
    g_clear_pointer(&init.interpreter, interpreter_free);
    g_clear_pointer(&init.commands, g_ptr_array_unref);
    g_clear_pointer(&init.keys, g_array_unref);
    g_clear_pointer(&init.key_functions, g_hash_table_unref);
    g_clear_pointer(&init.defaults, json_decref);
    g_clear_pointer(&init.complaint, g_free);
}

/* ---- What it declared ---- */

const Command *init_command_at(int index)
{
    bool there = init.commands && index < (int)init.commands->len;
    return there ? &((Own *)init.commands->pdata[index])->command : NULL;
}

const Binding *init_keys(void)
{
    static const Binding none[] = {{0}};
    return init.keys && init.keys->len ? (Binding *)init.keys->data : none;
}

json_t *init_defaults(void)
{
    return json_object_size(init.defaults) ? init.defaults : NULL;
}

typedef struct {
    Callback *function;
    json_t *arguments;
} Asked;

static json_t *call_own(void *data, Progress *progress, GError **error)
{
    g_autofree Asked *asked = data;
    return callback_call(asked->function, asked->arguments, progress, error);
}

Job *init_call(const Command *command, const Call *call)
{
    Callback *function =
        ((const Own *)command)->function ?: g_hash_table_lookup(init.key_functions, call->words[0]);
    if (!function)
        return job_ready(NULL, g_error_new(DYMEM_ERROR, ERROR_USAGE,
                                           "init.lua binds no function to %s", call->words[0]));
    json_t *words = call->run ? json_pack("[s]", call->run->name) : json_array();
    for (char *const *word = call->words; *word; word++)
        json_array_append_new(words, json_string(*word));
    Asked asked = {function, json_pack("[oo]", words, json_deep_copy(call->options))};
    Job *job =
        job_start(workbench_loop(call->workbench), call_own, g_memdup2(&asked, sizeof asked), NULL);
    interpreter_follow(init.interpreter, job);
    desk_add_script(call->desk, job);
    return job;
}

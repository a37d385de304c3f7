/* A data set is a plain Lua list of examples, which its script may have changed in any way. So each
 * function here copies it to a Dataset first, checking as it goes. */
#include "scripting/lua/examples.h"

#include "datasets/checksum.h"
#include "datasets/formats/examples.h"
#include "datasets/marks.h"
#include "datasets/names.h"
#include "datasets/split.h"
#include "datasets/writer.h"
#include "scripting/command.h"
#include "scripting/lua/host.h"
#include "scripting/values.h"
#include "sessions/material.h"

#include <errno.h>

/* ---- From Lua ---- */

static int push_field(lua_State *lua, int table, const char *key)
{
    table = lua_absindex(lua, table);
    lua_pushstring(lua, key);
    return lua_rawget(lua, table);
}

/* Of the table on top of the stack. `*text` is NULL if it has no such field. */
static bool take_text(lua_State *lua, const char *key, Dataset *dataset, const char **text,
                      GError **error)
{
    size_t length;
    bool absent = push_field(lua, -1, key) == LUA_TNIL;
    const char *value = lua_tolstring(lua, -1, &length);
    bool sound = value && g_utf8_validate_len(value, length, NULL);
    *text = sound ? g_string_chunk_insert_const(dataset->store, value) : NULL;
    lua_pop(lua, 1);
    return absent || sound || FAIL_USAGE(error, "its %s must be UTF-8 text or a number", key);
}

static bool take_offsets(lua_State *lua, Example *example, GError **error)
{
    bool absent = push_field(lua, -1, "from") == LUA_TNIL;
    absent &= push_field(lua, -2, "to") == LUA_TNIL;
    lua_Integer from = lua_isnumber(lua, -2) ? lua_tointeger(lua, -2) : -1,
                to = lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    if (absent)
        return true;
    if (from < 0 || to <= from || to > g_utf8_strlen(example->text, -1))
        return FAIL_USAGE(error, "from and to must be places in its text, counted from 0");
    example->begin = g_utf8_offset_to_pointer(example->text, from) - example->text;
    example->end = g_utf8_offset_to_pointer(example->text, to) - example->text;
    return true;
}

static bool take_example(lua_State *lua, Dataset *dataset, GError **error)
{
    Example example = {0};
    if (!lua_istable(lua, -1))
        return FAIL_USAGE(error, "it is a %s, not a table", luaL_typename(lua, -1));
    if (!take_text(lua, "text", dataset, &example.text, error) ||
        !take_text(lua, "aspect", dataset, &example.aspect, error) ||
        !take_text(lua, "label", dataset, &example.label, error))
        return false;
    if (!example.text)
        return FAIL_USAGE(error, "it has no text");
    if (!take_offsets(lua, &example, error))
        return false;
    g_array_append_val(dataset->examples, example);
    return true;
}

static bool take_facts(lua_State *lua, Dataset *dataset, GError **error)
{
    const char *task;
    if (!take_text(lua, "task", dataset, &task, error))
        return false;
    int index = task ? names_index(task_names, task) : TASK_AUTO;
    if (index < 0)
        return FAIL_USAGE(error, "task must be term, category or message, not %s", task);
    dataset->task = index;
    push_field(lua, -1, "scored");
    json_auto_t *scored = value_to_json(lua, -1, NULL);
    if (json_is_string(json_array_get(scored, 0)))
        dataset->scored = names_from_json(scored);
    lua_pop(lua, 1);
    return true;
}

static void settle_task(Dataset *dataset)
{
    bool aspects = false;
    for (guint i = 0; i < dataset->examples->len; i++) {
        Example *example = &g_array_index(dataset->examples, Example, i);
        aspects |= example->aspect || example->end;
        if (example->aspect && !example->end)
            marks_find(example->text, example->aspect, 0, &example->begin, &example->end);
    }
    dataset->task = aspects ? dataset_task_of_aspects(dataset->examples) : TASK_MESSAGE;
}

/* The first argument, which must be a table. */
static Dataset *take_dataset(lua_State *lua, GError **error)
{
    g_autoptr(Dataset) dataset = dataset_new();
    lua_pushvalue(lua, 1);
    if (!take_facts(lua, dataset, error))
        return NULL;
    for (lua_Integer i = 1; lua_rawgeti(lua, 1, i) != LUA_TNIL; i++, lua_pop(lua, 1))
        if (!take_example(lua, dataset, error)) {
            g_prefix_error(error, "example " LUA_INTEGER_FMT ": ", i);
            return NULL;
        }
    if (dataset->task == TASK_AUTO)
        settle_task(dataset);
    return g_steal_pointer(&dataset);
}

/* It reads any other arguments without raising an error. */
typedef json_t *Work(lua_State *lua, const Dataset *dataset, GError **error);

static int with_dataset(lua_State *lua, Work *work)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    GError *error = NULL;
    Dataset *dataset = take_dataset(lua, &error);
    json_t *value = dataset ? work(lua, dataset, &error) : NULL;
    g_clear_pointer(&dataset, dataset_free);
    return host_return(lua, value, error);
}

/* ---- task(examples), hold(examples, share, seed), fold(examples, count, seed) ---- */

static json_t *name_task(G_GNUC_UNUSED lua_State *lua, const Dataset *dataset,
                         G_GNUC_UNUSED GError **error)
{
    return json_string(task_names[dataset->task]);
}

/* Whether each example is held out. */
static json_t *hold(lua_State *lua, const Dataset *dataset, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Example));
    g_autoptr(GArray) held = g_array_new(false, false, sizeof(Example));
    split_by_text(dataset, lua_tonumber(lua, 2), lua_tointeger(lua, 3), kept, held);
    json_t *flags = json_array();
    for (guint i = 0, next = 0; i < dataset->examples->len; i++) {
        bool is_held = next < held->len && g_array_index(held, Example, next).text ==
                                               g_array_index(dataset->examples, Example, i).text;
        json_array_append_new(flags, json_boolean(is_held));
        next += is_held;
    }
    return flags;
}

/* Each example's fold, from 1. */
static json_t *fold(lua_State *lua, const Dataset *dataset, G_GNUC_UNUSED GError **error)
{
    g_autofree guint *folds =
        split_into_folds(dataset, CLAMP(lua_tointeger(lua, 2), 1, G_MAXINT), lua_tointeger(lua, 3));
    json_t *numbers = json_array();
    for (guint i = 0; i < dataset->examples->len; i++)
        json_array_append_new(numbers, json_integer(folds[i] + 1));
    return numbers;
}

/* ---- encode(examples), keep(examples, stem), save(examples, path) ---- */

static json_t *encode(G_GNUC_UNUSED lua_State *lua, const Dataset *dataset,
                      G_GNUC_UNUSED GError **error)
{
    g_autoptr(GString) text = examples_write(dataset);
    return json_stringn_nocheck(text->str, text->len);
}

/* The path of a file in the workspace that holds these examples, and will never hold others. */
static json_t *keep(lua_State *lua, const Dataset *dataset, GError **error)
{
    g_autoptr(GString) text = examples_write(dataset);
    g_autoptr(Checksum) checksum = checksum_new();
    checksum_add(checksum, text->str, text->len);
    g_autofree char *digits = checksum_text(checksum);
    g_autoptr(Workspace) workspace = workspace_new(host_of(lua)->folder);
    g_autofree char *folder = g_build_filename(workspace->folder, "data", NULL);
    g_autofree char *path =
        g_strdup_printf("%s/%s-%.16s" EXAMPLES_SUFFIX, folder, lua_tostring(lua, 2) ?: "", digits);
    if (g_mkdir_with_parents(folder, 0777))
        return (void)FAIL(error, "cannot make %s: %s", folder, g_strerror(errno)), NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !store_bytes(path, text->str, text->len, error))
        return NULL;
    return json_string_nocheck(path);
}

static GString *write_table(const Dataset *dataset, WriterFormat format)
{
    Writer writer = {.format = format, .out = g_string_new(NULL)};
    const char *aspect = dataset->task == TASK_MESSAGE ? NULL : task_names[dataset->task];
    bool offsets = dataset->task == TASK_TERM;
    const char *header[] = {"text", "label", aspect, offsets ? "from" : NULL, "to", NULL};
    if (format != WRITER_JSONL) {
        for (const char **name = header; *name; name++)
            writer_text(&writer, NULL, *name);
        writer_end_row(&writer);
    }
    for (guint i = 0; i < dataset->examples->len; i++) {
        const Example *example = &g_array_index(dataset->examples, Example, i);
        writer_text(&writer, "text", example->text);
        writer_text(&writer, "label", example->label);
        if (aspect)
            writer_text(&writer, aspect, example->aspect);
        if (offsets)
            writer_offsets(&writer, example);
        writer_end_row(&writer);
    }
    return writer.out;
}

static GString *write_for(const Dataset *dataset, const char *path, GError **error)
{
    static const char *const endings[] = {
        [WRITER_CSV] = ".csv", [WRITER_TSV] = ".tsv", [WRITER_JSONL] = ".jsonl"};
    for (WriterFormat format = 0; format < G_N_ELEMENTS(endings); format++)
        if (g_str_has_suffix(path, endings[format]))
            return write_table(dataset, format);
    if (g_str_has_suffix(path, EXAMPLES_SUFFIX))
        return examples_write(dataset);
    (void)FAIL_USAGE(error, "save needs a name that ends in .csv, .tsv, .jsonl or .examples");
    return NULL;
}

static json_t *save(lua_State *lua, const Dataset *dataset, GError **error)
{
    const char *path = lua_tostring(lua, 2) ?: "";
    g_autoptr(GString) text = write_for(dataset, path, error);
    return text && store_bytes(path, text->str, text->len, error) ? json_true() : NULL;
}

/* ---- read(name, part, settings) ---- */

static Settings *reading_settings(lua_State *lua, GError **error)
{
    json_auto_t *given = value_to_json(lua, 3, error);
    const char *key;
    json_t *value;
    json_object_foreach (given, key, value) {
        const Setting *setting = setting_find(key, error);
        if (!setting)
            return NULL;
        if (!command_takes_setting(&(Command){.takes = TAKES_READING_SETTINGS}, setting))
            return (void)FAIL_USAGE(error, "%s= says nothing of how to read a file", key), NULL;
    }
    return given ? settings_new(given, error) : NULL;
}

static Dataset *read_dataset(lua_State *lua, const char *name, PartName part, GError **error)
{
    Host *host = host_of(lua);
    g_autoptr(Workspace) workspace = workspace_new(host->folder);
    g_autoptr(Settings) settings = reading_settings(lua, error);
    if (!settings || !material_locate_one(settings, name, PART_TRAIN, workspace, error))
        return NULL;
    const char *path = (const char *[]){settings->train, settings->dev, settings->test}[part];
    if (!path)
        return (void)FAIL(error, "%s has no %s part", name, part_names[part]), NULL;
    ReadOptions options = settings_reading(settings);
    Dataset *dataset = dataset_read(path, &options, host->progress, error);
    progress_report(host->progress, NULL, -1, NULL);
    return dataset;
}

static void set_text(lua_State *lua, const char *key, const char *text)
{
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void set_offset(lua_State *lua, const char *key, const char *text, int32_t bytes)
{
    lua_pushinteger(lua, g_utf8_strlen(text, bytes));
    lua_setfield(lua, -2, key);
}

/* Straight from the examples, as JSON between the two would take several times as long. */
static int push_dataset(lua_State *lua)
{
    const Dataset *dataset = lua_touserdata(lua, 1);
    lua_createtable(lua, dataset->examples->len, 4);
    for (guint i = 0; i < dataset->examples->len; i++) {
        const Example *example = &g_array_index(dataset->examples, Example, i);
        lua_createtable(lua, 0, example->end ? 5 : 3);
        set_text(lua, "text", example->text);
        set_text(lua, "aspect", example->aspect);
        set_text(lua, "label", example->label);
        if (example->end) {
            set_offset(lua, "from", example->text, example->begin);
            set_offset(lua, "to", example->text, example->end);
        }
        lua_rawseti(lua, -2, i + 1);
    }
    set_text(lua, "task", task_names[dataset->task]);
    value_push(lua, dataset->skipped);
    lua_setfield(lua, -2, "skipped");
    if (!dataset->scored)
        return 1;
    lua_newtable(lua);
    for (int i = 0; dataset->scored[i]; i++) {
        lua_pushstring(lua, dataset->scored[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setfield(lua, -2, "scored");
    return 1;
}

static int read_examples(lua_State *lua)
{
    const char *name = luaL_checkstring(lua, 1);
    PartName part = luaL_checkoption(lua, 2, NULL, (const char *[]){"train", "dev", "test", NULL});
    GError *error = NULL;
    Dataset *dataset = read_dataset(lua, name, part, &error);
    if (!dataset)
        return host_return(lua, NULL, error);
    lua_pushcfunction(lua, push_dataset);
    lua_pushlightuserdata(lua, dataset);
    int status = lua_pcall(lua, 1, 1, 0);
    dataset_free(dataset);
    return status == LUA_OK ? 1 : lua_error(lua);
}

/* ---- path(file) ---- */

/* A name by which the rest of the process can open a Lua file, even one that has no other. */
static int path_of_file(lua_State *lua)
{
    const luaL_Stream *stream = luaL_checkudata(lua, 1, LUA_FILEHANDLE);
    luaL_argcheck(lua, stream->closef, 1, "it is closed");
    lua_pushfstring(lua, "/proc/self/fd/%d", fileno(stream->f));
    return 1;
}

#define WITH_DATASET(work)                                                                         \
    static int call_##work(lua_State *lua)                                                         \
    {                                                                                              \
        return with_dataset(lua, work);                                                            \
    }
WITH_DATASET(name_task)
WITH_DATASET(hold)
WITH_DATASET(fold)
WITH_DATASET(encode)
WITH_DATASET(keep)
WITH_DATASET(save)

const luaL_Reg examples_functions[] = {
    {"task", call_name_task}, {"hold", call_hold},    {"fold", call_fold},
    {"encode", call_encode},  {"keep", call_keep},    {"save", call_save},
    {"read", read_examples},  {"path", path_of_file}, {0},
};

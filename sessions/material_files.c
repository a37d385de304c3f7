/* Finding the files that settings name. */
#include "engine/models/models.h"
#include "sessions/material.h"

#include <sys/stat.h>

const char *const part_names[] = {"train", "dev", "test"};

char **material_path(const Settings *settings, PartName part)
{
    char *const *paths[] = {&settings->train, &settings->dev, &settings->test};
    return (char **)paths[part];
}

GStrv material_inputs(const Settings *settings)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    const char *files[] = {settings->train, settings->dev, settings->test, settings->vectors};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (files[i])
            g_strv_builder_add(paths, files[i]);
    g_auto(GStrv) lexicons = g_strsplit(settings->lexicons ?: "", ",", 0);
    g_strv_builder_addv(paths, (const char **)lexicons);
    return g_strv_builder_end(paths);
}

static void make_absolute(char **path)
{
    if (!*path || strcmp(*path, "-") == 0)
        return;
    g_autofree char *relative = *path;
    *path = g_canonicalize_filename(relative, NULL);
}

/* Whether `name` is no file, but an entry of the catalogue that has that part. */
static bool is_entry(const Places *places, const char *name, const char *part)
{
    if (!name || g_file_test(name, G_FILE_TEST_IS_REGULAR))
        return false;
    g_auto(GStrv) names = catalogue_names(places, part);
    return g_strv_contains((const char *const *)names, name);
}

static bool locate_data(Settings *settings, const Places *places, GError **error)
{
    g_autoptr(CatalogueEntry) entry = catalogue_entry(places, settings->data, error);
    if (!entry)
        return false;
    if (!settings->encoding)
        settings->encoding = g_strdup(entry->encoding);
    for (PartName part = 0; part < PART_COUNT; part++) {
        char **path = material_path(settings, part);
        if (!*path && !catalogue_find(places, settings->data, part_names[part], path, error))
            return false;
    }
    return true;
}

static bool locate_lexicons(Settings *settings, const Places *places, GError **error)
{
    g_auto(GStrv) paths = lexicon_locate(places, settings->lexicons, error);
    if (!paths)
        return false;
    for (char **path = paths; *path; path++) {
        make_absolute(path);
        if (strchr(*path, ','))
            return FAIL(error, "a list of lexicons cannot hold %s, as its path has a comma", *path);
    }
    g_free(settings->lexicons);
    settings->lexicons = g_strjoinv(",", paths);
    return true;
}

/* A run's record could not hold any other path. Arguments are checked, but not the folder. */
static bool check_paths(const Settings *settings, GError **error)
{
    g_auto(GStrv) paths = material_inputs(settings);
    for (char **path = paths; *path; path++)
        if (!g_utf8_validate(*path, -1, NULL))
            return FAIL(error, "the path %s is not UTF-8; rename its folder", *path);
    return true;
}

bool material_locate(Settings *settings, const Workspace *workspace, GError **error)
{
    const Places *places = &workspace->places;
    if (settings->data && g_file_test(settings->data, G_FILE_TEST_IS_REGULAR) && !settings->train)
        settings->train = g_steal_pointer(&settings->data); /* data=reviews.csv can mean no other */
    if (settings->data && !locate_data(settings, places, error))
        return false;
    if (is_entry(places, settings->vectors, "vectors")) {
        g_autofree char *name = g_steal_pointer(&settings->vectors);
        if (!catalogue_find(places, name, "vectors", &settings->vectors, error))
            return false;
    }
    for (PartName part = 0; part < PART_COUNT; part++)
        make_absolute(material_path(settings, part));
    make_absolute(&settings->vectors);
    return (!settings->lexicons || locate_lexicons(settings, places, error)) &&
           check_paths(settings, error);
}

/* A bare word that names no file was probably meant for the catalogue. */
static bool check_bare_name(const Places *places, const char *name, GError **error)
{
    if (strpbrk(name, "./:") || strcmp(name, "-") == 0 || g_file_test(name, G_FILE_TEST_EXISTS))
        return true;
    g_auto(GStrv) names = catalogue_names(places, "train");
    const char *nearest = nearest_name(name, (const char *const *)names);
    if (nearest)
        return FAIL(error, "no file or data set is named %s; did you mean %s?", name, nearest);
    return FAIL(error, "no file or labelled data set is named %s", name);
}

bool material_locate_one(Settings *settings, const char *name, PartName part,
                         const Workspace *workspace, GError **error)
{
    if (!is_entry(&workspace->places, name, "train")) {
        if (!check_bare_name(&workspace->places, name, error))
            return false;
        g_free(settings->train);
        settings->train = g_strdup(name);
        return true;
    }
    g_free(settings->data);
    settings->data = g_strdup(name);
    if (!locate_data(settings, &workspace->places, error))
        return false;
    if (part != PART_TRAIN && *material_path(settings, part)) {
        g_free(settings->train);
        settings->train = g_steal_pointer(material_path(settings, part));
    }
    return true;
}

Settings *material_locate_test(json_t *options, const char *name, const Workspace *workspace,
                               GError **error)
{
    g_autoptr(Settings) settings = settings_new(options, error);
    return settings && material_locate_one(settings, name, PART_TEST, workspace, error)
               ? g_steal_pointer(&settings)
               : NULL;
}

Task material_likely_task(const Settings *settings)
{
    enum { QUICK_BYTES = 8 << 20 };
    if (settings->task != TASK_AUTO)
        return settings->task;
    struct stat file;
    ReadOptions options = settings_reading(settings);
    bool quick = !g_str_equal(settings->train, "-") && !stat(settings->train, &file) &&
                 S_ISREG(file.st_mode) && file.st_size <= QUICK_BYTES;
    g_autoptr(Reader) reader = quick ? reader_open(settings->train, &options, NULL) : NULL;
    return reader ? reader_task(reader) ?: TASK_TERM : TASK_AUTO;
}

int material_likely_model(const Settings *settings)
{
    Task task = settings->model ? TASK_AUTO : material_likely_task(settings);
    return task ? architecture_for(settings->encoder, task) : settings->model;
}

/* Every setting of a run. One table gives names, types, ranges, defaults and help; parsing,
 * checking, saving, completion and the reference page all read it. */
#pragma once

#include "datasets/dataset.h"
#include "datasets/names.h"
#include "engine/formulas.h"

typedef enum { PRESET_DEFAULT, PRESET_PAPER, PRESET_BEST } Preset;
typedef enum { UPDATE_ROWS, UPDATE_DENSE } Update;
typedef enum { HOLO_BOTH, HOLO_CONVOLUTION, HOLO_CORRELATION } HoloTerms;
typedef enum { ENCODER_NONE, ENCODER_BILSTM } Encoder;
typedef enum { QUERY_SUM, QUERY_MEAN } Query;
typedef enum { SPLIT_TEXTS, SPLIT_RANDOM } Split;
typedef enum { AT_ADDED, AT_JOINED } AtScores;
typedef enum { PATHS_ALL, PATHS_AUTOMATIC, PATHS_MANUAL, PATHS_NONE } Paths;
typedef enum { MERGE_TIED, MERGE_FREE } Merge;
typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_CUDA } Device;
enum { MODEL_AUTO };

/* A choice is the index of its name; a text is owned, and NULL when unset. */
typedef struct {
    int preset, model, encoder, task;
    char *name, *data, *train, *dev, *test, *labels, *encoding;
    char *text_column, *aspect_column, *label_column;
    char *vectors, *lexicons;
    int vector_words, own_words, dim, rare;
    bool freeze;
    int hops, slices, holo, query;
    bool hop_transform, anchor, positions, class_weights;
    double scale, tau, distance, dropout;
    int hidden, at_scores, paths, ngrams, merge;
    bool longest;
    double forget_bias;
    int optimizer, update, batch, epochs, patience, split, seed;
    double lr, dyadic_lr, words_lr, l2, clip, length_cap;
    int members, refit;
    double average, smoothing, adversary, balance;
    bool calibrate, hide_aspect, priors;
    int split_seed;
    char *fold;
    int threads, device;
    double speed, checkpoint;
} Settings;

typedef enum {
    SETTING_BOOL,
    SETTING_INT,
    SETTING_REAL,
    SETTING_CHOICE,
    SETTING_TEXT,
    SETTING_PATH,
} SettingType;

typedef struct {
    const char *name;
    SettingType type;
    size_t offset;
    const char *initial; /* the default as a user would type it; NULL if unset or worked out */
    const char *paper;   /* what preset=paper makes it, where that differs */
    const char *best;    /* and preset=best */
    double least, most;
    const char *(*choice)(int index); /* the names of a choice, then NULL */
    const char *help;
    bool live; /* it may change mid-run */
    bool log;  /* what matters is its order of magnitude, so a sweep spaces its values by ratio */
    bool list; /* commas are part of one value */

    /* What it is in a saved run or model that lacks it: for a new setting, the value under which
     * earlier runs behave as they did. A text is then unset; any other must have this, or they are
     * refused. */
    const char *absent;
} Setting;

/* The table, which ends with a NULL name. */
extern const Setting setting_table[];

/* The row for `name`, or NULL and a usage error that suggests the nearest name. */
const Setting *setting_find(const char *name, GError **error);

/* A usage error unless the setting may change mid-run. */
bool setting_check_live(const Setting *setting, GError **error);

/* Defaults, then the preset, then the model's own defaults, then `given`: an object whose values
 * are typed (from Lua or a saved run) or strings (from a command line). Anything wrong in it is a
 * usage error. */
Settings *settings_new(json_t *given, GError **error);

/* Reads back what settings_to_json() gave, in this release or an earlier one. It knows no defaults,
 * so a saved run keeps its meaning when they change. */
Settings *settings_restore(json_t *saved, GError **error);

/* Replaces the settings that `given` names. After an error, some may have been replaced. */
bool settings_change(Settings *settings, json_t *given, GError **error);

/* `given`, typed; a usage error unless all of it may change mid-run. */
json_t *settings_live(json_t *given, GError **error);

Settings *settings_copy(const Settings *settings);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* Every setting, typed; settings_restore() reads it back. */
json_t *settings_to_json(const Settings *settings);

/* The settings that say how to read a file. The result borrows their texts. */
ReadOptions settings_reading(const Settings *settings);

/* The one table of commands. The prompt, the shell, Lua, completion, help and the reference page
 * all read it, so a new command is a row and a handler in commands/. */
#pragma once

#include "scripting/desk.h"
#include "sessions/callback.h"
#include "sessions/figures/figure.h"

typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_RUN,    /* comes first; the selected run when it is left out */
    ARGUMENT_RUNS,   /* the same, but runs and groups with commas between */
    ARGUMENT_NAMES,  /* such a list, or a second run, for the handler to find */
    ARGUMENT_KEY,    /* a column of the list of runs, or a setting */
    ARGUMENT_FILE,   /* a path */
    ARGUMENT_DATA,   /* a path, or a name in the catalogue */
    ARGUMENT_ENTRY,  /* any name in the catalogue */
    ARGUMENT_CHOICE, /* one of `choices` */
    ARGUMENT_TOPIC,  /* of help */
    ARGUMENT_WORD,
    ARGUMENT_TEXT, /* the rest of the line, as one sentence */
    ARGUMENT_REST, /* the rest of the line, word by word, options and all */
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    const char *name;
    bool optional;
    const char *const *choices;
} Argument;

typedef struct {
    const char *name;
    bool flag; /* true or false, rather than a text */
    const char *help;
    bool function; /* which only Lua can give */
    bool table;    /* Lua may give a table instead of a text */
} Option;

/* The settings that a command takes beside its own options. */
typedef enum {
    TAKES_NO_SETTINGS,
    TAKES_READING_SETTINGS, /* how to read a file */
    TAKES_FILE_SETTINGS,    /* those, and the files that go with it */
    TAKES_ALL_SETTINGS,
    TAKES_LIVE_SETTINGS,     /* only those that may change mid-run */
    TAKES_RESUMING_SETTINGS, /* those, and the paths of a run's files */
} Takes;

/* What a handler is given, checked against its row. It lasts until the handler returns. */
typedef struct {
    Desk *desk;
    Workbench *workbench;
    Run *run;           /* for ARGUMENT_RUN */
    GPtrArray *runs;    /* for ARGUMENT_RUNS; of Run, and not empty */
    char *const *words; /* the other arguments, then NULL */
    json_t *options;    /* the command's own: booleans for flags, else strings */
    json_t *settings;
    int stream; /* the shell's standard output, or -1 */
    bool json;
    GHashTable *functions; /* of Callback, by option */
    const char *sweep;     /* named in place of a run, or NULL */
} Call;

/* The text of one of the command's own options, or NULL. */
static inline const char *call_option(const Call *call, const char *name)
{
    return json_string_value(json_object_get(call->options, name));
}

static inline bool call_flag(const Call *call, const char *name)
{
    return json_is_true(json_object_get(call->options, name));
}

/* The function given for one of the command's own options, or NULL. Take a reference to keep it. */
static inline Callback *call_function(const Call *call, const char *name)
{
    return g_hash_table_lookup(call->functions, name);
}

/* 1 for "next", -1 for "previous", and else 0. */
static inline int word_step(const char *word)
{
    return g_str_equal(word, "next") - g_str_equal(word, "previous");
}

/* 0 unless the word is a whole number from 1 to `most`. */
static inline int word_number(const char *word, int most)
{
    guint64 number = 0;
    g_ascii_string_to_unsigned(word, 10, 0, most, &number, NULL);
    return (int)number;
}

/* Returns a new reference to a job, or NULL with `error` set. It must not block. */
typedef Job *Handler(const Call *call, GError **error);

/* For commands whose effect is all there is to see. */
static inline Job *done_if(bool succeeded)
{
    return succeeded ? job_ready(json_true(), NULL) : NULL;
}

enum { MOST_ARGUMENTS = 2, MOST_OPTIONS = 28 };

struct Command {
    const char *name;
    Argument arguments[MOST_ARGUMENTS + 1];
    Option options[MOST_OPTIONS + 1];
    const char *summary, *details, *example;
    Handler *handler;
    void (*report)(json_t *value, Figures *figures); /* NULL shows nothing */
    Takes takes;
    bool background;  /* the prompt goes on, and shows only the report's first line when it ends */
    bool streams;     /* with no output=, it writes to the request's stream */
    bool screen_only; /* it makes no sense in the shell */
    bool takes_model; /* its runs may be paths of exported models */
    bool takes_group; /* its run may be a group: the call then has `runs`, and no `run` */
    bool takes_sweep; /* its first argument may be a sweep: the call then has `sweep` instead */
    bool json_lines;  /* an array is printed as JSON, an element a line, rather than reported */
    bool with_curves; /* the shell adds the selected run's charts to the report */
};

/* The table's rows, from 0; NULL past its end. */
const Command *command_at(int index);

/* The row for `name`, or NULL and a usage error that suggests the nearest name. */
const Command *command_find(const char *name, GError **error);

/* Such as "eval [RUN] FILE". */
char *command_usage(const Command *command);

static inline bool argument_is_run(const Argument *argument)
{
    return argument->kind == ARGUMENT_RUN || argument->kind == ARGUMENT_RUNS;
}

bool command_has_argument(const Command *command, ArgumentKind kind);
bool command_takes_source(const Command *command); /* a FILE to train on */
const Option *command_option(const Command *command, const char *name);
bool command_takes_setting(const Command *command, const Setting *setting);

/* The names that may stand before '='. */
GStrv command_keys(const Command *command);

/* A command as someone asked for it, not yet checked. */
typedef struct {
    const Command *command;
    GStrv words;
    int count;
    json_t *options;       /* options and settings together, typed or as strings */
    bool json;             /* the value is to be shown as JSON */
    int stream;            /* where a command may write rows as it makes them, or -1 */
    GHashTable *functions; /* of Callback, by option */
} Request;

Request *request_new(const Command *command);
void request_add(Request *request, char *word); /* takes the word */
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* Checks the request and calls its handler. Whatever goes wrong is the job's error. */
Job *request_run(const Request *request, Desk *desk);

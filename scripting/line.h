/* Command lines to requests: those typed at the prompt, and those that a shell has split.
 *
 * The prompt is kind to sentences. A quote counts only where it opens a word, or the value after
 * key=, and has a partner that ends one; so it's, !, # and \ are ordinary characters. */
#pragma once

#include "scripting/command.h"

typedef struct {
    char *text;   /* without its quotes */
    int from, to; /* in the line, in bytes, with them */
    bool quoted;  /* as a whole, and so never an option */
} Word;

/* Of Word. While a line is `unfinished`, an open quote runs to its end. */
GArray *line_split(const char *line, bool unfinished);

/* The command that the line gives, or NULL if it is Lua, as `data = {}` is. */
const Command *line_command(const char *line);

/* For a line that has a command. The workbench says whether a sentence starts with a run's name. */
Request *line_parse(const char *line, Workbench *workbench, GError **error);

/* With a leading ~/ spelt out. */
char *line_expand_home(const char *path);

typedef struct {
    Request *request; /* NULL when there is no command, which opens the workbench */
    char *workspace;
    bool version;
} Invocation;

/* Reads the program's arguments, without its name. Clear the invocation even if this fails. */
bool invocation_parse(Invocation *invocation, char *const *arguments, GError **error);
void invocation_clear(Invocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)

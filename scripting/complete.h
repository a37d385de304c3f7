/* Completion of a line at the prompt or in a shell: commands, settings, values, runs, paths and
 * dymem's functions. */
#pragma once

#include "scripting/command.h"

typedef struct {
    int from;           /* where the text to replace starts, in bytes; it runs to the line's end */
    char *replacement;  /* as much as all the choices share; NULL when there are none */
    GPtrArray *choices; /* of strings, sorted, as they are best listed */
} Completion;

/* `line` ends at the cursor. */
Completion complete_line(const char *line, Workbench *workbench);
void completion_clear(Completion *completion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Completion, completion_clear)

/* For a shell's line, from the program's name to the cursor: all that its last word could be, after
 * any key=, unquoted. Names with control characters are left out. */
GStrv complete_shell_line(const char *line);

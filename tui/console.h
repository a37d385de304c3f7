/* Runs what is entered, commands and Lua, and writes what comes of it in the log.
 *
 * A line waits for the one before it, so a pasted sequence works. But once something has been busy
 * for a moment, a command that is entered goes ahead of it, so the prompt is never held hostage. */
#pragma once

#include "scripting/command.h"
#include "tui/capture.h"

typedef struct Console Console;

Console *console_new(Desk *desk, Log *log, Capture *capture);

/* Only once the desk is closed, since jobs report here until then. */
void console_free(Console *console);

void console_enter(Console *console, const char *line);

/* Gives a key's command: at once, and with nothing logged but an error. */
void console_press(Console *console, const char *line);

/* Reports on a job that nobody waits for, when it ends. */
void console_follow(Console *console, const Command *command, Job *job);

/* Stops the first there is of: the awaited line, an unfinished chunk, the newest script, the
 * selected run, any run. False if there is none. */
bool console_interrupt(Console *console);

/* Whether the next line would wait. */
bool console_is_busy(const Console *console);

/* The job that it would wait for, and what to call it, once that is worth showing; or NULL. */
const Job *console_awaited(const Console *console, const char **name);

bool console_wants_more(const Console *console);

/* Whether the line, if it were entered now, would go to the attention view. */
bool console_is_sentence(const Console *console, const char *line);

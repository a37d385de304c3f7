/* GNU readline, with no terminal: it is fed whole keys, and read for what to draw. Readline's state
 * is global, so there is one prompt. */
#pragma once

#include "sessions/workbench.h"

/* Gets each line that is entered; NULL for the end of input. */
typedef void LineHandler(const char *line, void *data);

/* The history is kept in the workbench's folder. */
void prompt_open(Workbench *workbench, LineHandler *handler, void *data);
void prompt_close(void);

void prompt_type(const char *bytes, size_t count);

/* Inserts the text, line breaks and all. Nothing runs until Enter. */
void prompt_paste(const char *text);

void prompt_replace(const char *text);

/* Drops the line, and any search. False if there was neither. */
bool prompt_cancel(void);

/* Whether readline has a use for a lone Esc: in a search, or with vi's keys. */
bool prompt_wants_escape(void);

/* Valid until the prompt is next fed. */
typedef struct {
    const char *label; /* a search's or a count's own prompt, or NULL */
    const char *line;
    int point;                /* in bytes */
    const GPtrArray *choices; /* of strings: what the last Tab could not choose among; or NULL */
} PromptState;

PromptState prompt_state(void);

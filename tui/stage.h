/* A talk on the screen: it takes the keys, and draws in place of the workbench. */
#pragma once

#include "tui/input.h"
#include "tui/panels/panels.h"

#define STAGE_WAYS_ON "← → or a clicker · Ctrl-T workbench · Ctrl-Q ends"
#define STAGE_ENDING "Ctrl-Q again ends the talk"

/* All zeros at first. */
typedef struct {
    unsigned takes;     /* the talk's, when it was last looked at */
    uint64_t log_from;  /* the length of the log when the scene started */
    uint64_t log_heard; /* and at the last key */
    const char *hint;   /* until the next key */
    bool keyed;         /* there has been a key */
    bool ending;        /* the last one was Ctrl-Q */
    bool holds_b;       /* it was a b on an empty line, which may be a clicker's */
} Stage;

/* False if the event is left for the workbench, as every one is when there is no talk. */
bool stage_take(Stage *stage, Scene *scene, const Event *event);

/* Only while the talk is showing. The cursor's column is negative if there is to be none. */
void stage_draw(Stage *stage, Canvas canvas, Scene *scene, int *cursor_x, int *cursor_y);

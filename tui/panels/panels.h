/* The parts of the screen. Each draws on the canvas that it is given, whatever its size. */
#pragma once

#include "tui/console.h"
#include "tui/prompt.h"
#include "tui/targets.h"

/* What a frame shows. */
typedef struct {
    Desk *desk;
    Log *log;
    Console *console;
    Targets *targets;
    Outlines *outlines;
    Run *run; /* the selected one, or NULL */
    PromptState prompt;
    bool sentence; /* the prompt's line is one */
    View scrolled_view;
    int scroll; /* rows of that view that are off the top */
} Scene;

void panel_header(Canvas canvas, const Scene *scene);
void panel_status(Canvas canvas, const Scene *scene);
void panel_hints(Canvas canvas, const Scene *scene);

void panel_chart(Canvas canvas, const Scene *scene, ChartKind kind, Run *const *runs, int count);

void panel_confusion(Canvas canvas, const Scene *scene);
int panel_confusion_least_width(const Scene *scene);

void panel_attention(Canvas canvas, const Scene *scene); /* one hop */
int panel_attention_rows(Canvas canvas, const Scene *scene, bool airy);
void panel_hops(Canvas canvas, Scene *scene); /* every hop */

void panel_runs(Canvas canvas, Scene *scene, const GPtrArray *charted);
void panel_log(Canvas canvas, Scene *scene);
void panel_help(Canvas canvas, Scene *scene);

/* The cursor is given in the grid's terms. */
void panel_prompt(Canvas canvas, const Scene *scene, int *cursor_x, int *cursor_y);
int panel_prompt_rows(Canvas canvas, const Scene *scene);

/* The completions, over the bottom of whatever is there. */
void panel_choices(Canvas canvas, const Scene *scene);

/* ---- What panels share ---- */

/* What a frame takes: of rows, and of columns. */
enum { FRAME = 2, MARGINS = 4 };

#define NO_RUN_ADVICE "start a run with: train data=demo"

/* In the middle of an empty panel. */
void panel_placeholder(Canvas inside, const char *text);

/* At the right of a frame's lower edge. */
void panel_footnote(Canvas frame, const char *text);

/* A chart in its frame. One with no curve says so, or that it is `waiting` for one. */
Plotted panel_framed_chart(Canvas canvas, const Chart *chart, bool waiting);

/* Lets the wheel scroll it. */
void panel_wheel(Canvas frame, const Scene *scene);

/* Applies the pages scrolled to content of `rows` rows, notes on the frame that there is more, and
 * returns the canvas to draw the content on. */
Canvas panel_scroll(Canvas frame, Canvas inside, Scene *scene, int rows);

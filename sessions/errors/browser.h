/* What the Errors view shows: a review of the selected run, a cell of it, and a place in that
 * cell's list. Commands say what is wanted, and browser_follow() brings the review up to that. Main
 * thread only. It must outlive the workbench's jobs. */
#pragma once

#include "sessions/errors/gallery.h"
#include "sessions/errors/review.h"

/* A run's weights, as far as it is worth grading them again. */
typedef struct {
    Run *run;
    RunState state;
    int version;  /* of those on disk */
    bool here;    /* it has some, and this process is training them */
    double epoch; /* if so */
} Moment;

typedef struct {
    /* What is wanted. */
    char *file;      /* NULL for dev */
    json_t *reading; /* settings for it */
    json_t *slice;
    ConfusionCell cell;
    int cursor, top;     /* in `listed`; whoever draws it moves the top */
    const char *editing; /* the gold label, interned, of an example in the prompt; or NULL */

    /* What there is. */
    Review *review; /* or NULL, and then perhaps a `failure` */
    char *failure;
    Moment moment;  /* of either */
    GArray *listed; /* of Grade: the cell's, if there is a review */
    Gallery *gallery;

    Workbench *workbench;
    Job *job;     /* in flight, or NULL */
    Moment asked; /* by that job; with no run, its result is not wanted */
    int64_t started, rests_until;
} Browser;

Browser *browser_new(Workbench *workbench);
void browser_free(Browser *browser);

typedef struct {
    const char *file; /* a path, a name in the catalogue, or NULL for dev */
    json_t *reading;  /* settings for it */
    json_t *options;  /* with a slice's keys */
    const char *gold, *predicted;
    guint rows;
    bool covered; /* the screen has a talk in the view's place */
} ErrorsQuery;

/* The value is review_to_json()'s, with "run", "on" and "on_screen". With a screen, the run is then
 * selected and the browser shows the same. */
Job *browser_open(Browser *browser, Run *run, ErrorsQuery query, GError **error);

/* Goes back to the whole of dev. */
void browser_reset(Browser *browser);

/* Changes the slice as slice_changed() does; with no options, to the whole. */
bool browser_slice(Browser *browser, json_t *options, GError **error);

/* To be called for each frame. A run that trains is graded again after each epoch, but the list
 * holds still once the cursor has left its first example. */
void browser_follow(Browser *browser);

void browser_choose(Browser *browser, ConfusionCell cell);

/* The place of the chosen cell in the review's `cells`, or -1. */
int browser_cell_index(const Browser *browser);

/* Stops at either end. */
void browser_move(Browser *browser, int by);

/* The example under the cursor; NULL if there is none, or the list is about to be replaced. */
const Example *browser_example(const Browser *browser);

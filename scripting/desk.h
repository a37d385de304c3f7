/* What commands act on: a workbench, the state of the views, and the jobs in flight. A front end
 * opens one desk, on the main thread. */
#pragma once

#include "sessions/errors/browser.h"
#include "sessions/figures/chart.h"
#include "sessions/figures/roster.h"
#include "sessions/theme.h"
#include "sessions/workbench.h"

typedef struct Command Command;
typedef struct Board Board;
typedef struct Talk Talk;

typedef enum {
    VIEW_TRAIN,
    VIEW_ATTENTION,
    VIEW_ERRORS,
    VIEW_RUNS,
    VIEW_SWEEP,
    VIEW_LOG,
    VIEW_HELP,
    VIEW_COUNT
} View;

/* Tells the front end of a command that a script gave, before the script can learn its value.
 * Unless it is `awaited`, nobody else will report how it ends. */
typedef void JobWatcher(const Command *command, Job *job, bool awaited, void *data);

/* What the Runs view lists; see browse.h. */
typedef struct {
    char *filter, *sort; /* or NULL */
    Roster *roster;
    uint64_t revision, fingerprint; /* of the workbench and its runs, when that was last right */
} Listing;

void listing_clear(Listing *listing);

typedef struct {
    Workbench *workbench;
    GPtrArray *scripts;    /* of Job: the Lua that is running */
    GPtrArray *attendants; /* of Job: Lua that has reached its end, and stays for its callbacks */

    /* Set by the front end. */
    bool has_screen;
    bool can_open_screen; /* it has none, but would open one for a talk */
    json_t *terminal;     /* facts for `doctor`; the desk frees it */
    JobWatcher *watcher;
    void *watcher_data;

    /* Set by commands. */
    uint64_t revision; /* goes up with every command */
    View view;
    ThemeChoice theme;
    Talk *talk;           /* or NULL */
    Attention *attention; /* the view that commands and typing act on: at first, the workbench's */
    char *line_to_edit;   /* for the front end to take, and put in the prompt */
    Lens lens;
    Listing listing;
    Board *board; /* of the Sweep view */
    Browser *errors;
    GPtrArray *marked; /* of Run: those whose curves are overlaid */
    int hop;           /* the one shown, from 1; 0 for the last */
    int pages;         /* scrolled down, or up if negative, since the front end last cleared this */
    bool quitting;     /* the front end should close the desk */
    int exit_status;   /* as a script gave it to os.exit */
} Desk;

/* Takes the workbench; NULL for NULL. */
Desk *desk_open(Workbench *workbench);

/* Keeps the job in `scripts`, or in `attendants`, until it is done. */
void desk_add_script(Desk *desk, Job *job);
void desk_add_attendant(Desk *desk, Job *job);

/* The newest run that this process is training, or failing that has in its queue; or NULL. */
Run *desk_live_run(const Desk *desk);

/* The selected sweep's board, up to date; NULL if there is no sweep. The desk owns it. */
Board *desk_board(Desk *desk);

/* Cancels every script and stops every run. */
void desk_stop(Desk *desk);

/* Stops everything and waits for it, then frees the desk. Runs are always saved. False if a script
 * is stuck where it cannot be interrupted: nothing is freed then, and the process should end. */
bool desk_close(Desk *desk);

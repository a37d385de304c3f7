/* The talk that is being given: its deck, the scene that it has reached, and whether the speaker
 * has left the script. A desk has one at most. Only commands move it. */
#pragma once

#include "scripting/talk/exhibit.h"

struct Talk {
    Desk *desk;
    Deck *deck;
    int at;         /* the scene, from 0 */
    unsigned takes; /* goes up whenever a scene starts, or starts again */
    bool away;      /* the workbench has the screen */
    bool blank;
    bool is_program; /* it was started from the shell, so its end is the program's */

    Exhibit exhibit;
    Run *replay;      /* of a training scene, while it lasts */
    size_t lines_run; /* of a prompt scene's */

    Job *watch;
    Deck *next;      /* one that has been saved since, until it is ready */
    char *complaint; /* why the last that was saved is not shown, or NULL */

    Run *selected; /* before the talk, or NULL */
};

/* Makes a deck ready, and then gives it from `scene`, which counts from 1; or with 0, only checks
 * it. The value is the deck's. */
Job *talk_open(Desk *desk, const char *path, int scene);

/* Does nothing if there is no talk. */
void talk_close(Desk *desk);

/* Shows a scene from its start. There must be a screen. */
void talk_go(Talk *talk, int scene);

/* To the workbench, and back to the scene as it was. */
void talk_leave(Talk *talk);
void talk_return(Talk *talk);

static inline const Slide *talk_slide(const Talk *talk)
{
    return &talk->deck->slides[talk->at];
}

static inline bool talk_is_showing(const Talk *talk)
{
    return talk && !talk->away;
}

/* The scene's models, with a training scene's as it is just now. */
Run *const *talk_runs(const Talk *talk);

/* The line that a prompt scene has to offer next, or NULL. */
const char *talk_offer(const Talk *talk);
void talk_take_offer(Talk *talk);

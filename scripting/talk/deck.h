/* A deck, read from its Lua and made ready to show. share/lua/dymem/talk.lua is what it is written
 * with, and checks its form. A scene of a talk is a Slide here, as the screen has a Scene. */
#pragma once

#include "scripting/desk.h"
#include "sessions/workspace.h"

typedef enum {
    SLIDE_TITLE,
    SLIDE_TEXT,
    SLIDE_TRAIN,
    SLIDE_CURVES,
    SLIDE_CONFUSION,
    SLIDE_ATTENTION,
    SLIDE_PROMPT,
} SlideKind;

typedef struct {
    SlideKind kind;
    json_t *fields;  /* as the deck gave them, with "heading" and "text" for the first two */
    GPtrArray *runs; /* of Run: its models */
} Slide;

typedef struct {
    Desk *desk;
    char *path;
    Stamp stamp; /* of the file, before it was read */
    Job *job;    /* its value is {"deck", "scenes", "models" (see cast_gather())} */
    Job *step;   /* what that is waiting for */

    /* Once the job has succeeded. */
    json_t *declared;
    GPtrArray *runs; /* of Run */
    Slide *slides;
    int count;
    bool has_theme;
    ThemeChoice theme;

    int rehearsed, spoken; /* the scenes that the models have tried, and the next one's sentences */
} Deck;

/* Starts its job. */
Deck *deck_open(Desk *desk, const char *path);

/* Only once its job is done. */
void deck_free(Deck *deck);

static inline bool slide_takes_typing(const Slide *slide)
{
    return slide->kind == SLIDE_ATTENTION || slide->kind == SLIDE_PROMPT;
}

/* Whether the two show the same. */
bool slides_equal(const Slide *a, const Slide *b);

/* Cuts the terminal's bytes into whole things: characters, keys, pastes, clicks and replies. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { EVENT_KEY, EVENT_PASTE, EVENT_BACKGROUND, EVENT_MOUSE } EventKind;

/* Up and down are the wheel's. */
typedef enum {
    GESTURE_OTHER,
    GESTURE_CLICK,
    GESTURE_DRAG,
    GESTURE_UP,
    GESTURE_DOWN,
    GESTURE_RIGHT_CLICK
} Gesture;

typedef struct {
    EventKind kind;
    GString *bytes;   /* of the key, or the pasted text */
    const char *name; /* of a key that can be bound, such as "F2"; else NULL */
    bool light;       /* of the background */
    Gesture gesture;  /* of the mouse, and its cell, from 0 */
    int x, y;
} Event;

/* Takes the first event from the front of `pending`; `event->bytes` is the caller's. False when
 * there is none, or only the start of one. `overdue` says that its rest is not coming, which is how
 * Esc is told from the start of a sequence. */
bool input_take(GString *pending, bool overdue, Event *event);

/* How long the rest of what is pending may take, in milliseconds. */
int input_patience(const GString *pending);

/* The user's choice of colours, which the workspace remembers in theme.json. */
#pragma once

#include "sessions/figures/palette.h"

#include <glib.h>

typedef enum {
    CHOICE_AUTO, /* these two take dark or light from the terminal */
    CHOICE_SAFE,
    CHOICE_DARK,
    CHOICE_LIGHT,
    CHOICE_SAFE_DARK,
    CHOICE_SAFE_LIGHT,
    CHOICE_COUNT,
} ThemeChoice;

/* By choice, and then NULL. */
extern const char *const theme_names[CHOICE_COUNT + 1];

bool theme_parse(const char *name, ThemeChoice *choice, GError **error);

static inline bool theme_is_fixed(ThemeChoice choice)
{
    return choice >= CHOICE_DARK;
}

/* `ground` is THEME_DARK or THEME_LIGHT, for a choice that is not fixed. */
Theme theme_resolve(ThemeChoice choice, Theme ground);

/* $DYMEM_THEME, or else what the workspace in `folder` remembers, or else auto. */
ThemeChoice theme_recall(const char *folder);
bool theme_remember(const char *folder, ThemeChoice choice, GError **error);

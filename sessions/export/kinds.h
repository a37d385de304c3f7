/* The table of what can be exported, and as what. A new export is a row and a function. */
#pragma once

#include "engine/predictor.h"
#include "sessions/figures/chart.h"
#include "sessions/figures/heat.h"

typedef enum {
    NEEDS_SUMMARY,
    NEEDS_SCORES, /* and only one run */
    NEEDS_CURVES,
    NEEDS_MODEL, /* and only one run */
    NEEDS_EXPLANATIONS,
} Needs;

/* Copies of the runs, which the writer's thread has to itself. */
typedef struct {
    Run *const *runs;
    int count;
    Lens lens;
    const Predictor *predictor;
    const char *format;
    const Heat *heat;
    Theme theme;
} Subject;

typedef struct {
    const char *what;
    const char *formats[4]; /* extensions, then NULL */
    Needs needs;
    GBytes *(*write)(const Subject *subject);
} ExportKind;

#define EVENTS_FORMAT "tfevents"

/* With `what` NULL, the format's first. */
const ExportKind *export_kind(const char *format, const char *what, GError **error);

/* A view's insides, shared by the files that implement attention.h. */
#pragma once

#include "sessions/attention.h"
#include "sessions/attention/reel.h"
#include "sessions/state.h"

/* Answers that follow a question. One job runs at a time, and the next asks whatever is newest. */
typedef struct {
    Attention *attention;
    json_t *rows;
    bool busy, stale;
    bool wanted, awaited; /* someone has changed the next question; or the one being answered */
} Stream;

/* The pins have their own, so that however many there are, a keystroke costs one sentence. */
typedef struct AttentionLink {
    Stream own, pinned;
    json_t *rows;     /* of both */
    GPtrArray *held;  /* of Run: those last shown */
    GPtrArray *reels; /* for those of them that have been scrubbed */
    Job *settled;     /* pending for attention_settled(), or NULL */
    bool freed;       /* but for the jobs that are still to end */
} AttentionLink;

/* attention.c. The sentence alone has changed; or else the weights that answer have. */
void attention_reask(Attention *attention);
void attention_renew(Attention *attention);

/* scrub.c. Fills in, for each held run, the moment that is to answer for it. */
void scrub_moments(Attention *attention, Moment *moments);
void scrub_tick(Attention *attention);

json_t *sentence_new(const char *text, const char *aspect);

/* What an attention view shows: a sentence and the pinned ones, under one or several models, now or
 * at an earlier moment of their training. The answers follow every change, and the models' weights,
 * from other threads; the newest request wins. */
#pragma once

#include "engine/predictor.h"
#include "sessions/figures/heat.h"
#include "sessions/workbench.h"

enum { MOST_COMPARED = 12 };

/* Every hop, unless there is only room for the last. */
enum { FITTING_HOPS = EVERY_HOP - 1 };

/* A sentence is {"text", "aspect"}, as `explain` takes them. Whoever changes a field calls
 * attention_refresh(). */
struct Attention {
    Workbench *workbench;
    json_t *sentence;        /* or NULL */
    json_t *draft;           /* one that is being typed, which hides the other; or NULL */
    json_t *pins;            /* an array of them */
    GPtrArray *models;       /* of Run; with none, the selected run is shown */
    GPtrArray *draft_models; /* the same, for as long as a line that names them is being typed */
    Method method;
    HeatOptions options;
    double epoch; /* to go back to, or INFINITY */
    bool playing;
    bool brief;   /* for now, show only the selected run's latest attention */
    bool cramped; /* set by the front end: it last drew only the last hop */

    uint64_t answers; /* goes up with each answer to a change of these */
    struct AttentionLink *link;
};

/* Another view, beside workbench_attention(). It is the workbench's until it is freed. */
Attention *attention_new(Workbench *workbench);
void attention_free(Attention *attention);

void attention_refresh(Attention *attention);

/* Labels a text, which may mark terms with brackets, under each run. The value has the objects of
 * predictor_explain(), each with its "run". It fails if one run is asked and cannot answer; of
 * several, such a run has an "objection" in place of its label and weights. */
Job *workbench_explain(Workbench *workbench, const GPtrArray *runs, const char *text,
                       const char *aspect, Inquiry inquiry);

/* The models and options, to reopen with; and the reverse, from anything. */
json_t *attention_save(const Attention *attention);
void attention_restore(Attention *attention, json_t *saved);

/* The runs that are shown. */
GPtrArray *attention_runs(const Attention *attention);

/* The latest answers, as `explain` gives them: the sentence's, and then the pins', which are
 * "pinned". With neither, those of a few dev sentences. Those of an earlier moment have its
 * "epoch". The view keeps the array, and never changes it. */
json_t *attention_rows(const Attention *attention);

/* A job whose value is those rows, once every change so far has been answered. */
Job *attention_settled(Attention *attention);

/* How many of them are the sentence's. */
int attention_own_rows(const Attention *attention);

/* Those rows under the view's options. */
Heat *attention_heat(const Attention *attention);

/* ---- The sentence and its aspect: attention/sentence.c ---- */

/* Replaces the sentence, and ends the draft; if that has the same text, its aspect is kept. */
void attention_set_sentence(Attention *attention, const char *text, const char *aspect);

/* Follows a text as it is typed; NULL when there is none. */
void attention_type(Attention *attention, const char *text, const char *aspect);

/* Makes a draft of the sentence, or else of the first that is shown, and returns its text. */
char *attention_edit(Attention *attention, GError **error);

/* The draft or else the sentence, as it is put to the models; or NULL. It is a new reference. */
json_t *attention_asked(const Attention *attention);

/* False if every model shown is of whole messages. */
bool attention_has_aspects(const Attention *attention);

/* The categories to choose from, then NULL; or NULL, if words are chosen. */
const char *const *attention_categories(const Attention *attention);

/* `which` is next, previous, wider, narrower, all, or numbers from 1 such as 3 and 3..4, of words
 * or of a category; "..4" keeps the first word. With `row` not -1, that row's sentence is taken up
 * first. */
bool attention_choose(Attention *attention, const char *which, int row, GError **error);

/* ---- Going back through training: attention/scrub.c ---- */

/* `where` is an epoch, back, on, play or now. */
bool attention_scrub(Attention *attention, const char *where, GError **error);

typedef struct {
    Run *run;           /* of those shown, the one that has trained longest; or NULL */
    bool among;         /* there are others */
    double shown;       /* the epoch whose weights answer; INFINITY for the run's own */
    double rebuilt;     /* the last epoch whose weights are in memory; -1 for none */
    bool busy;          /* a replay is under way */
    bool waiting;       /* and has yet to reach the epoch that is wanted */
    const char *caveat; /* why a run's moments are missing or not exact; or NULL */
} Timeline;

Timeline attention_timeline(const Attention *attention);

/* The moment after an epoch. They are close together at first, when most is learned. */
double moment_after(double epoch);

/* The workbench's state: the workspace, its runs, and what the views show. It is the same with a
 * screen or without. Everything here belongs to the main thread, and nothing blocks: what is slow
 * returns a new reference to a Job. */
#pragma once

#include "datasets/catalogue.h"
#include "sessions/callback.h"
#include "sessions/run.h"

typedef struct Workbench Workbench;
typedef struct Attention Attention;

/* `folder` may be NULL, for $DYMEM_WORKSPACE or else $XDG_DATA_HOME/dymem. */
Workbench *workbench_open(const char *folder, GError **error);

/* The same, for work that starts no run: a workspace that is not there is not made. */
Workbench *workbench_visit(const char *folder);

/* Stops every run, which saves it, cancels every other job, and waits for them all. */
void workbench_close(Workbench *workbench);

Loop *workbench_loop(const Workbench *workbench);
const char *workbench_folder(const Workbench *workbench);
const Places *workbench_places(const Workbench *workbench);

/* ---- What a front end watches ---- */

/* Goes up whenever a run, the selection or the attention panel changes. */
uint64_t workbench_revision(const Workbench *workbench);

/* Where one-line notes go, such as "holo-3 started: 3,102 train and 500 dev examples". A run's
 * result, and its failure, are not notes: they are its job's. */
typedef void NoteHandler(const char *note, void *data);
void workbench_on_note(Workbench *workbench, NoteHandler *handler, void *data);

/* Any thread may call this, while its job lasts. The note comes before the job's end. */
void workbench_post_note(Workbench *workbench, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Says that there is a screen. From then on the selected run publishes its weights as it trains,
 * and workbench_attention() follows them. It selects the run that was selected last time, or else
 * the newest. */
void workbench_watch(Workbench *workbench);

/* An object for the state of the views, which a front end changes in place. workbench_watch() fills
 * it with what it held when a screen last closed, which may be anything. */
json_t *workbench_view(const Workbench *workbench);

/* What the Train and Attention views show of sentences; see attention.h. */
Attention *workbench_attention(const Workbench *workbench);

/* ---- Runs ---- */

/* Of Run, oldest first. With a screen, the list is a moment old, and the call is free. */
const GPtrArray *workbench_runs(Workbench *workbench);

/* Reads the whole of a listed run, with its curves, and keeps them up to date. It costs nothing the
 * second time. Selecting a run does this too. */
void workbench_load(Workbench *workbench, Run *run);

/* The run of that name, with its whole summary; with NULL, the selected one. */
Run *workbench_find(Workbench *workbench, const char *name, GError **error);

Run *workbench_selected(const Workbench *workbench); /* or NULL */
void workbench_select(Workbench *workbench, Run *run);

/* Starts and selects a run, which waits in a queue while every core has one. The settings are as
 * settings_new() takes them. A run that fails before its first step leaves nothing in the workspace
 * or in workbench_runs(), and the selection goes back. */
Run *workbench_train(Workbench *workbench, json_t *given, GError **error);

/* The first-run experience: trains on the demo corpus, paced to be watched, with Table 7's sentence
 * in the attention panel. */
Run *workbench_demo(Workbench *workbench, GError **error);

/* Starts `count` runs as a group, with seeds that count up from the settings'; see group.h. */
Job *workbench_train_seeds(Workbench *workbench, json_t *given, int count, GError **error);

/* Starts a run from the weights that `parent` answers with, and its settings but those given. */
Run *workbench_fork(Workbench *workbench, Run *parent, json_t *given, GError **error);

/* Has each run that starts or is revived from now on call the function after its epochs, until this
 * is called again with NULL. The manual's lua.md says what it is given and may return. */
void workbench_call_on_epochs(Workbench *workbench, Callback *on_epoch);

/* Of Run: those that are live in this process, oldest first. */
const GPtrArray *workbench_training(const Workbench *workbench);

typedef enum { ORDER_PAUSE, ORDER_RESUME, ORDER_STOP, ORDER_SET, ORDER_COUNT } RunOrder;

/* Whether the run's state allows the order. */
bool run_can_obey(const Run *run, RunOrder order);

/* An order acts between two steps, as does the change to the `given` settings, an object that may
 * be empty. It is an error if the run's state does not allow it. The job is done, with the value
 * true, once the process that trains the run has the order, or if that is another and is to stop,
 * has stopped.
 *
 * Resuming a run that is over trains it on here, and the job is the run's. Its settings may also
 * say where its files have moved to. */
Job *workbench_order(Workbench *workbench, Run *run, RunOrder order, json_t *given, GError **error);

/* Deletes runs and groups, named with commas between; none if any is live. Damaged ones go too. The
 * value is {"removed": [name]}. */
json_t *workbench_remove(Workbench *workbench, const char *list, GError **error);

/* Deletes the workspace's copy of a vector file, unless a run needs it; or for "unused", all that
 * no run needs. The value is as above. */
Job *workbench_remove_vectors(Workbench *workbench, const char *name, GError **error);

/* A live run keeps its name. */
bool workbench_rename(Workbench *workbench, Run *run, const char *name, GError **error);

/* Replaces the run's notes; NULL or "" drops them. */
bool workbench_annotate(Workbench *workbench, Run *run, const char *notes, GError **error);

/* ---- Questions. `options` is an object of settings, as for workbench_train(). ---- */

/* Scores a labelled file. The value is that of scores_to_json(), with "run" and "skipped". */
Job *workbench_evaluate(Workbench *workbench, Run *run, const char *path, json_t *options);

/* Says what is in a file: {"file", "examples", "task", "labels": {name: count}, "skipped": {reason:
 * count}, ...}. With `rows`, the value is instead an array of every example; or null, once
 * they are written to `stream`, unless that is -1. */
Job *workbench_survey(Workbench *workbench, const char *path, json_t *options, bool rows,
                      int stream);

typedef struct {
    const char *input;  /* a path, or "-" */
    const char *output; /* a path, or NULL */
    int stream;         /* with no output, a descriptor to write to; or -1, to return the rows */
    const char *format; /* an extension; NULL goes by the output's name, or else is CSV */
    json_t *options;
} Prediction;

/* Labels a file. The value is {"run", "output", "rows", "labelled", "unlabelled": {reason: count}}
 * when there is an output; null when there is a stream; otherwise an array of the rows. */
Job *workbench_predict(Workbench *workbench, Run *run, Prediction prediction);

/* Downloads an entry of the catalogue, after a note of its credit and terms. The value is {"name",
 * "downloaded", "files": [path]}. With NULL, it is [{"name", "title", "bytes", "here"}]. */
Job *workbench_fetch(Workbench *workbench, const char *name);

/* What follows `output` are lists with commas between; all but `texts` may be NULL. */
typedef struct {
    json_t *options;
    const char *output;
    const char *texts, *seeds;       /* paths, which may have tags, or names in the catalogue */
    const char *positive, *negative; /* labels and #hashtags */
} Learning;

/* Learns a lexicon by PMI. The value is {"output", "texts": {"positive", "negative"}, "skipped":
 * {reason: count}, "unigrams", "bigrams", "trigrams"}. */
Job *workbench_lexicon(Workbench *workbench, Learning learning);

/* Keeps a sentence in the attention panel, across restarts. NULL pins the one on show. */
bool workbench_pin(Workbench *workbench, const char *text, const char *aspect, GError **error);

/* Drops the pin with that text, or every pin when it is NULL. */
bool workbench_unpin(Workbench *workbench, const char *text, GError **error);

/* A flat object of strings and numbers: version, CPU, kernels, BLAS, GPU and paths. */
json_t *workbench_doctor(const Workbench *workbench);

/* The workbench's insides, shared by the files that implement workbench.h. Main thread only. */
#pragma once

#include "sessions/training.h"
#include "sessions/workbench.h"

typedef struct RunLink {
    Workbench *workbench;
    Assignment assignment; /* while it trains here */
    Predictor *predictor;  /* its latest weights, if they are in memory */
    bool reloadable;       /* the predictor may be dropped, and read from disk again */
    json_t *samples;       /* see material_samples() */
    Run *selected_before;
    char *file; /* of an exported model; see exported.h */
    struct timespec file_time;
} RunLink;

/* The attention panel. A sentence is {"text", "aspect"}, as typed. */
typedef struct {
    json_t *explained; /* a sentence, or NULL */
    json_t *pins;      /* an array of them */
    json_t *rows;
    bool refreshing, stale; /* one refresh runs at a time, and the newest request wins */
} Attention;

struct Workbench {
    Workspace *workspace;
    Loop *loop;
    Cores cores;
    GPtrArray *jobs; /* in flight */

    GHashTable *by_name;    /* the runs that have been started or read */
    GPtrArray *runs;        /* the same, in order */
    GPtrArray *owned;       /* those, and any that failed to start */
    struct timespec listed; /* when the runs folder had last changed, as of the last listing */
    Run *selected;
    Run *asked; /* the last one questioned, which keeps its weights in memory */

    bool watched, closing;
    uint64_t revision;
    json_t *view;
    Attention attention;
    NoteHandler *note;
    void *note_data;
};

/* workbench.c */
void workbench_note(Workbench *workbench, const char *format, ...) G_GNUC_PRINTF(2, 3);
Job *workbench_start_job(Workbench *workbench, JobWork *work, void *data);
void workbench_add_run(Workbench *workbench, Run *run);
void workbench_forget_run(Workbench *workbench, Run *run);

/* Frees the weights of a run that is over, unless it is selected or was the last one asked. */
void workbench_spare_memory(Workbench *workbench, Run *run);

/* run.c */
Run *run_new(Workbench *workbench, const char *name);
void run_free(Run *run);
bool run_load(Run *run, GError **error);
void run_load_curves(Run *run);
void run_load_notes(Run *run);

void run_set_state(Run *run, RunState state);

/* The state in which a summary says that its run ended; RUN_INTERRUPTED if it has not. */
RunState run_state_in(json_t *summary);

/* Takes `summary`, and reads the settings in it. */
bool run_adopt_summary(Run *run, json_t *summary, GError **error);

/* question.c: a job that needs a run's predictor, which it reads from disk if it must. */
typedef struct {
    json_t *(*answer)(const Predictor *predictor, void *data, Progress *progress, GError **error);
    void *data;
    GDestroyNotify free_data;
} Question;
Job *question_ask(Workbench *workbench, Run *run, Question question);

/* view.c. Restoring gives the run that was selected, or NULL. */
Run *view_restore(Workbench *workbench);
void view_store(Workbench *workbench);

/* attention.c */
void attention_load_pins(Workbench *workbench);
void attention_show(Workbench *workbench, const char *text, const char *aspect);
void attention_refresh(Workbench *workbench);
void attention_clear(Attention *attention);

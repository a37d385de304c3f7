/* The workbench's insides, shared by the files that implement workbench.h. Main thread only, but
 * a job's thread may use the workspace and the cores, and post notes. */
#pragma once

#include "sessions/metrics.h"
#include "sessions/training.h"
#include "sessions/workbench.h"
#include "sessions/workspace/lease.h"

/* A run while this process trains it. */
typedef struct {
    Assignment assignment;
    bool is_new; /* rather than resumed */
    bool admitted, paused, prepared;
    bool news; /* it has changed since its last pulse */
    int64_t pulse_due;
} Live;

typedef struct RunLink {
    Workbench *workbench;
    Lease *lease;
    Live live;
    Run *selected_before;

    Stamp stamp;  /* of its folder, when that was read */
    bool brief;   /* so is its summary */
    bool charted; /* its curves have been read, as far as the bookmark */
    Bookmark bookmark;
    json_t *samples; /* see material_samples() */

    Predictor *predictor; /* its latest weights, if they are in memory */
    bool reloadable;      /* the predictor may be dropped, and read from disk again */
    Stamp weights_stamp;  /* of the file that it is read from */
    int weights_version;  /* goes up when that is replaced */

    char *file; /* of an exported model; see exported.h */
    struct timespec file_time;
    char *answers; /* on dev, if that file is a run's */

    Workspace *shelf; /* where a talk's model is kept, or NULL; see talk/guest.h */
} RunLink;

struct Workbench {
    Workspace *workspace;
    Loop *loop;
    Cores cores;
    GPtrArray *jobs; /* in flight */

    GHashTable *by_name;  /* the runs that have been started or read */
    GPtrArray *runs;      /* the same, in order */
    GPtrArray *owned;     /* those, and any that have been removed or failed to start */
    GPtrArray *training;  /* those that are live here, oldest first */
    GPtrArray *elsewhere; /* those that are live in other processes */
    GPtrArray *guests;    /* the models of the talk that is being given */
    Stamp listed;         /* of the runs folder, when it was last listed */
    GHashTable *complaints;
    GPtrArray *outings;   /* the jobs that work on sweeps; see sweep/starting.c */
    struct Ledger *sweep; /* the selected one */
    Run *selected;
    Run *asked; /* the last one questioned, which keeps its weights in memory */

    Callback *on_epoch; /* for the runs that are being started; borrowed */
    bool watched, closing;
    uint64_t revision;
    json_t *view;
    Attention *attention;
    GPtrArray *attentions; /* that one, and any others */
    NoteHandler *note;
    void *note_data;
};

/* workbench.c */
void workbench_note(Workbench *workbench, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* As job_start(), for a job that closing cancels and waits for. */
Job *workbench_start_job(Workbench *workbench, JobWork *work, void *data, LoopCall *end);

/* Notes what is wrong with a file, the first time that it is found. */
void workbench_complain(Workbench *workbench, const GError *error);

/* Frees the weights of a run that is over, unless it is shown or was the last one asked. */
void workbench_spare_memory(Workbench *workbench, Run *run);

/* For a run that has come on show or gone off: a live one publishes its weights while it is on. */
void workbench_review(Workbench *workbench, Run *run);

/* runs.c */
void workbench_add_run(Workbench *workbench, Run *run);
void workbench_forget_run(Workbench *workbench, Run *run);
void runs_follow(Workbench *workbench);
bool runs_refuse_name(Workbench *workbench, const char *name, GError **error);

/* run.c */
Run *run_new(Workbench *workbench, const char *name);
void run_free(Run *run);
const Workspace *run_workspace(const Run *run);
char *run_file(const Run *run, const char *file);

/* Its model; or for one that has not ended, its checkpoint. There may be neither. */
char *run_weights_file(const Run *run);

void run_set_state(Run *run, RunState state);
RunState run_state_in(json_t *summary);

/* Each takes the summary, and reads the settings in it. The last two read its state and scores too;
 * `pulse` is NULL unless another process trains the run. */
bool run_adopt_summary(Run *run, json_t *summary, GError **error);
bool run_adopt_saved(Run *run, json_t *summary, json_t *pulse, GError **error);
bool run_adopt_brief(Run *run, json_t *brief, Stamp stamp);

/* Reads its folder again, if that has changed. A run that has been whole stays so. */
typedef enum { READ_BRIEF, READ_WHOLE } Depth;
bool run_refresh(Run *run, Depth depth, GError **error);

/* Frees the bulk of a removed run, whose Run stays for whoever points to it. */
void run_shed(Run *run);

void run_read_notes(Run *run);
void run_read_curves(Run *run);
void run_write_pulse(Run *run);

/* live.c. Starting takes the assignment, of which it fills in the workbench's parts, and selects
 * the run, which must have its lease. `change` is NULL, or settings to change before the first
 * step. */
bool live_start(Run *run, Assignment assignment, json_t *change, bool is_new, GError **error);
void live_obey(Run *run, RunOrder order, json_t *settings);

/* Takes other processes' orders, and writes each run's pulse. */
void live_tend(Workbench *workbench);

/* starting.c */
json_t *run_record_new(const Settings *settings, const char *name);
bool run_revive(Run *run, json_t *given, GError **error);

/* steering.c. Refusing says that the run's state does not allow `verb`, and is false. */
extern const char *const order_names[];
bool run_refuse(const Run *run, const char *verb, GError **error);

/* question.c: a job that needs a run's predictor, which it reads from disk if it must. */
typedef struct {
    json_t *(*answer)(const Predictor *predictor, void *data, Progress *progress, GError **error);
    void *data;
    GDestroyNotify free_data; /* or NULL */
} Question;

/* The predictor alone. It is taken and returned on the main thread, and opened on a job's. One
 * that is all zeros may be returned too. */
typedef struct {
    Run *run;
    const Workspace *workspace;
    char *model_path;
    int weights_version;
    Predictor *predictor; /* NULL until it is read */
} Loan;

bool loan_take(Loan *loan, Run *run, GError **error);
const Predictor *loan_open(Loan *loan, GError **error);
void loan_return(Loan *loan);

/* An error unless the run has weights, in memory or on disk. */
bool question_check(const Run *run, GError **error);
Job *question_ask(Workbench *workbench, Run *run, Question question);

/* sweep/keeping.c. These read the selected sweep again, and select none. */
void sweeps_follow(Workbench *workbench);
void sweeps_forget(Workbench *workbench);

/* view.c. Restoring gives the run that was selected, or NULL. */
Run *view_restore(Workbench *workbench);
void view_store(Workbench *workbench);

/* attention.c. Views follow a run's new weights; or with NULL, a new selection. */
void attention_follow(Workbench *workbench, const Run *run);
bool attention_shows(const Workbench *workbench, const Run *run);
void attention_tick(Workbench *workbench);
void attention_load_pins(Workbench *workbench);

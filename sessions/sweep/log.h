/* All that the workers of a sweep agree on is one sequence of events, kept in its folder:
 *
 *   sweep.json             the definition
 *   journals/WORKER.jsonl  the events that one worker has put forward, each for a numbered turn
 *   turns/N                the name of the worker whose event the Nth is
 *   workers/WORKER.json    while it works, its pulse
 *   models/N/              until the winner is named, the finalist's run that began in turn N
 *
 * A worker reads every turn so far, decides, appends its event to its journal, and links its name
 * to the next turn. link() succeeds for exactly one, on NFS too; the others read on and decide
 * again. So every event was decided in full knowledge of those before it, and nobody ever waits for
 * a lock that a frozen worker could hold.
 *
 * A worker's lease on its trials lasts while its pulse is fresh. Its own host sees its death at
 * once, by the lock on its journal. One thread at a time may use a Log. */
#pragma once

#include "sessions/workspace.h"

#define SWEEP_RECORD "sweep.json"
#define SWEEP_MODELS "models"

typedef struct Log Log;

/* `file` may be NULL, for the sweep's folder; and `sweep` too, for that of all sweeps. */
char *sweep_file(const Workspace *workspace, const char *sweep, const char *file);

/* Makes the folder, which appears whole. If the name is taken, the error is G_FILE_ERROR_EXIST. */
bool log_create(const Workspace *workspace, const char *sweep, json_t *record, GError **error);
bool log_destroy(const Workspace *workspace, const char *sweep, GError **error);

Log *log_open(const Workspace *workspace, const char *sweep, GError **error);
void log_close(Log *log);

/* Whether the sweep has been removed since it was opened. */
bool log_is_gone(const Log *log);

/* The name under which it writes. */
const char *log_worker(const Log *log);

typedef struct {
    int turn;
    const char *worker; /* the log keeps it */
    json_t *json;       /* the caller's; NULL if a power cut or the like has lost it */
} Event;

/* The next event. False if there is none yet, or with an error. */
bool log_read(Log *log, Event *event, GError **error);

/* Makes this the event after the last one read, unless another worker has been quicker: that is
 * false with no error. Either way, the next log_read() gives the winner's. */
bool log_write(Log *log, json_t *event, GError **error);

/* Renews the lease, and tells watchers of the trials under way. */
bool log_pulse(Log *log, json_t *pulse, GError **error);

/* Whether a worker's lease holds: its pulse may be `lease` seconds old. */
bool log_is_alive(Log *log, const char *worker, double lease);

/* {worker: its pulse}, of all that are alive. */
json_t *log_pulses(Log *log, double lease);

#include "sessions/sweep/launch.h"

#include "sessions/sweep/follow.h"
#include "sessions/sweep/slurm.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define WORKER_OUTPUT "worker.log"

enum { LOOK_EVERY_US = 20000, PATIENCE_US = 60 * G_USEC_PER_SEC };

bool launch_choose(json_t *given, const Workspace *workspace, const char *resumed, Venue *venue,
                   GError **error)
{
    venue->detached = json_is_true(json_object_get(given, "detach"));
    venue->watches = json_is_true(json_object_get(given, "watch"));
    return slurm_choose(given, workspace, resumed, &venue->slurm, error);
}

/* The command line of one more worker. */
static GStrv worker_command(const Shift *shift)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *workspace = g_strconcat("workspace=", shift->workspace->folder, NULL);
    return g_strdupv((char *[]){program ?: "dymem", "worker", shift->name, workspace, NULL});
}

static void leave_terminal(G_GNUC_UNUSED void *data)
{
    setsid();
}

static bool await_worker(Ledger *ledger, const char *output, Progress *progress, GError **error)
{
    int before = ledger->sweep.workers;
    for (int64_t end = g_get_monotonic_time() + PATIENCE_US; g_get_monotonic_time() < end;
         g_usleep(LOOK_EVERY_US)) {
        if (!progress_report(progress, "starting a worker", -1, error) ||
            !ledger_catch_up(ledger, error))
            return false;
        if (ledger->sweep.workers > before || ledger_is_over(ledger))
            return true;
    }
    return FAIL(error, "its worker has not started; %s may say why", output);
}

static bool detach(const Shift *shift, char **command, Progress *progress, GError **error)
{
    g_autoptr(Ledger) ledger = ledger_load(shift->workspace, shift->name, error);
    if (!ledger)
        return false;
    g_autofree char *path = sweep_file(shift->workspace, shift->name, WORKER_OUTPUT);
    int output = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (output < 0)
        return FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    bool spawned = g_spawn_async_with_fds("/", command, NULL, G_SPAWN_SEARCH_PATH, leave_terminal,
                                          NULL, NULL, -1, output, output, error);
    close(output);
    return spawned && await_worker(ledger, path, progress, error);
}

bool launch_workers(Venue venue, const Shift *shift, Progress *progress, GError **error)
{
    if (venue_is_here(venue))
        return worker_work(shift, progress, error);
    if (venue.watches)
        return follow_sweep(shift, progress, error);
    g_auto(GStrv) command = worker_command(shift);
    if (venue.slurm)
        return slurm_launch(shift, venue.slurm, command, !venue.detached, progress, error);
    return worker_check(shift, progress, error) && detach(shift, command, progress, error);
}

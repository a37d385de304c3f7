#include "sessions/sweep/slurm_tool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* sbatch itself tries for two minutes to get into a full queue. */
enum { PATIENCE_SECONDS = 180, GLANCE_US = 10000, MOST_OUTPUT = 1 << 16 };

/* A user's defaults for squeue and scancel would hide jobs from us, or ask questions. */
static GStrv environment(void)
{
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **entry = all; *entry; entry++)
        if (!g_str_has_prefix(*entry, "SQUEUE_") && !g_str_has_prefix(*entry, "SCANCEL_") &&
            !g_str_has_prefix(*entry, "SBATCH_WAIT="))
            g_strv_builder_add(kept, *entry);
    return g_strv_builder_end(kept);
}

/* In a session of its own, so that a second Ctrl-C spares the scancel that the first began. */
static int spawn(pid_t *child, const char *const *words, int out, int err)
{
    g_auto(GStrv) variables = environment();
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    int failure = posix_spawn_file_actions_adddup2(&files, out, STDOUT_FILENO)
        ?: posix_spawn_file_actions_adddup2(&files, err, STDERR_FILENO)
        ?: posix_spawnp(child, *words, &files, &attributes, (char **)words, variables);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static bool await(pid_t child, const char *tool, int *status, const Progress *progress,
                  GError **error)
{
    gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    for (; waitpid(child, status, WNOHANG) == 0; g_usleep(GLANCE_US)) {
        bool cancelled = progress && progress->cancelled;
        if (cancelled || g_get_monotonic_time() > deadline) {
            kill(-child, SIGKILL);
            waitpid(child, status, 0);
            g_set_error(error, DYMEM_ERROR, cancelled ? ERROR_CANCELLED : ERROR_FAILED,
                        "%s has not answered", tool);
            return false;
        }
    }
    return true;
}

static char *take_text(int file)
{
    g_autofree char *bytes = g_malloc(MOST_OUTPUT);
    ssize_t size = pread(file, bytes, MOST_OUTPUT, 0);
    close(file);
    return g_strstrip(g_utf8_make_valid(bytes, MAX(size, 0)));
}

static void complain(const char *tool, const char *complaint, GError **error)
{
    g_autofree char *heading = g_strdup_printf("^%s: (error: )?", tool);
    g_autoptr(GRegex) headings = g_regex_new(heading, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(headings, complaint, -1, 0, "", 0, NULL);
    g_autoptr(GString) line = g_string_new(bare);
    g_string_replace(line, "\n", "; ", 0);
    (void)FAIL(error, "%s failed: %s", tool, line->len ? line->str : "it gave no reason");
}

char *slurm_tool(const char *const *words, const Progress *progress, GError **error)
{
    int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC), status = 0;
    pid_t child = 0;
    int failure = spawn(&child, words, out, err);
    bool ended = !failure && await(child, *words, &status, progress, error);
    g_autofree char *printed = take_text(out), *complaint = take_text(err);
    if (failure)
        (void)FAIL(error, "cannot run %s: %s", *words, g_strerror(failure));
    else if (ended && status != 0)
        complain(*words, complaint, error);
    return ended && status == 0 ? g_steal_pointer(&printed) : NULL;
}

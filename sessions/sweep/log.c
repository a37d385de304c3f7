#include "sessions/sweep/log.h"

#include "sessions/workspace/lease.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A turn is a hard link to a card with its worker's name on it. Some file systems allow a file only
 * 1,024 links. */
enum { TURNS_TO_A_CARD = 1000 };

/* Events that come faster than this share a wait for the disk. */
enum { SYNC_EVERY_US = 50000 };

#define TURN_PREFIX "{\"turn\":"

/* A journal as far as it has been read. */
typedef struct {
    char *worker;
    off_t offset;
    GString *text;
    size_t used;
} Reading;

struct Log {
    char *path, *worker;
    int folder;
    int turn; /* the last one read */
    GHashTable *readings;

    int journal; /* -1 until it first writes */
    int turns_taken;
    int64_t synced;
    bool torn;     /* a write has failed, so a further line could not be read */
    double pulsed; /* by the file server's clock, on which all hosts agree; or 0 */
    double skew;   /* how far that is ahead of this host's */
    bool asked_time;
};

typedef struct {
    char text[128];
} Name;

static Name name_of(const char *folder, const char *worker, const char *ending)
{
    Name name;
    g_snprintf(name.text, sizeof name.text, "%s/%s%s", folder, worker, ending);
    return name;
}

static Name name_of_turn(int turn)
{
    Name name;
    g_snprintf(name.text, sizeof name.text, "turns/%d", turn);
    return name;
}

static bool fail_on(const Log *log, const char *verb, Name name, GError **error)
{
    return FAIL(error, "cannot %s %s/%s: %s", verb, log->path, name.text, g_strerror(errno));
}

/* ---- The folder ---- */

char *sweep_file(const Workspace *workspace, const char *sweep, const char *file)
{
    return g_build_filename(workspace->folder, "sweeps", sweep, file, NULL);
}

bool log_create(const Workspace *workspace, const char *sweep, json_t *record, GError **error)
{
    g_autofree char *scratch = lease_scratch_path(workspace),
                    *all = sweep_file(workspace, NULL, NULL);
    g_autofree char *folder = sweep_file(workspace, sweep, NULL);
    g_autofree char *path = g_build_filename(scratch, SWEEP_RECORD, NULL);
    for (const char *const *name = (const char *[]){"journals", "turns", "workers", NULL}; *name;
         name++) {
        g_autofree char *inner = g_build_filename(scratch, *name, NULL);
        (void)g_mkdir_with_parents(inner, 0777);
    }
    (void)mkdir(all, 0777);
    bool stored = store_json(path, record, error);
    if (stored && rename(scratch, folder) == 0)
        return true;
    if (stored)
        g_set_error(error, G_FILE_ERROR,
                    g_file_error_from_errno(errno == ENOTEMPTY ? EEXIST : errno),
                    "cannot make %s: %s", folder, g_strerror(errno));
    delete_tree(scratch);
    return false;
}

bool log_destroy(const Workspace *workspace, const char *sweep, GError **error)
{
    g_autofree char *scratch = lease_scratch_path(workspace),
                    *folder = sweep_file(workspace, sweep, NULL);
    delete_tree(rename(folder, scratch) == 0 ? scratch : folder);
    return !g_file_test(folder, G_FILE_TEST_EXISTS) ||
           FAIL(error, "cannot delete all of %s", folder);
}

static void reading_free(void *data)
{
    Reading *reading = data;
    g_free(reading->worker);
    g_string_free(reading->text, true);
    g_free(reading);
}

Log *log_open(const Workspace *workspace, const char *sweep, GError **error)
{
    g_autofree char *path = sweep_file(workspace, sweep, NULL), *unique = unique_name();
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return (void)FAIL(error, "cannot open %s: %s", path, g_strerror(errno)), NULL;
    g_autofree char *host = g_strcanon(g_strndup(g_get_host_name(), 40),
                                       G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    Log *log = g_new(Log, 1);
    *log = (Log){.path = g_steal_pointer(&path),
                 .worker = g_strdup_printf("%s.%d.%.8s", host, getpid(), strchr(unique, '-') + 1),
                 .folder = folder,
                 .readings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, reading_free),
                 .journal = -1};
    return log;
}

void log_close(Log *log)
{
    if (log->journal >= 0) {
        unlinkat(log->folder, name_of("workers", log->worker, ".json").text, 0);
        unlinkat(log->folder, name_of("journals", log->worker, ".card").text, 0);
        fdatasync(log->journal);
        close(log->journal);
    }
    close(log->folder);
    g_hash_table_unref(log->readings);
    g_free(log->path);
    g_free(log->worker);
    g_free(log);
}

bool log_is_gone(const Log *log)
{
    return faccessat(log->folder, SWEEP_RECORD, F_OK, 0) != 0;
}

const char *log_worker(const Log *log)
{
    return log->worker;
}

/* ---- Reading ---- */

/* Opening a file anew is what makes NFS show all that its writer has flushed. */
static bool append_file(const Log *log, Name name, off_t *offset, GString *text, GError **error)
{
    int file = openat(log->folder, name.text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == ENOENT ? false : fail_on(log, "read", name, error);
    char block[1 << 14];
    ssize_t size;
    for (; (size = pread(file, block, sizeof block, *offset)) > 0; *offset += size)
        g_string_append_len(text, block, size);
    bool whole = size == 0 || fail_on(log, "read", name, error);
    close(file);
    return whole;
}

/* The lines before it are of turns that another worker took. */
static json_t *find_line(Reading *reading, int turn)
{
    const GString *text = reading->text;
    for (const char *end;
         (end = memchr(text->str + reading->used, '\n', text->len - reading->used));) {
        const char *line = text->str + reading->used;
        size_t prefix = strlen(TURN_PREFIX);
        long number = strncmp(line, TURN_PREFIX, prefix) ? 0 : strtol(line + prefix, NULL, 10);
        if (number > turn)
            break;
        reading->used += end + 1 - line;
        if (number == turn)
            return json_loadb(line, end - line, 0, NULL);
    }
    return NULL;
}

static Reading *reading_of(Log *log, const char *worker)
{
    Reading *reading = g_hash_table_lookup(log->readings, worker);
    if (!reading) {
        reading =
            g_memdup2(&(Reading){g_strdup(worker), .text = g_string_new(NULL)}, sizeof *reading);
        g_hash_table_insert(log->readings, reading->worker, reading);
    }
    return reading;
}

bool log_read(Log *log, Event *event, GError **error)
{
    g_autoptr(GString) card = g_string_new(NULL);
    if (!append_file(log, name_of_turn(log->turn + 1), &(off_t){0}, card, error))
        return false;
    Reading *reading = reading_of(log, workspace_check_name(card->str, NULL) ? card->str : "");
    *event = (Event){log->turn + 1, reading->worker, find_line(reading, log->turn + 1)};
    if (!event->json) {
        g_string_erase(reading->text, 0, (gssize)reading->used);
        reading->used = 0;
        append_file(log, name_of("journals", reading->worker, ".jsonl"), &reading->offset,
                    reading->text, error);
        if (*error)
            return false;
        event->json = find_line(reading, event->turn);
    }
    log->turn++;
    return true;
}

/* ---- Writing ---- */

static bool write_all(int file, const char *text)
{
    errno = ENOSPC; /* which is why a write falls short */
    return write(file, text, strlen(text)) == (ssize_t)strlen(text);
}

static bool open_journal(Log *log, GError **error)
{
    if (log->journal >= 0)
        return true;
    Name name = name_of("journals", log->worker, ".jsonl");
    g_autoptr(GString) heading = lines_new();
    (void)mkdirat(log->folder, "workers", 0777); /* some ways of copying drop an empty folder */
    log->journal = openat(log->folder, name.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (log->journal >= 0 &&
            !fcntl(log->journal, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) &&
            write_all(log->journal, heading->str)) ||
           fail_on(log, "write", name, error);
}

static bool append_line(Log *log, json_t *event, GError **error)
{
    g_autofree char *members = json_dumps(event, JSON_COMPACT | JSON_EMBED);
    g_autofree char *line = g_strdup_printf(TURN_PREFIX "%d,%s}\n", log->turn + 1, members);
    bool syncs = g_get_monotonic_time() - log->synced > SYNC_EVERY_US;
    errno = EIO;
    /* Closing any descriptor of a file sends its data to an NFS server. */
    log->torn = log->torn || !write_all(log->journal, line) ||
                (syncs ? fdatasync(log->journal) : close(fcntl(log->journal, F_DUPFD_CLOEXEC, 0)));
    if (syncs)
        log->synced = g_get_monotonic_time();
    return !log->torn || fail_on(log, "write", name_of("journals", log->worker, ".jsonl"), error);
}

bool log_write(Log *log, json_t *event, GError **error)
{
    Name card = name_of("journals", log->worker, ".card"), turn = name_of_turn(log->turn + 1);
    if (!open_journal(log, error) || !append_line(log, event, error))
        return false;
    if (log->turns_taken % TURNS_TO_A_CARD == 0) {
        g_autofree char *path = g_build_filename(log->path, card.text, NULL);
        if (!store_bytes(path, log->worker, strlen(log->worker), error))
            return false;
    }
    if (linkat(log->folder, card.text, log->folder, turn.text, 0) != 0) {
        /* If NFS had to send the request twice, it is our own link that is in the way. */
        g_autoptr(GString) holder = g_string_new(NULL);
        if (errno != EEXIST)
            return fail_on(log, "make", turn, error);
        if (!append_file(log, turn, &(off_t){0}, holder, error) ||
            !g_str_equal(holder->str, log->worker))
            return false;
    }
    log->turns_taken++;
    return true;
}

/* ---- Leases ---- */

static double time_of(const Log *log, const char *file)
{
    struct statx status;
    if (statx(log->folder, file, AT_STATX_FORCE_SYNC, STATX_MTIME, &status))
        return 0;
    return (double)status.stx_mtime.tv_sec + status.stx_mtime.tv_nsec * 1e-9;
}

static double last_pulse(const Log *log, const char *worker)
{
    return time_of(log, name_of("workers", worker, ".json").text);
}

/* With no pulse of its own, it touches a folder, once, to learn the file server's time. If it may
 * not, its own clock must do. */
static double time_now(Log *log)
{
    if (log->pulsed > 0)
        return log->pulsed;
    bool touched = !log->asked_time && utimensat(log->folder, "workers", NULL, 0) == 0;
    double served = touched ? time_of(log, "workers") : 0;
    double own = (double)g_get_real_time() / G_USEC_PER_SEC;
    log->asked_time = true;
    if (served > 0)
        log->skew = served - own;
    return own + log->skew;
}

bool log_pulse(Log *log, json_t *pulse, GError **error)
{
    g_autofree char *path =
        g_build_filename(log->path, name_of("workers", log->worker, ".json").text, NULL);
    if (!open_journal(log, error) || !store_json_lightly(path, pulse, error))
        return false;
    log->pulsed = last_pulse(log, log->worker);
    return true;
}

/* Some clusters keep each host's locks to itself. A worker's name is its host's, up to a dot. */
static bool is_neighbour(const Log *log, const char *worker)
{
    return strncmp(log->worker, worker, strcspn(log->worker, ".") + 1) == 0;
}

bool log_is_alive(Log *log, const char *worker, double lease)
{
    double now = time_now(log);
    g_autofree char *journal =
        g_build_filename(log->path, name_of("journals", worker, ".jsonl").text, NULL);
    return now - last_pulse(log, worker) <= lease &&
           (!is_neighbour(log, worker) || file_is_locked(journal));
}

json_t *log_pulses(Log *log, double lease)
{
    json_t *pulses = json_object();
    g_autofree char *path = g_build_filename(log->path, "workers", NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(name, ".json"))
            continue;
        g_autofree char *worker = g_strndup(name, strlen(name) - strlen(".json"));
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (log_is_alive(log, worker, lease))
            json_object_set_new(pulses, worker, load_json(file, NULL) ?: json_object());
    }
    return pulses;
}

/* Folders are made and deleted in runs/.scratch, so that a run comes and goes by one rename. That
 * never replaces another run, as rename() refuses a folder that has files in it. */
#include "sessions/workspace/lease.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whatever is in the scratch folder for this long was left by a process that died. */
enum { ABANDONED_SECONDS = 3600 };

struct Lease {
    const Workspace *workspace;
    char *folder;
    int lock;
};

static bool fail_system(const char *verb, const char *path, GError **error)
{
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "cannot %s %s: %s", verb, path,
                g_strerror(errno));
    return false;
}

char *lease_scratch_path(const Workspace *workspace)
{
    g_autofree char *scratch = workspace_run_file(workspace, ".scratch", NULL);
    (void)g_mkdir_with_parents(scratch, 0777);
    delete_stale(scratch, ABANDONED_SECONDS);
    g_autofree char *name = unique_name();
    return g_build_filename(scratch, name, NULL);
}

static Lease *lock_folder(const Workspace *workspace, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, RUN_LOCK, NULL);
    g_autoptr(Lease) lease = g_new(Lease, 1);
    *lease = (Lease){workspace, g_strdup(folder), open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
    struct stat held, named;
    if (lease->lock < 0 || fcntl(lease->lock, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK})) {
        if (lease->lock < 0 || (errno != EAGAIN && errno != EACCES))
            return fail_system("lock", path, error), NULL;
    } else if (!fstat(lease->lock, &held) && !stat(path, &named) && held.st_ino == named.st_ino) {
        return g_steal_pointer(&lease); /* the last holder has not moved it meanwhile */
    }
    (void)FAIL(error, "%s is in use by another process", folder);
    return NULL;
}

Lease *lease_create(const Workspace *workspace, const char *run, json_t *record, GError **error)
{
    g_autofree char *folder = lease_scratch_path(workspace);
    if (mkdir(folder, 0777) != 0)
        return fail_system("make a folder in", workspace->runs, error), NULL;
    g_autofree char *path = g_build_filename(folder, RUN_RECORD, NULL);
    Lease *lease = lock_folder(workspace, folder, error);
    if (lease && store_json(path, record, error) && lease_rename(lease, run, error))
        return lease;
    g_clear_pointer(&lease, lease_free);
    delete_tree(folder);
    return NULL;
}

/* The inbox, the pulse, and a file's next version, to whose name GLib adds six capitals or digits.
 */
static bool is_litter(const char *name)
{
    return g_str_equal(name, RUN_INBOX) || g_str_equal(name, RUN_PULSE) ||
           g_regex_match_simple("^(run|live|metrics|dev|model|checkpoint|origin)"
                                "\\.(json|jsonl|safetensors)\\.[A-Z0-9]{6}$",
                                name, 0, 0);
}

Lease *lease_take(const Workspace *workspace, const char *run, GError **error)
{
    g_autofree char *path = workspace_run_file(workspace, run, NULL);
    Lease *lease = lock_folder(workspace, path, error);
    g_autoptr(GDir) folder = lease ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (is_litter(name))
            delete_tree(file);
    }
    return lease;
}

void lease_free(Lease *lease)
{
    if (lease->lock >= 0)
        close(lease->lock);
    g_free(lease->folder);
    g_free(lease);
}

bool lease_is_held(const Workspace *workspace, const char *run)
{
    g_autofree char *path = workspace_run_file(workspace, run, RUN_LOCK);
    return file_is_locked(path);
}

bool file_is_locked(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct flock lock = {.l_type = F_RDLCK};
    bool held = fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return held;
}

bool lease_rename(Lease *lease, const char *run, GError **error)
{
    g_autofree char *folder = workspace_run_file(lease->workspace, run, NULL);
    if (g_str_equal(lease->folder, folder) || rename(lease->folder, folder) == 0) {
        g_free(lease->folder);
        lease->folder = g_steal_pointer(&folder);
        return true;
    }
    if (errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR)
        return fail_system("make", folder, error);
    return fail_name_taken(run, error);
}

bool lease_destroy(Lease *lease, GError **error)
{
    /* A full disk may have no room for the scratch folder, and this is how room is made. */
    g_autofree char *scratch = lease_scratch_path(lease->workspace);
    g_autofree char *folder = g_strdup(lease->folder);
    bool moved = rename(folder, scratch) == 0;
    if (!moved)
        delete_tree(folder);
    lease_free(lease); /* NFS cannot delete an open file */
    delete_tree(moved ? scratch : folder);
    return moved || !g_file_test(folder, G_FILE_TEST_EXISTS) ||
           FAIL(error, "cannot delete all of %s", folder);
}

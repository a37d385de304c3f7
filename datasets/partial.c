#include "datasets/partial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_system(const char *path, GError **error)
{
    return FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
}

/* The last holder may have renamed or deleted the file between our opening and our locking it. */
static bool still_named(int fd, const char *path)
{
    struct stat held, named;
    return !fstat(fd, &held) && !stat(path, &named) && held.st_ino == named.st_ino;
}

static bool lock(const char *path, int *fd, Progress *progress, GError **error)
{
    enum { RETRY_MICROSECONDS = 20000 };
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777))
        return fail_system(folder, error);
    for (;; g_usleep(RETRY_MICROSECONDS)) {
        *fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (*fd < 0)
            return fail_system(path, error);
        bool locked = !flock(*fd, LOCK_EX | LOCK_NB);
        bool sound = locked || errno == EWOULDBLOCK || fail_system(path, error);
        if (locked && still_named(*fd, path))
            return true;
        close(*fd);
        if (!sound || !progress_report(progress, "waiting for the same file", -1, error))
            return false;
    }
}

Partial *partial_claim(const char *path, Progress *progress, GError **error)
{
    g_autofree char *own_path = g_strconcat(path, ".partial", NULL);
    Partial partial = {0};
    if (!lock(own_path, &partial.fd, progress, error))
        return NULL;
    partial.path = g_steal_pointer(&own_path);
    return g_memdup2(&partial, sizeof partial);
}

void partial_free(Partial *partial)
{
    if (!partial)
        return;
    if (!partial->settled)
        unlink(partial->path);
    close(partial->fd);
    g_free(partial->path);
    g_free(partial);
}

bool partial_write(Partial *partial, off_t offset, const void *bytes, size_t size, GError **error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(partial->fd, (const char *)bytes + done, size - done, offset + done);
        if (count < 0 && errno != EINTR)
            return fail_system(partial->path, error);
        done += MAX(count, 0);
    }
    return true;
}

bool partial_clear(Partial *partial, GError **error)
{
    return !ftruncate(partial->fd, 0) || fail_system(partial->path, error);
}

bool partial_commit(Partial *partial, const char *path, GError **error)
{
    partial->settled = !fsync(partial->fd) && !rename(partial->path, path);
    return partial->settled || fail_system(path, error);
}

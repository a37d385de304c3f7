#include "datasets/feed.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_system(const Feed *feed, GError **error)
{
    return FAIL(error, "%s: %s", feed->name, g_strerror(errno));
}

bool feed_open(Feed *feed, const char *path, const char *name, Progress *progress, GError **error)
{
    struct stat status;
    feed->name = name;
    feed->progress = progress;
    feed->fd = g_str_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : open(path, O_RDONLY | O_CLOEXEC);
    if (feed->fd < 0 || fstat(feed->fd, &status))
        return fail_system(feed, error);
    feed->size = S_ISREG(status.st_mode) ? status.st_size : -1;
    return true;
}

void feed_close(Feed *feed)
{
    if (feed->fd >= 0)
        close(feed->fd);
}

bool feed_is_live(const Feed *feed)
{
    return feed->size < 0;
}

static bool has_bytes(const Feed *feed, int milliseconds)
{
    return !feed_is_live(feed) || feed->drained ||
           poll(&(struct pollfd){feed->fd, POLLIN, 0}, 1, milliseconds) > 0;
}

bool feed_ready(const Feed *feed)
{
    return feed->left || has_bytes(feed, 0);
}

static ssize_t read_file(Feed *feed, void *buffer, size_t size, GError **error)
{
    enum { CANCEL_MILLISECONDS = 100 };
    Progress *progress = feed->progress;
    while (!has_bytes(feed, progress ? CANCEL_MILLISECONDS : -1))
        if (progress && !progress_report(progress, progress->stage, progress->fraction, error))
            return -1;
    ssize_t count = feed->drained ? 0 : TEMP_FAILURE_RETRY(read(feed->fd, buffer, size));
    if (count < 0)
        fail_system(feed, error);
    feed->drained = count == 0; /* a terminal would be asked for its end a second time */
    return count;
}

bool feed_refill(Feed *feed, GError **error)
{
    if (feed->left)
        return true;
    ssize_t count = read_file(feed, feed->block, sizeof feed->block, error);
    feed->next = feed->block;
    feed->left = MAX(count, 0);
    return count >= 0;
}

ssize_t feed_read(Feed *feed, char *buffer, size_t size, GError **error)
{
    if (!feed->left)
        return read_file(feed, buffer, size, error);
    size = MIN(size, feed->left);
    memcpy(buffer, feed->next, size);
    feed->next += size;
    feed->left -= size;
    return size;
}

bool feed_make_seekable(Feed *feed, GError **error)
{
    if (!feed_is_live(feed))
        return true;
    int copy = memfd_create("pipe", MFD_CLOEXEC);
    bool ok = copy >= 0 || fail_system(feed, error);
    while (ok && feed->left) {
        ok = write(copy, feed->next, feed->left) == (ssize_t)feed->left || fail_system(feed, error);
        feed->left = 0;
        ok = ok && feed_refill(feed, error);
    }
    close(feed->fd);
    feed->fd = copy;
    feed->size = ok ? lseek(copy, 0, SEEK_CUR) : 0;
    return ok;
}

double feed_fraction(const Feed *feed)
{
    return feed->size > 0 ? MIN(1, (double)lseek(feed->fd, 0, SEEK_CUR) / feed->size) : -1;
}

#include "sessions/sink.h"

#include "datasets/partial.h"
#include "sessions/workspace/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CANCEL_CHECK_MS = 100, MOST_IN_MEMORY = 64 << 20 };

struct Sink {
    Progress *progress;
    char *path;
    Partial *partial;
    off_t written;
    int stream;
    bool opened;  /* the stream is ours to close */
    bool patient; /* it is a pipe or the like, whose reader may keep us waiting */
    GString *memory;
};

static bool is_input(const struct stat *target, const char *input)
{
    struct stat source;
    g_autofree char *file = file_of_input(input);
    int status = strcmp(file, "-") == 0 ? fstat(STDIN_FILENO, &source) : stat(file, &source);
    return status == 0 && S_ISREG(source.st_mode) && source.st_dev == target->st_dev &&
           source.st_ino == target->st_ino;
}

static bool open_file(Sink *sink, const char *path, const struct stat *existing, GError **error)
{
    if (existing && !S_ISREG(existing->st_mode)) { /* a device or a pipe is written, not replaced */
        sink->stream = open(path, O_WRONLY | O_CLOEXEC);
        sink->opened = sink->stream >= 0;
        return sink->opened || FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    }
    sink->path = existing ? realpath(path, NULL) : NULL; /* write through a link */
    if (!sink->path)
        sink->path = g_strdup(path);
    sink->partial = partial_claim(sink->path, sink->progress, error);
    if (sink->partial && existing)
        fchmod(sink->partial->fd, existing->st_mode & 0777); /* a private file stays private */
    return sink->partial && partial_clear(sink->partial, error);
}

static bool stat_output(const char *path, int stream, struct stat *target)
{
    return (path ? stat(path, target) : fstat(stream, target)) == 0;
}

bool sink_spares(const char *path, int stream, const char *input, GError **error)
{
    struct stat target;
    g_autofree char *draft = path ? g_strconcat(path, ".partial", NULL) : NULL;
    if ((stat_output(path, stream, &target) && is_input(&target, input)) ||
        (draft && stat(draft, &target) == 0 && is_input(&target, input)))
        return FAIL_USAGE(error, "the output would overwrite the input; name another file");
    return true;
}

bool sink_spares_all(const char *path, char *const *inputs, GError **error)
{
    while (*inputs && sink_spares(path, -1, *inputs, error))
        inputs++;
    return !*inputs;
}

Sink *sink_open(const char *path, int stream, const char *input, Progress *progress, GError **error)
{
    if (!sink_spares(path, stream, input, error))
        return NULL;
    struct stat target;
    bool exists = stat_output(path, stream, &target);
    g_autoptr(Sink) sink = g_new(Sink, 1);
    *sink = (Sink){
        .progress = progress, .stream = stream, .patient = exists && !S_ISREG(target.st_mode)};
    if (path && !open_file(sink, path, exists ? &target : NULL, error))
        return NULL;
    if (!path && stream < 0)
        sink->memory = g_string_new(NULL);
    return g_steal_pointer(&sink);
}

void sink_free(Sink *sink)
{
    g_clear_pointer(&sink->partial, partial_free);
    if (sink->opened)
        close(sink->stream);
    if (sink->memory)
        g_string_free(sink->memory, true);
    g_free(sink->path);
    g_free(sink);
}

/* A write that waits for a slow reader could not be cancelled, so the waiting is done in poll. */
static bool write_stream(const Sink *sink, const char *bytes, size_t size, GError **error)
{
    while (size > 0) {
        while (sink->patient &&
               poll(&(struct pollfd){sink->stream, POLLOUT, 0}, 1, CANCEL_CHECK_MS) <= 0)
            if (!progress_report(sink->progress, sink->progress->stage, sink->progress->fraction,
                                 error))
                return false;
        ssize_t count = write(sink->stream, bytes, sink->patient ? MIN(size, PIPE_BUF) : size);
        if (count < 0 && errno == EPIPE) { /* as with `| head`: the reader has all that it wants */
            sink->progress->cancelled = true;
            return progress_report(sink->progress, NULL, -1, error);
        }
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            return FAIL(error, "cannot write the output: %s", g_strerror(errno));
        bytes += MAX(count, 0);
        size -= MAX(count, 0);
    }
    return true;
}

bool sink_write(Sink *sink, const GString *text, GError **error)
{
    off_t offset = sink->written;
    sink->written += (off_t)text->len;
    if (sink->memory && sink->written > MOST_IN_MEMORY)
        return FAIL(error, "there are too many rows to hold; write them to a file with output=");
    if (sink->memory)
        return g_string_append_len(sink->memory, text->str, (gssize)text->len);
    if (sink->partial)
        return partial_write(sink->partial, offset, text->str, text->len, error);
    return write_stream(sink, text->str, text->len, error);
}

bool sink_finish(Sink *sink, GError **error)
{
    return !sink->partial || partial_commit(sink->partial, sink->path, error);
}

const GString *sink_memory(const Sink *sink)
{
    return sink->memory;
}

#include "tui/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* One read empties a pipe of the usual size, so a flood cannot hold the main thread. */
enum { PIPE_BYTES = 65536, LONGEST_LINE = 16384 };

struct Capture {
    Log *log;
    int source, saved[3];
    GString *pending;
};

Capture *capture_start(Log *log, GError **error)
{
    int ends[2], nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing < 0 || pipe2(ends, O_CLOEXEC)) {
        (void)FAIL(error, "cannot capture scripts' output: %s", g_strerror(errno));
        return NULL;
    }
    Capture *capture = g_new(Capture, 1);
    *capture = (Capture){log, ends[0], .pending = g_string_new(NULL)};
    fcntl(capture->source, F_SETFL, O_NONBLOCK);
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        capture->saved[descriptor] = fcntl(descriptor, F_DUPFD_CLOEXEC, 3);
        dup2(descriptor == STDIN_FILENO ? nothing : ends[1], descriptor);
    }
    close(nothing);
    close(ends[1]);
    setvbuf(stdout, NULL, _IOLBF, 0);
    return capture;
}

void capture_end(Capture *capture)
{
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        dup2(capture->saved[descriptor], descriptor);
        close(capture->saved[descriptor]);
    }
    close(capture->source);
    g_string_free(capture->pending, true);
    g_free(capture);
}

int capture_descriptor(const Capture *capture)
{
    return capture->source;
}

static void end_line(Capture *capture)
{
    log_say(capture->log, INK_TEXT, capture->pending->str);
    g_string_truncate(capture->pending, 0);
}

void capture_drain(Capture *capture, bool all)
{
    enum { TAB = 8 };
    char bytes[PIPE_BYTES];
    GString *line = capture->pending;
    ssize_t count = read(capture->source, bytes, sizeof bytes);
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] == '\t')
            g_string_append_printf(line, "%*s", TAB - (int)(line->len % TAB), "");
        else if (bytes[i] && bytes[i] != '\n' && bytes[i] != '\r')
            g_string_append_c(line, bytes[i]);
        if (bytes[i] == '\n' || line->len >= LONGEST_LINE)
            end_line(capture);
    }
    if (all && line->len)
        end_line(capture);
}

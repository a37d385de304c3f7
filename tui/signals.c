#include "tui/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static int ends[2] = {-1, -1};

static void pass_on(int number)
{
    int saved = errno;
    (void)!write(ends[1], &(char){number}, 1);
    errno = saved;
}

int signals_catch(const int *numbers)
{
    if (ends[0] < 0 && pipe2(ends, O_CLOEXEC | O_NONBLOCK))
        return -1;
    for (struct sigaction before; *numbers; numbers++)
        if (!sigaction(*numbers, NULL, &before) && before.sa_handler != SIG_IGN)
            sigaction(*numbers, &(struct sigaction){.sa_handler = pass_on}, NULL);
    return ends[0];
}

int signals_take(void)
{
    char number;
    return read(ends[0], &number, 1) == 1 ? number : 0;
}

#include "sessions/loop.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { MOST_WATCHED = 7 };

typedef struct {
    LoopCall *call;
    void *data;
} Posted;

struct Loop {
    int bell; /* readable when something has been posted */
    pthread_mutex_t lock;
    GQueue posted;
    Posted repeated;
    int64_t period_ms, due_ms;
};

Loop *loop_new(void)
{
    Loop *loop = g_new0(Loop, 1);
    loop->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    g_assert(loop->bell >= 0);
    pthread_mutex_init(&loop->lock, NULL);
    return loop;
}

void loop_free(Loop *loop)
{
    g_queue_clear_full(&loop->posted, g_free);
    pthread_mutex_destroy(&loop->lock);
    close(loop->bell);
    g_free(loop);
}

void loop_post(Loop *loop, LoopCall *call, void *data)
{
    pthread_mutex_lock(&loop->lock);
    g_queue_push_tail(&loop->posted, g_memdup2(&(Posted){call, data}, sizeof(Posted)));
    eventfd_write(loop->bell, 1);
    pthread_mutex_unlock(&loop->lock);
}

static int64_t now_ms(void)
{
    return g_get_monotonic_time() / 1000;
}

void loop_repeat(Loop *loop, int period_ms, LoopCall *call, void *data)
{
    loop->repeated = (Posted){call, data};
    loop->period_ms = period_ms;
    loop->due_ms = now_ms() + period_ms;
}

void loop_turn(Loop *loop, struct pollfd *watched, int count, int timeout_ms)
{
    g_assert(count <= MOST_WATCHED);
    struct pollfd all[MOST_WATCHED + 1];
    for (int i = 0; i < count; i++)
        all[i] = (struct pollfd){.fd = watched[i].fd, .events = watched[i].events};
    all[count] = (struct pollfd){.fd = loop->bell, .events = POLLIN};
    int until_due = (int)MAX(loop->due_ms - now_ms(), 0);
    bool due_first = loop->repeated.call && (timeout_ms < 0 || until_due < timeout_ms);
    poll(all, count + 1, due_first ? until_due : timeout_ms);
    for (int i = 0; i < count; i++)
        watched[i].revents = all[i].revents;

    /* Calls posted from here on wait for the next turn, so a busy thread cannot starve keys. */
    pthread_mutex_lock(&loop->lock);
    eventfd_read(loop->bell, &(eventfd_t){0});
    GQueue due = loop->posted;
    g_queue_init(&loop->posted);
    pthread_mutex_unlock(&loop->lock);
    for (Posted *posted; (posted = g_queue_pop_head(&due)); g_free(posted))
        posted->call(posted->data);
    if (loop->repeated.call && now_ms() >= loop->due_ms) {
        loop->repeated.call(loop->repeated.data);
        loop->due_ms = now_ms() + loop->period_ms;
    }
}

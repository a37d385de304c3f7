#include "sessions/loop.h"

#include <glib.h>
#include <pthread.h>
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

void loop_turn(Loop *loop, struct pollfd *watched, int count, int timeout_ms)
{
    g_assert(count <= MOST_WATCHED);
    struct pollfd all[MOST_WATCHED + 1];
    for (int i = 0; i < count; i++)
        all[i] = (struct pollfd){.fd = watched[i].fd, .events = watched[i].events};
    all[count] = (struct pollfd){.fd = loop->bell, .events = POLLIN};
    poll(all, count + 1, timeout_ms);
    for (int i = 0; i < count; i++)
        watched[i].revents = all[i].revents;

    /* Calls posted from here on wait for the next turn, so that a busy thread cannot starve keys.
     */
    pthread_mutex_lock(&loop->lock);
    eventfd_read(loop->bell, &(eventfd_t){0});
    GQueue due = loop->posted;
    g_queue_init(&loop->posted);
    pthread_mutex_unlock(&loop->lock);
    for (Posted *posted; (posted = g_queue_pop_head(&due)); g_free(posted))
        posted->call(posted->data);
}

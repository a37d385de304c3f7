#include "sessions/talk/watch.h"

#include "sessions/state.h"

enum { LOOK_US = 100000 };

typedef struct {
    char *path;
    Stamp before;
} Watch;

static json_t *await_change(void *data, Progress *progress, GError **error)
{
    const Watch *watch = data;
    for (Stamp last = watch->before; progress_report(progress, NULL, -1, error);) {
        g_usleep(LOOK_US);
        Stamp now = stamp_of_file(watch->path, true);
        if (now > STAMP_MISSING && now != watch->before && now == last)
            return json_true();
        last = now;
    }
    return NULL;
}

static void watch_free(void *data)
{
    g_autofree Watch *watch = data;
    g_free(watch->path);
}

Job *watch_file(Workbench *workbench, const char *path, Stamp before)
{
    Watch *watch = g_memdup2(&(Watch){g_strdup(path), before}, sizeof(Watch));
    return workbench_start_job(workbench, await_change, watch, watch_free);
}

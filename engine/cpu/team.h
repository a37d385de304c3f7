/* A few threads that help their owner through short lists of tasks. Helpers start when first
 * wanted, spin briefly between lists, then sleep. The owner never waits for one that has not taken
 * a task, so a crowded machine costs speed and nothing else. */
#pragma once

enum { TEAM_MOST = 64 };

typedef struct Team Team;

/* `member` is 0 for the owner, and below the `cores` given to team_run(). */
typedef void TeamTask(void *data, int task, int member);

Team *team_new(void);
void team_free(Team *team);

/* Runs tasks 0 to count - 1, with denormals flushed, and returns when all are done. Each member
 * starts on its own stretch of the list, which keeps data in its cache, then helps the others.
 * A list's only task may call this in turn. */
void team_run(Team *team, int cores, int count, TeamTask *task, void *data);

#include "engine/cpu/team.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* About 50 microseconds: longer than the gap between two steps, shorter than a time slice. */
enum { SPINS = 2000 };

/* The gate is one word: which list this is, how many members it wants (0 once it has closed), and
 * how many helpers are inside. */
enum { INSIDE_MASK = 0xff, WANTED_SHIFT = 8, WANTED_MASK = 0xff00, LIST_SHIFT = 16 };

typedef struct {
    _Alignas(64) atomic_int next; /* the first task of its stretch that nobody has taken */
    int end;
    Team *team;
    pthread_t thread;
    int kept_off; /* the CPU that it may not use */
} Member;

struct Team {
    _Alignas(64) _Atomic uint64_t gate;
    TeamTask *task;
    void *data;
    _Alignas(64) atomic_int sleepers;
    atomic_bool disbanded;
    int size; /* with the owner */
    pthread_mutex_t lock;
    pthread_cond_t wake;
    Member members[TEAM_MOST];
};

/* Denormals make late epochs many times slower. Each returns or takes the thread's former mode. */
#if defined(__x86_64__)
static uint64_t flush_denormals(void)
{
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | 0x8040); /* flush to zero, and denormals are zero */
    return mode;
}

static void restore_denormals(uint64_t mode)
{
    _mm_setcsr(mode);
}

#define relax() _mm_pause()
#elif defined(__aarch64__)
static void restore_denormals(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}

static uint64_t flush_denormals(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    restore_denormals(mode | 1 << 24);
    return mode;
}

#define relax() __asm__ volatile("yield")
#else
#define flush_denormals() 0
#define restore_denormals(mode) (void)(mode)
#define relax() (void)0
#endif

static int wanted(uint64_t gate)
{
    return (int)((gate & WANTED_MASK) >> WANTED_SHIFT);
}

static void work(Team *team, int member, int cores)
{
    for (int i = 0; i < cores; i++) {
        Member *stretch = &team->members[(member + i) % cores];
        int task;
        while (stretch->next < stretch->end && (task = stretch->next++) < stretch->end)
            team->task(team->data, task, member);
    }
}

static bool invites(uint64_t gate, int member, uint64_t last_list)
{
    return member < wanted(gate) && gate >> LIST_SHIFT != last_list;
}

static void sleep_until_invited(Team *team, int member, uint64_t last_list)
{
    pthread_mutex_lock(&team->lock);
    team->sleepers++;
    if (!invites(team->gate, member, last_list) && !team->disbanded)
        pthread_cond_wait(&team->wake, &team->lock);
    team->sleepers--;
    pthread_mutex_unlock(&team->lock);
}

static void *help(void *data)
{
    Team *team = ((Member *)data)->team;
    int member = (int)((Member *)data - team->members);
    (void)flush_denormals();
    uint64_t last_list = 0;
    for (int idle = 0; !team->disbanded;) {
        uint64_t gate = team->gate;
        if (!invites(gate, member, last_list)) {
            bool left_out = wanted(gate) > 0 && member >= wanted(gate);
            if (++idle < SPINS && !left_out) {
                relax();
            } else {
                sleep_until_invited(team, member, last_list);
                idle = 0;
            }
        } else if (atomic_compare_exchange_weak(&team->gate, &gate, gate + 1)) {
            work(team, member, wanted(gate));
            team->gate--;
            last_list = gate >> LIST_SHIFT;
            idle = 0;
        }
    }
    return NULL;
}

static void wake_all(Team *team)
{
    pthread_mutex_lock(&team->lock);
    pthread_cond_broadcast(&team->wake);
    pthread_mutex_unlock(&team->lock);
}

Team *team_new(void)
{
    Team *team = g_aligned_alloc0(1, sizeof(Team), _Alignof(Team));
    team->size = 1;
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->wake, NULL);
    return team;
}

void team_free(Team *team)
{
    team->disbanded = true;
    wake_all(team);
    for (int member = 1; member < team->size; member++)
        pthread_join(team->members[member].thread, NULL);
    pthread_mutex_destroy(&team->lock);
    pthread_cond_destroy(&team->wake);
    g_aligned_free(team);
}

/* How many members there are, after trying for `cores`. */
static int recruit(Team *team, int cores)
{
    for (; team->size < MIN(cores, TEAM_MOST); team->size++) {
        Member *member = &team->members[team->size];
        member->team = team;
        member->kept_off = -1;
        if (pthread_create(&member->thread, NULL, help, member) != 0)
            break;
    }
    return MIN(cores, team->size);
}

/* Linux often wakes a thread on its waker's CPU, above all in a virtual machine, and takes many
 * steps to part them. */
static void keep_apart(Team *team, int cores)
{
    int here = sched_getcpu();
    for (Member *member = team->members + 1; member < team->members + cores; member++) {
        cpu_set_t others;
        if (member->kept_off == here || sched_getaffinity(0, sizeof others, &others) != 0)
            continue;
        CPU_CLR(here, &others);
        pthread_setaffinity_np(member->thread, sizeof others, &others);
        member->kept_off = here;
    }
}

static void run_together(Team *team, int cores, int count)
{
    keep_apart(team, cores);
    for (int i = 0; i < cores; i++) {
        atomic_store_explicit(&team->members[i].next, count * i / cores, memory_order_relaxed);
        team->members[i].end = count * (i + 1) / cores;
    }
    team->gate = ((team->gate >> LIST_SHIFT) + 1) << LIST_SHIFT | (uint64_t)cores << WANTED_SHIFT;
    if (team->sleepers > team->size - cores)
        wake_all(team);
    work(team, 0, cores);
    team->gate &= ~(uint64_t)WANTED_MASK;
    for (int spins = 0; team->gate & INSIDE_MASK; spins++)
        if (spins < SPINS)
            relax();
        else
            sched_yield();
}

void team_run(Team *team, int cores, int count, TeamTask *task, void *data)
{
    uint64_t mode = flush_denormals();
    cores = recruit(team, MIN(cores, count));
    if (cores > 1) {
        team->task = task;
        team->data = data;
        run_together(team, cores, count);
    } else {
        for (int i = 0; i < count; i++)
            task(data, i, 0);
    }
    restore_denormals(mode);
}

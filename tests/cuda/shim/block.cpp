/* A block's threads, as fibers. A warp runs all the way to the next barrier before another starts,
 * and a lane all the way to the next shuffle, in order or in reverse. So a missing barrier lets a
 * thread read too early in one of the two orders, and their results differ. */
#include <cuda_runtime.h>

#include <sys/mman.h>
#include <ucontext.h>

/* Its callers must assume that it changes every register that it may. */
#define SWITCHER static __attribute__((noipa, no_sanitize("address", "undefined")))

enum { LANES = 32, MOST_THREADS = 1024, STACK = 64 << 10 };
enum Wait { AT_SHUFFLE, AT_BARRIER, AT_END };

struct Fiber {
    void *resume[5]; /* for the compiler's own setjmp, which makes no system call */
    bool started;
    Wait wait;
    int line;
};

dim3 threadIdx, blockIdx, gridDim;

static Fiber fibers[MOST_THREADS], scheduler;
static float offered[LANES], shuffled[LANES];
static void (*block_body)(const void *);
static const void *block_data;

SWITCHER void jump(Fiber &to)
{
    __builtin_longjmp(to.resume, 1);
}

SWITCHER void pass(Fiber &from, Fiber &to)
{
    if (!__builtin_setjmp(from.resume))
        jump(to);
}

static void yield(Wait wait, int line)
{
    Fiber &me = fibers[threadIdx.x];
    me.wait = wait;
    me.line = line;
    pass(me, scheduler);
}

static void fiber_main()
{
    for (;;) {
        block_body(block_data);
        yield(AT_END, 0);
    }
}

SWITCHER void start(int thread)
{
    ucontext_t context;
    getcontext(&context);
    void *stack = mmap(NULL, STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    /* Staggered, or every stack's top would share one set of the cache. */
    context.uc_stack = {stack, 0, (size_t)STACK - thread % 64 * 192};
    makecontext(&context, fiber_main, 0);
    fibers[thread].started = true;
    if (!__builtin_setjmp(scheduler.resume))
        setcontext(&context);
}

static bool together(const Fiber *some, int count)
{
    return std::all_of(some, some + count, [&](const Fiber &fiber) {
        return fiber.wait == some->wait && fiber.line == some->line;
    });
}

static bool run_warp(int first, bool reversed)
{
    do {
        std::copy_n(offered, LANES, shuffled);
        for (int i = 0; i < LANES; i++) {
            threadIdx.x = first + (reversed ? LANES - 1 - i : i);
            if (fibers[threadIdx.x].started)
                pass(scheduler, fibers[threadIdx.x]);
            else
                start(threadIdx.x);
        }
        if (!together(fibers + first, LANES))
            return false;
    } while (fibers[first].wait == AT_SHUFFLE);
    return true;
}

bool shim_run_block(void (*body)(const void *), const void *data, int threads, bool reversed)
{
    block_body = body;
    block_data = data;
    do {
        for (int first = 0; first < threads; first += LANES)
            if (!run_warp(reversed ? threads - LANES - first : first, reversed))
                return false;
        if (!together(fibers, threads))
            return false;
    } while (fibers[0].wait == AT_BARRIER);
    return true;
}

void __syncthreads(int line)
{
    yield(AT_BARRIER, line);
}

void __syncwarp(int line)
{
    yield(AT_SHUFFLE, line);
}

float __shfl_xor_sync(unsigned, float value, int away, int line)
{
    int lane = threadIdx.x % LANES;
    offered[lane] = value;
    yield(AT_SHUFFLE, line);
    return shuffled[lane ^ away];
}

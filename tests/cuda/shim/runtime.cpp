/* CUDA's runtime, as awkward as it is allowed to be. A stream does nothing until it is waited for,
 * so the host must wait before it reads a result or reuses a buffer. New memory is full of NaNs.
 * The host cannot touch the card's memory; or under ASan, every block of it has exact bounds.
 *
 *   DYMEM_SHIM_REVERSED  run blocks, warps and lanes last to first
 *   DYMEM_SHIM_BYTES     how much memory the card has
 *   DYMEM_SHIM_FAULT     a kernel faults, which fails every later allocation and wait */
#include "engine/cuda/call.h"

#include <cuda_runtime.h>

#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <vector>

struct ShimNode {
    void (*kernel)(Call);
    Call call;
    unsigned blocks, threads;
};

struct ShimGraph {
    std::deque<ShimNode> nodes;
};

struct ShimStream {
    std::deque<const ShimGraph *> waiting;
    size_t done;
};

struct ShimEvent {
    ShimStream *stream;
    size_t after;
};

static std::mutex card; /* guards these, and block.cpp */
static std::map<void *, size_t> blocks;
static size_t bytes_used;
static bool faulted; /* as on a card, nothing works after a kernel has failed */

#ifdef __SANITIZE_ADDRESS__
constexpr bool SANITIZED = true;
#else
constexpr bool SANITIZED = false;
#endif

/* While one of these lives, the card is this thread's, and its memory is within reach. */
struct Access {
    std::lock_guard<std::mutex> lock{card};

    static void protect(int rights)
    {
        for (auto [block, size] : blocks)
            if (!SANITIZED)
                mprotect(block, size, rights);
    }

    Access()
    {
        protect(PROT_READ | PROT_WRITE);
    }

    ~Access()
    {
        protect(PROT_NONE);
    }
};

const char *cudaGetErrorString(cudaError_t status)
{
    static const char *const texts[] = {"no error", "out of memory", "invalid argument",
                                        "unspecified launch failure"};
    return texts[status];
}

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int)
{
    *properties = {"CPU shim", 9};
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned)
{
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, const void *)
{
    return cudaSuccess;
}

/* ---- Memory ---- */

cudaError_t cudaMalloc(void **block, size_t size)
{
    Access access;
    if (faulted)
        return cudaErrorLaunchFailure;
    const char *most = getenv("DYMEM_SHIM_BYTES");
    if (most && bytes_used + size > strtoull(most, NULL, 10))
        return cudaErrorMemoryAllocation;
    *block = SANITIZED
                 ? malloc(size)
                 : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(*block, 0xff, size);
    bytes_used += blocks[*block] = size;
    return cudaSuccess;
}

cudaError_t cudaFree(void *block)
{
    Access access;
    size_t size = blocks.at(block);
    blocks.erase(block);
    bytes_used -= size;
    SANITIZED ? free(block) : (void)munmap(block, size);
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **block, size_t size, unsigned)
{
    *block = memset(malloc(size), 0xff, size);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *block)
{
    free(block);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *block, int byte, size_t size, cudaStream_t)
{
    Access access;
    memset(block, byte, size);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, int, cudaStream_t)
{
    Access access;
    memcpy(to, from, size);
    return cudaSuccess;
}

/* ---- Graphs, which must be chains ---- */

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned)
{
    *graph = new ShimGraph;
    return cudaSuccess;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *launch)
{
    static_assert(sizeof(Call) <= 4096, "the most that a kernel's arguments may take");
    bool chained = graph->nodes.empty() ? count == 0 : count == 1 && *after == &graph->nodes.back();
    if (!chained || launch->gridDim.x == 0 || launch->blockDim.x % WARP)
        return cudaErrorInvalidValue;
    graph->nodes.push_back({(void (*)(Call))launch->func, *(const Call *)launch->kernelParams[0],
                            launch->gridDim.x, launch->blockDim.x});
    *node = &graph->nodes.back();
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *made, cudaGraph_t graph, unsigned)
{
    *made = new ShimGraph(*graph);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph)
{
    return cudaGraphDestroy(graph);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream)
{
    stream->waiting.push_back(graph);
    return cudaSuccess;
}

/* ---- Streams ---- */

static void run_thread(const void *data)
{
    const ShimNode *node = (const ShimNode *)data;
    node->kernel(node->call);
}

static void run_kernel(const ShimNode &node)
{
    bool reversed = getenv("DYMEM_SHIM_REVERSED");
    faulted |= getenv("DYMEM_SHIM_FAULT") != NULL;
    gridDim.x = node.blocks;
    for (unsigned i = 0; i < node.blocks && !faulted; i++) {
        blockIdx.x = reversed ? node.blocks - 1 - i : i;
        faulted = !shim_run_block(run_thread, &node, node.threads, reversed);
    }
}

static cudaError_t run_until(ShimStream *stream, size_t done)
{
    if (!stream)
        return cudaSuccess;
    Access access;
    for (; stream->done < done; stream->done++, stream->waiting.pop_front())
        for (const ShimNode &node : stream->waiting.front()->nodes)
            run_kernel(node);
    return faulted ? cudaErrorLaunchFailure : cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned)
{
    *stream = new ShimStream();
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return run_until(stream, stream ? stream->done + stream->waiting.size() : 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned)
{
    *event = new ShimEvent();
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    *event = {stream, stream->done + stream->waiting.size()};
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return run_until(event->stream, event->after);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    delete event;
    return cudaSuccess;
}

/* The loadable module: the kernels, and the Driver over CUDA's runtime. The tests compile this same
 * file against a shim, so it keeps to what tests/cuda/shim/cuda_runtime.h declares. */
#include "engine/cuda/driver.h"

#include "engine/cuda/kernels/linear.cuh"
#include "engine/cuda/kernels/lstm.cuh"
#include "engine/cuda/kernels/routines.cuh"
#include "engine/cuda/kernels/update.cuh"

#include <stdio.h>
#include <stdlib.h>

#define TRY(call)                                                                                  \
    if (Problem problem = problem_of(call))                                                        \
    return problem

struct Queue {
    cudaStream_t stream;
    cudaEvent_t marks[QUEUE_MARKS];
};

static Problem problem_of(cudaError_t status)
{
    if (status == cudaErrorMemoryAllocation)
        return OUT_OF_MEMORY;
    return status == cudaSuccess ? NULL : cudaGetErrorString(status);
}

/* Copies the next step out of the host's ring. That the GPU pulls it saves a step all its calls
 * into CUDA but one, and a hand-over between the copy engine and the cores. */
KERNEL(fetch_kernel, THREADS, 1)
{
    const Context &context = call.context;
    const int4 *from = (const int4 *)(context.ring + *context.slot * context.slot_size);
    int count = __ldcv(&((const Step *)from)->size) / STEP_ALIGN;
#pragma unroll 4
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS)
        ((int4 *)context.step)[i] = __ldcv(from + i);
}

/* By KernelName. */
static void (*const kernels[KERNEL_COUNT])(Call) = {
    fetch_kernel, routines_kernel,  linear_kernel,  linear_back_kernel,
    lstm_kernel,  lstm_back_kernel, measure_kernel, update_kernel};

static Problem open_card(char *name, size_t size)
{
    int version = 0;
    TRY(cudaDriverGetVersion(&version));
    if (version == 0)
        return "no NVIDIA driver is installed";
    cudaDeviceProp card;
    TRY(cudaGetDeviceProperties(&card, 0));
    if (card.major < 8)
        return "the card is older than compute capability 8.0";
    /* A sweep may have more waiting threads than the host has cores. */
    TRY(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    /* Loading every kernel now makes a card that cannot run them fail here, and not in a run. */
    cudaFuncAttributes attributes;
    for (auto kernel : kernels)
        TRY(cudaFuncGetAttributes(&attributes, (const void *)kernel));
    snprintf(name, size, "%s", card.name);
    return NULL;
}

/* ---- Memory. The calling thread's own stream keeps it clear of other runs' work. ---- */

static Problem clear(void *block, size_t size)
{
    TRY(cudaMemsetAsync(block, 0, size, cudaStreamPerThread));
    return problem_of(cudaStreamSynchronize(cudaStreamPerThread));
}

static Problem allocate(void **block, size_t size)
{
    TRY(cudaMalloc(block, size));
    return clear(*block, size);
}

static Problem copy(void *to, const void *from, size_t size)
{
    TRY(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, cudaStreamPerThread));
    return problem_of(cudaStreamSynchronize(cudaStreamPerThread));
}

/* With unified addressing, which every supported card has, one pointer serves both sides. */
static Problem pin(void **block, size_t size)
{
    return problem_of(cudaHostAlloc(block, size, cudaHostAllocMapped));
}

static void release(void *block)
{
    cudaFree(block);
}

static void unpin(void *block)
{
    cudaFreeHost(block);
}

/* ---- Graphs. They are built, not captured, so no other thread's calls can spoil one. ---- */

static Problem add_chain(cudaGraph_t graph, const Call *calls, int count)
{
    cudaGraphNode_t last = NULL;
    for (const Call *call = calls; call < calls + count; call++) {
        void *arguments[] = {(void *)call};
        cudaKernelNodeParams launch = {};
        launch.func = (void *)kernels[call->kernel];
        launch.gridDim = dim3(call->blocks);
        launch.blockDim = dim3(call->kernel == KERNEL_ROUTINES ? EXAMPLE_THREADS : THREADS);
        launch.kernelParams = arguments;
        cudaGraphNode_t before = last;
        TRY(cudaGraphAddKernelNode(&last, graph, before ? &before : NULL, before ? 1 : 0, &launch));
    }
    return NULL;
}

static Problem graph_new(Graph **made, const Call *calls, int count)
{
    cudaGraph_t graph;
    TRY(cudaGraphCreate(&graph, 0));
    Problem problem = add_chain(graph, calls, count);
    if (!problem)
        problem = problem_of(cudaGraphInstantiateWithFlags((cudaGraphExec_t *)made, graph, 0));
    cudaGraphDestroy(graph);
    return problem;
}

static void graph_free(Graph *graph)
{
    cudaGraphExecDestroy((cudaGraphExec_t)graph);
}

/* ---- Queues ---- */

static Problem queue_new(Queue **made)
{
    Queue *queue = *made = (Queue *)calloc(1, sizeof(Queue));
    if (!queue)
        return OUT_OF_MEMORY;
    TRY(cudaStreamCreateWithFlags(&queue->stream, cudaStreamNonBlocking));
    for (cudaEvent_t &event : queue->marks)
        TRY(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming));
    return NULL;
}

static void queue_free(Queue *queue)
{
    for (cudaEvent_t event : queue->marks)
        if (event)
            cudaEventDestroy(event);
    if (queue->stream)
        cudaStreamDestroy(queue->stream);
    free(queue);
}

static Problem submit(Queue *queue, Graph *graph)
{
    return problem_of(cudaGraphLaunch((cudaGraphExec_t)graph, queue->stream));
}

static Problem mark(Queue *queue, int which)
{
    return problem_of(cudaEventRecord(queue->marks[which], queue->stream));
}

static Problem await_mark(Queue *queue, int which)
{
    return problem_of(cudaEventSynchronize(queue->marks[which]));
}

static Problem await_all(Queue *queue)
{
    return queue->stream ? problem_of(cudaStreamSynchronize(queue->stream)) : NULL;
}

extern "C" __attribute__((visibility("default"))) const Driver dymem_cuda_driver = {
    DYMEM_VERSION, sizeof(Call), open_card, allocate,   clear,  copy, pin,        release,  unpin,
    graph_new,     graph_free,   queue_new, queue_free, submit, mark, await_mark, await_all};

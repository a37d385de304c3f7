/* As much of CUDA as engine/cuda/module.cu uses, for a C++ compiler and no GPU. A kernel that needs
 * anything more fails to compile against it. runtime.cpp and block.cpp say what each part checks.
 */
#pragma once

#include <algorithm>
#include <cstddef>

#define __global__
#define __device__
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
#define __grid_constant__
#define __shared__ static /* one block runs at a time */

/* ---- For kernels ---- */

struct float2 {
    float x, y;
};

struct alignas(16) float4 {
    float x, y, z, w;
};

struct alignas(16) int4 {
    int x, y, z, w;
};

struct dim3 {
    unsigned x;
    dim3(unsigned size = 1) : x(size) {}
};

extern dim3 threadIdx, blockIdx, gridDim;

using std::max;
using std::min;

inline float2 make_float2(float x, float y)
{
    return {x, y};
}

inline float4 make_float4(float x, float y, float z, float w)
{
    return {x, y, z, w};
}

template <class T> T __ldcv(const T *from)
{
    return *from;
}

/* Only for integers: with floats, results would not repeat. */
inline void atomicAdd(unsigned long long *to, unsigned long long amount)
{
    *to += amount;
}

void __syncthreads(int line = __builtin_LINE());
void __syncwarp(int line = __builtin_LINE());
float __shfl_xor_sync(unsigned mask, float value, int away, int line = __builtin_LINE());

/* Runs one block of a kernel. False if its threads did not all meet at each barrier or shuffle. */
bool shim_run_block(void (*body)(const void *), const void *data, int threads, bool reversed);

/* ---- For the host ---- */

enum cudaError_t {
    cudaSuccess,
    cudaErrorMemoryAllocation,
    cudaErrorInvalidValue,
    cudaErrorLaunchFailure
};
enum { cudaDeviceScheduleYield, cudaHostAllocMapped, cudaStreamNonBlocking, cudaMemcpyDefault };
enum { cudaEventBlockingSync = 1, cudaEventDisableTiming = 2 };

typedef struct ShimStream *cudaStream_t;
typedef struct ShimEvent *cudaEvent_t;
typedef struct ShimGraph *cudaGraph_t, *cudaGraphExec_t;
typedef struct ShimNode *cudaGraphNode_t;
constexpr cudaStream_t cudaStreamPerThread = nullptr;

struct cudaDeviceProp {
    const char *name;
    int major;
};

struct cudaFuncAttributes {
};

struct cudaKernelNodeParams {
    void *func;
    dim3 gridDim, blockDim;
    void **kernelParams;
};

const char *cudaGetErrorString(cudaError_t status);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *card, int device);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel);

cudaError_t cudaMalloc(void **block, size_t size);
cudaError_t cudaFree(void *block);
cudaError_t cudaHostAlloc(void **block, size_t size, unsigned flags);
cudaError_t cudaFreeHost(void *block);
cudaError_t cudaMemsetAsync(void *block, int byte, size_t size, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, int kind, cudaStream_t stream);

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *launch);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *made, cudaGraph_t graph, unsigned flags);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph);
cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventDestroy(cudaEvent_t event);

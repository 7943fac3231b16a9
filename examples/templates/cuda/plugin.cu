/* The sum of an i32 vector. Warps reduce with shuffles, and each block adds its total atomically.
 */
#include <seam/kit/cuda.h>
#include <seam/tensor.h>

constexpr int block_threads = 128, items_per_thread = 8;

__global__ void sum(const int *in, int64_t n, int64_t stride, int *total) {
    SEAM_SHARED(int[block_threads / 32], warp_sums);

    int mine = 0;
    const int64_t step = int64_t(gridDim.x) * blockDim.x;
    for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step) {
        mine += in[i * stride];
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        mine += __shfl_xor_sync(0xFFFFFFFF, mine, distance);
    }
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = mine;
    __syncthreads();

    if (threadIdx.x == 0) {
        for (int warp = 1; warp < block_threads / 32; warp++) mine += warp_sums[warp];
        atomicAdd(total, mine);
    }
}

/* Sees types, shapes, strides and parameters, but no data. Decline whatever `launch` cannot do. */
static bool supports(void *, const seam_call *call) {
    return strcmp(call->op, "reduce") == 0 && seam_is(call, "combine", "sum") &&
           !seam_int(call, "has_init") && call->inputs[0].ndim == 1 &&
           seam_type_of(&call->inputs[0]) == SEAM_I32 &&
           seam_type_of(&call->outputs[0]) == SEAM_I32;
}

/* The tensors are already on the device, and the output is full of garbage. */
static cudaError_t launch(seam_cuda *cuda, const seam_call *call) {
    const DLTensor *input = &call->inputs[0];
    const int *in = static_cast<const int *>(seam_data(input));
    int *total = static_cast<int *>(seam_data(&call->outputs[0]));
    const int64_t n = input->shape[0];
    const int64_t enough = 1 + n / (block_threads * items_per_thread);
    const int64_t most = 16 * cuda->properties.multiProcessorCount;
    const unsigned blocks = enough < most ? enough : most;

    if (const cudaError_t error = cudaMemsetAsync(total, 0, sizeof *total, cuda->stream)) {
        return error;
    }
    SEAM_LAUNCH(sum, blocks, block_threads, 0, cuda->stream, in, n, input->strides[0], total);
    return cudaSuccess;
}

const seam_plugin *seam_plugin_entry(void) {
    return seam_cuda_plugin("@NAME@" SEAM_CUDA_SUFFIX, supports, launch);
}

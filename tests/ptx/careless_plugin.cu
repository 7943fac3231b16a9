// A sum of i32 in plain CUDA, with the mistake that the environment variable MISTAKE names.
#include <seam/kit/cuda.h>
#include <seam/tensor.h>

#include <string>

enum Mistake { none, barrier, bound, start };

__global__ void sum(const int *in, int64_t count, int *total, Mistake mistake) {
    __shared__ int sums[64];
    int mine = 0;
    for (int64_t i = 64 * blockIdx.x + threadIdx.x; i < count + (mistake == bound); i += 128) {
        mine += in[i] * (i < count ? 1 : mistake == start); // named: bound
    }
    sums[threadIdx.x] = mine; // named: barrier
    if (mistake != barrier) __syncthreads();
    if (threadIdx.x < 32) atomicAdd(total, mine + sums[threadIdx.x + 32]); // named: barrier start
}

__global__ void linger(int *total, bool hangs) {
    while (hangs && blockIdx.x == gridDim.x - 1) atomicAdd(total, 1);
}

static bool supports(void *, const seam_call *call) {
    const DLTensor *input = &call->inputs[0];
    if (strcmp(call->op, "total") == 0) return seam_is_dense(input);
    return strcmp(call->op, "reduce") == 0 && seam_is(call, "combine", "sum") &&
           !seam_int(call, "has_init") && input->ndim == 1 && seam_is_dense(input) &&
           seam_type_of(input) == SEAM_I32 && seam_type_of(&call->outputs[0]) == SEAM_I32;
}

static cudaError_t launch(seam_cuda *cuda, const seam_call *call) {
    const std::string name = getenv("MISTAKE") ? getenv("MISTAKE") : "";
    const Mistake mistake = name == "barrier" ? barrier
                            : name == "bound" ? bound
                            : name == "start" ? start
                                              : none;
    int *total = static_cast<int *>(seam_data(&call->outputs[0]));
    if (mistake != start) cudaMemsetAsync(total, 0, sizeof *total, cuda->stream);
    sum<<<2, 64, 0, cuda->stream>>>(static_cast<const int *>(seam_data(&call->inputs[0])),
                                    call->inputs[0].shape[0], total, mistake);
    if (name == "waste") linger<<<INT32_MAX, 1024, 0, cuda->stream>>>(total, false);
    if (name == "hang") linger<<<100, 1024, 0, cuda->stream>>>(total, true);
    return cudaSuccess;
}

SEAM_OPERATIONS("total");

const seam_plugin *seam_plugin_entry(void) {
    seam_plugin *plugin = seam_cuda_plugin("careless", supports, launch);
    if (getenv("WITHOUT_DESCRIBE")) plugin->describe = nullptr;
    return plugin;
}

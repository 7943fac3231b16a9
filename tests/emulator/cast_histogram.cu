/* The usual histogram, which is right on a GPU because casts saturate there. It casts f32 samples
 * to int and f64 samples to unsigned. */
#include <cuda_fp16.h>
#include <seam/kit/cuda.h>
#include <seam/tensor.h>

namespace {

__device__ int bin_of(float x, int bins) { return min(max((int)x, 0), bins - 1); }
__device__ int bin_of(double x, int bins) { return min((unsigned)x, bins - 1U); }

template <class T>
__global__ void histogram(const T *samples, long n, T low, T scale, int bins, unsigned *counts) {
    for (long i = threadIdx.x; i < n; i += blockDim.x) {
        atomicAdd(counts + bin_of((samples[i] - low) * scale, bins), 1);
    }
}

bool supports(void *, const seam_call *call) {
    const seam_type type = seam_type_of(call->inputs);
    return strcmp(call->op, "histogram") == 0 && (type == SEAM_F32 || type == SEAM_F64) &&
           call->inputs[0].ndim <= 2 && seam_is_dense(call->inputs) &&
           seam_is(call, "outside", "clamp") && seam_is(call, "nan", "none");
}

template <class T>
cudaError_t launch_as(cudaStream_t stream, const seam_call *call) {
    const int bins = seam_int(call, "bins");
    const double low = seam_real(call, "min"), width = seam_real(call, "max") - low;
    auto *counts = static_cast<unsigned *>(seam_data(call->outputs));
    cudaMemsetAsync(counts, 0, bins * sizeof *counts, stream);
    SEAM_LAUNCH(histogram<T>, 1, 32, 0, stream, static_cast<const T *>(seam_data(call->inputs)),
                seam_element_count(call->inputs), T(low), T(bins / width), bins, counts);
    return cudaSuccess;
}

cudaError_t launch(seam_cuda *cuda, const seam_call *call) {
    const bool is_f32 = seam_type_of(call->inputs) == SEAM_F32;
    return (is_f32 ? launch_as<float> : launch_as<double>)(cuda->stream, call);
}

} // namespace

/* Compiled, and never launched. */
__global__ void atomics(float *real, __half *small, int64_t *exact, long long *wide, int *narrow) {
    atomicAdd(real, 1);
    atomicAdd(small, __half(1));
    atomicMax(wide, 1);
    atomicCAS_block(narrow, 0, 1);
    atomicMax(real, 1);        // lacking
    atomicMin_block(exact, 1); // lacking
    atomicAdd(wide, 1);        // lacking
    atomicInc(narrow, 1);      // lacking
    atomicCAS(real, 0, 1);     // lacking
}

const seam_plugin *seam_plugin_entry(void) {
    return seam_cuda_plugin("casts" SEAM_CUDA_SUFFIX, supports, launch);
}

// copy: the benchmarks' roof. Each thread has four 16-byte loads in flight before its first store.
#include "../blocks/load.cuh"

namespace impl {
namespace {

__global__ void __launch_bounds__(tuning::threads)
    copy_kernel(const u8 *source, i64 count, u8 *target) {
    const Worker worker = worker_in(blockIdx.x, gridDim.x);
    const bool aligned = is_vector_aligned(source) && is_vector_aligned(target);
    const i64 vectors = aligned ? count / vector_bytes : 0;
    sweep(
        vectors, worker, [&](i64 i) { return reinterpret_cast<const uint4 *>(source)[i]; },
        [&](uint4 vector, i64 i) { reinterpret_cast<uint4 *>(target)[i] = vector; });
#pragma unroll 1
    for (i64 i = vectors * vector_bytes + worker.index; i < count; i += worker.count) {
        target[i] = source[i];
    }
}

} // namespace

void run_copy(Job &job) {
    const i64 count = job.call.inputs[0].shape[0];
    if (job.planning || count == 0) return;
    constexpr int items = tuning::sweep_loads * vector_bytes;
    const int threads = tuning::block_threads(job, count, items);
    SEAM_LAUNCH(copy_kernel, divide_up(count, threads * items), threads, 0, job.stream,
                job.data<u8>(job.call.inputs[0]), count, job.data<u8>(job.call.outputs[0]));
}

} // namespace impl

// gather: copies the elements, or whole slices, that the indices pick.
//
// Threads follow the output, so that stores and the loads of indices coalesce. Each has four
// indices in flight, and then four elements. Where an index picks a contiguous slice, that moves in
// units of up to 16 bytes, whatever its type.
#include "../blocks/indexing.cuh"

namespace impl {
namespace {

struct Gather {
    JointLayout<2> layout; // of the cells and the indices
    const char *values, *indices;
    i64 stride;
    int index_size;
};

template <class Unit>
__global__ void __launch_bounds__(tuning::threads)
    gather_kernel(const __grid_constant__ Gather plan, Unit *output) {
    constexpr int items = tuning::sweep_loads;
    const i64 first = i64{blockIdx.x} * blockDim.x * items + threadIdx.x;
    i64 cells[items], indices[items];
#pragma unroll
    for (int i = 0; i < items; i++) {
        const auto at = plan.layout.offsets(smaller(first + i * blockDim.x, plan.layout.count - 1));
        cells[i] = at.item[0];
        indices[i] = read_integer(plan.indices + at.item[1], plan.index_size);
    }
    Unit units[items];
#pragma unroll
    for (int i = 0; i < items; i++) {
        units[i] =
            *reinterpret_cast<const Unit *>(plan.values + cells[i] + indices[i] * plan.stride);
    }
#pragma unroll
    for (int i = 0; i < items; i++) {
        if (first + i * blockDim.x < plan.layout.count) output[first + i * blockDim.x] = units[i];
    }
}

} // namespace

void run_gather(Job &job) {
    const DLTensor &output = job.call.outputs[0];
    if (job.planning || seam_element_count(&output) == 0) return;
    const Indexing picks(job, view_of(job, job.call.inputs[0]), output);
    Gather plan = {JointLayout<2>({picks.cells, picks.indices}), picks.cells.data,
                   picks.indices.data, picks.stride, picks.indices.size};
    const i64 offsets = address_bits(plan.values) | address_bits(job.data(output)) | plan.stride;
    with_unit(plan.layout.widen(picks.cells.size, 1, offsets), [&](auto unit) {
        using Unit = decltype(unit);
        const int threads = tuning::block_threads(job, plan.layout.count, tuning::sweep_loads);
        SEAM_LAUNCH(gather_kernel<Unit>,
                    divide_up(plan.layout.count, threads * tuning::sweep_loads), threads, 0,
                    job.stream, plan, job.data<Unit>(output));
    });
}

} // namespace impl

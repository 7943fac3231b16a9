// scan_by_key: a scan that starts afresh with each run of equal keys.
//
// It is a single pass with decoupled look-back (blocks/segments.cuh). Results go back through
// shared memory, so that the stores coalesce as the loads did.
#include "scan_by_key.cuh"

namespace impl {
namespace {

template <class Fold>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::segment_resident<typename Fold::Value>)
    scan_segments_kernel(const __grid_constant__ Segments<Fold> plan, const Integers keys,
                         bool exclusive, char *output, i64 vector_tiles) {
    SEAM_SHARED(SegmentTile<Fold>, shared);
    const i64 tile = shared.load(plan);
    mark_ends(keys, plan.sequence, tile, shared.ends);
    shared.scan(plan, exclusive);
    __syncthreads();

    plan.fold.with_result([&](auto type) {
        using Result = decltype(type);
        Result *results = reinterpret_cast<Result *>(output);
        if (tile < vector_tiles) {
            store_slots<Result, vector_items<Result>>(plan.sequence, tile, plan.fold, shared.values,
                                                      results);
        } else {
            store_slots<Result, 1>(plan.sequence, tile, plan.fold, shared.values, results);
        }
    });
}

} // namespace

void scan_segments(Job &job, const FoldCall &call, const DLTensor &values, Integers keys) {
    if (seam_element_count(&values) == 0) return;
    const DLTensor &output = job.call.outputs[0];
    const bool over_keys = seam_is(&job.call, "in_place", "keys");
    with_fold(call, [&](auto fold) {
        const auto plan = plan_segments(job, fold, values, call.axis, over_keys);
        if (job.planning) return;
        SEAM_LAUNCH(scan_segments_kernel<decltype(fold)>, plan.sequence.tiles(),
                    plan.sequence.threads, 0, job.stream, plan, keys, call.exclusive,
                    job.data(output), plan.sequence.vector_tiles(output));
    });
}

void run_scan_by_key(Job &job) {
    const DLTensor *inputs = job.call.inputs;
    const FoldCall call(job.call, inputs[1], job.call.outputs[0]);
    if (accept_fold(job, call)) scan_segments(job, call, inputs[1], integers_of(job, inputs[0]));
}

} // namespace impl

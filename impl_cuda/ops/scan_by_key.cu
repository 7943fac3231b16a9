// scan_by_key: a scan that starts afresh with each run of equal keys.
//
// It is a single pass with decoupled look-back (blocks/segments.cuh). Results go back through
// shared memory, so that the stores coalesce as the loads did.
#include "scan_by_key.cuh"

namespace impl {
namespace {

template <class Fold>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::segment_resident<typename Fold::Value>)
    scan_segments_kernel(const Segments<Fold> plan, bool exclusive) {
    using Tile = SegmentTile<Fold>;
    SEAM_SHARED(Tile, tile);
    auto running = tile.load_and_scan(plan).value;
    int slot = Tile::first_blocked_slot(plan);
#pragma unroll 1
    for (int item = 0; item < plan.items; item++, slot += plan.columns) {
        const auto inclusive = plan.fold(running, tile.values[slot]);
        tile.values[slot] = exclusive ? running : inclusive;
        running = tile.ends[slot] == End::none ? inclusive : plan.fold.identity();
    }
    __syncthreads();

    Cursor at = tile.cursor(plan, plan.output, Tile::row(plan));
    const int steps = Tile::depth(plan);
#pragma unroll 1
    for (int item = 0; item < plan.items && at.is_inside(); item++, at.advance(steps)) {
        plan.fold.store(at.address(at.index), tile.values[item * blockDim.x + threadIdx.x]);
    }
}

template <class Fold>
void launch(const Job &job, const Segments<Fold> &plan, bool exclusive) {
    if (job.planning) return;
    SEAM_LAUNCH(scan_segments_kernel<Fold>, plan.tiles, plan.threads, 0, job.stream, plan,
                exclusive);
}

} // namespace

void scan_segments(Job &job, const FoldCall &call, const DLTensor &values, Keys keys) {
    if (seam_element_count(&values) == 0) return;
    const Lines input = lines_of(job, values, call.axis);
    const Lines output = lines_of(job, job.call.outputs[0], call.axis);
    const bool over_keys = seam_is(&job.call, "in_place", "keys");
    with_fold(call, [&](auto fold) {
        launch(job, plan_segments(job, fold, input, output, keys, over_keys), call.exclusive);
    });
}

void run_scan_by_key(Job &job) {
    const DLTensor &values = job.call.inputs[1];
    const FoldCall call(job.call, values, job.call.outputs[0]);
    if (accept_fold(job, call)) scan_segments(job, call, values, keys_of(job, job.call.inputs[0]));
}

} // namespace impl

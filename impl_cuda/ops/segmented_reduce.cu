// segmented_reduce: combines the elements between each offset and the next.
//
// Work is shared out by elements and not by segments, so one huge segment beside a million tiny
// ones keeps every thread equally busy. It is the single-pass segmented scan of
// blocks/segments.cuh, and the last result of each segment is written out. A small launch first
// gives every segment the value of an empty one, and finds the offset at which each tile starts, so
// that no thread has far to search.
#include "../blocks/segments.cuh"

namespace impl {
namespace {

struct Boundaries {
    Integers offsets;
    i64 count;
    i64 *after_tile_start; // for each tile and one more: the first offset above its first index

    // The first offset above `index`, if none before `low` is and all from `high` on are. The
    // nearer to `low` it lies, the sooner it is found.
    DEVICE i64 first_above(i64 index, i64 low, i64 high) const {
        for (i64 reach = 1; low < high; reach *= 2) {
            const i64 probe = low + smaller(reach - 1, (high - low) / 2);
            if (static_cast<i64>(offsets[probe]) > index) {
                high = probe;
            } else {
                low = probe + 1;
            }
            reach = smaller(reach, high);
        }
        return low;
    }
};

// Steps through the positions of a sequence, and knows which segment each is in.
class SegmentWalk {
public:
    DEVICE SegmentWalk(const Boundaries &boundaries, const Sequence &sequence, i64 tile, int offset)
        : boundaries_(boundaries), length_(sequence.length.value) {
        const i64 first = tile * sequence.tile_positions();
        index_ = sequence.index_at(first + offset);
        const i64 *known = boundaries.after_tile_start + tile;
        const bool bounded = index_ <= sequence.index_at(first + sequence.tile_positions());
        seek(index_ >= sequence.index_at(first) ? known[0] : 0,
             bounded ? known[1] : boundaries.count);
    }

    // What lies before the first offset or after the last is scanned too, and belongs to nothing.
    DEVICE bool is_in_segment() const { return next_ > 0 && next_ < boundaries_.count; }
    DEVICE i64 segment() const { return next_ - 1; }
    DEVICE bool is_at_end() const { return index_ + 1 == end_; }

    DEVICE void advance() {
        if (++index_ < end_) return;
        if (index_ == length_) index_ = 0;
        seek(index_ == 0 ? 0 : next_ + 1, boundaries_.count);
    }

private:
    const Boundaries &boundaries_;
    i64 length_, index_;
    i64 next_, end_; // the first offset above the index: its number and its value

    DEVICE void seek(i64 low, i64 high) {
        next_ = boundaries_.first_above(index_, low, high);
        end_ = next_ < boundaries_.count ? static_cast<i64>(boundaries_.offsets[next_]) : length_;
    }
};

template <class Fold>
__global__ void __launch_bounds__(tuning::threads)
    clear_segments_kernel(const Fold empty, char *output, i64 results, const Sequence sequence,
                          i64 tile_starts, const Boundaries boundaries) {
    const Worker worker = worker_in(blockIdx.x, gridDim.x);
    empty.with_result([&](auto type) {
#pragma unroll 1
        for (i64 i = worker.index; i < results; i += worker.count) {
            reinterpret_cast<decltype(type) *>(output)[i] = empty.result(empty.init, type);
        }
    });
#pragma unroll 1
    for (i64 tile = worker.index; tile < tile_starts; tile += worker.count) {
        const i64 index = sequence.index_at(tile * sequence.tile_positions());
        boundaries.after_tile_start[tile] = boundaries.first_above(index, 0, boundaries.count);
    }
}

template <class Fold>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::segment_resident<typename Fold::Value>)
    reduce_offsets_kernel(const __grid_constant__ Segments<Fold> plan,
                          const __grid_constant__ Boundaries boundaries, char *output) {
    SEAM_SHARED(SegmentTile<Fold>, shared);
    const Sequence &sequence = plan.sequence;
    const i64 tile = shared.load(plan);
    const Stretch stretch(sequence);
    const SegmentWalk start(boundaries, sequence, tile, stretch.first_position);
    if ((threadIdx.x & (stretch.columns - 1)) == 0) {
        SegmentWalk walk = start;
#pragma unroll 1
        for (int item = 0; item < stretch.items; item++, walk.advance()) {
            shared.ends[stretch.first_position + item] = walk.is_at_end() ? End::line : End::none;
        }
    }
    shared.scan(plan);

    plan.fold.with_result([&](auto type) {
        auto *results = reinterpret_cast<decltype(type) *>(output);
        SegmentWalk walk = start;
#pragma unroll 1
        for (int item = 0; item < stretch.items; item++, walk.advance()) {
            if (!walk.is_at_end() || !walk.is_in_segment()) continue;
            const i64 line = sequence.place(tile, stretch.slot(item)).line;
            if (line >= sequence.lines) continue;
            results[sequence.dense_index({line, walk.segment()}, boundaries.count - 1)] =
                plan.fold.result(shared.values[stretch.slot(item)], type);
        }
    });
}

// With no tiles, there is no sequence.
void clear_segments(const Job &job, FoldCall call, const Sequence &sequence, i64 tiles,
                    const Boundaries &boundaries) {
    if (job.planning) return;
    const DLTensor &output = job.call.outputs[0];
    const i64 results = seam_element_count(&output), tile_starts = tiles > 0 ? tiles + 1 : 0;
    const tuning::Grid grid =
        tuning::sweep_grid(job, larger(results, tile_starts * tuning::reduce_items));
    call.length = 0;
    with_fold(call, [&](auto empty) {
        SEAM_LAUNCH(clear_segments_kernel<decltype(empty)>, grid.blocks, grid.threads, 0,
                    job.stream, empty, job.data(output), results, sequence, tile_starts,
                    boundaries);
    });
}

} // namespace

void run_segmented_reduce(Job &job) {
    const DLTensor &values = job.call.inputs[0], &offsets = job.call.inputs[1];
    const DLTensor &output = job.call.outputs[0];
    const FoldCall call(job.call, values, output);
    if (!accept_fold(job, call) || seam_element_count(&output) == 0) return;
    Boundaries boundaries = {integers_of(job, offsets), offsets.shape[0], nullptr};
    if (call.length == 0) return clear_segments(job, call, {}, 0, boundaries);

    with_fold(call, [&](auto fold) {
        const auto plan = plan_segments(job, fold, values, call.axis);
        const i64 tiles = plan.sequence.tiles();
        boundaries.after_tile_start = job.take_scratch<i64>(tiles + 1);
        if (job.planning) return;
        clear_segments(job, call, plan.sequence, tiles, boundaries);
        SEAM_LAUNCH(reduce_offsets_kernel<decltype(fold)>, tiles, plan.sequence.threads, 0,
                    job.stream, plan, boundaries, job.data(output));
    });
}

} // namespace impl

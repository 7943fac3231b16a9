// Reduces many lines at once, in one launch, whatever their number and length.
//
// Threads fold their shares in registers, then shuffles and shared memory combine a block. Where
// several blocks share a line, the last one to finish combines their results in a fixed order, so
// float sums repeat from run to run.
//
// A Reducer is a commutative operator (see warp.cuh) that also has
//     Value fold(i64 line, Worker worker)   the worker's share of a line
//     void finish(i64 line, Value value)    writes a line's result
#pragma once

#include "layout.cuh"
#include "load.cuh"
#include "warp.cuh"

#include <cstdlib>

namespace impl {

// A block is `along` threads on each of `across` lines, both powers of two.
struct ReduceShape {
    i64 lines;
    int along;
    int across;
    bool side_by_side; // neighbouring threads take neighbouring lines, not neighbouring elements
    int parts;         // blocks that share a line
};

inline ReduceShape reduce_shape(const Job &job, i64 lines, i64 length, bool side_by_side = false) {
    const int most = job.small_tiles ? 2 * warp_size : tuning::threads;
    const i64 workers = divide_up(length, tuning::reduce_items);
    const int least_across = side_by_side ? power_of_two_for(lines, warp_size) : 1;
    const int along = power_of_two_for(workers, most / least_across);
    const int across = power_of_two_for(larger(lines, warp_size / along), most / along);
    const i64 room = tuning::grid_limit(job, tuning::reduce_blocks) / divide_up(lines, across);
    const int parts = static_cast<int>(clamp(divide_up(workers, along), 1, room));
    return {lines, along, across, side_by_side, parts};
}

// Threads lie along whichever of the two directions has the shorter stride, to coalesce loads.
inline ReduceShape reduce_shape(const Job &job, const Lines &lines) {
    const bool side_by_side =
        lines.count() > 1 && std::llabs(lines.starts.strides[0]) < std::llabs(lines.stride);
    return reduce_shape(job, lines.count(), lines.length, side_by_side);
}

// Leaves each line's result in its first thread. May contain a barrier.
template <class Op, class T>
DEVICE T block_reduce(T value, const Op &op, const ReduceShape &shape, bool first, T *shared) {
    const int spacing = shape.side_by_side ? shape.across : 1;
    const int span = spacing * shape.along;
    value = warp_reduce(value, op, spacing, span < warp_size ? span : warp_size);
    const int step = spacing > warp_size ? spacing : warp_size;
    if (span <= step) return value;

    shared[threadIdx.x] = value;
    __syncthreads();
#pragma unroll 1
    for (int other = step; first && other < span; other += step) {
        value = op(value, shared[threadIdx.x + other]);
    }
    return value;
}

// Whether `expected` blocks have now arrived, this one last. If so, it sees all that they wrote.
DEVICE bool arrives_last(u32 *arrivals, u32 expected, bool &shared_answer) {
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        shared_answer = atomicAdd(arrivals, 1u) + 1 == expected;
        __threadfence();
    }
    __syncthreads();
    return shared_answer;
}

template <class T>
struct ReduceStorage {
    T values[tuning::threads];
    bool last;
};

template <class Reducer>
__global__ void __launch_bounds__(tuning::threads)
    reduce_kernel(const Reducer reducer, const ReduceShape shape, typename Reducer::Value *partials,
                  u32 *arrivals) {
    using T = typename Reducer::Value;
    SEAM_SHARED(ReduceStorage<T>, shared);
    const u32 thread = threadIdx.x;
    const int rank = shape.side_by_side ? thread / shape.across : thread % shape.along;
    const int member = shape.side_by_side ? thread % shape.across : thread / shape.along;
    const i64 group = blockIdx.x / shape.parts;
    const i64 part = blockIdx.x % shape.parts;
    const i64 line = group * shape.across + member;
    const bool active = line < shape.lines, first = active && rank == 0;

    const Worker worker = {part * shape.along + rank, i64{shape.parts} * shape.along};
    T value = active ? reducer.fold(line, worker) : reducer.identity();
    value = block_reduce(value, reducer, shape, first, shared.values);
    if (shape.parts > 1) {
        if (first) partials[part * shape.lines + line] = value;
        if (!arrives_last(arrivals + group, shape.parts, shared.last)) return;
        value = reducer.identity();
#pragma unroll 2
        for (i64 other = rank; active && other < shape.parts; other += shape.along) {
            value = reducer(value, partials[other * shape.lines + line]);
        }
        value = block_reduce(value, reducer, shape, first, shared.values);
    }
    if (first) reducer.finish(line, value);
}

template <class Reducer>
void reduce_lines(Job &job, const Reducer &reducer, const ReduceShape &shape) {
    const i64 groups = divide_up(shape.lines, shape.across);
    const bool split = shape.parts > 1;
    auto *partials =
        job.take_scratch<typename Reducer::Value>(split ? shape.parts * shape.lines : 0);
    u32 *arrivals = job.take_zeroed_scratch<u32>(split ? groups : 0);
    if (job.planning) return;
    SEAM_LAUNCH(reduce_kernel<Reducer>, groups * shape.parts, shape.along * shape.across, 0,
                job.stream, reducer, shape, partials, arrivals);
}

// Makes a choice among elements commutative: the higher score wins, then the lower payload.
template <class Score>
struct Candidate {
    Score score;
    u64 payload;

    template <class Shuffle>
    DEVICE Candidate shuffled(Shuffle shuffle) const {
        return {shuffle(score), shuffle(payload)};
    }
};

template <class Score>
struct Best {
    using Value = Candidate<Score>;
    DEVICE Value identity() const { return {0, ~u64{0}}; }
    DEVICE Value operator()(Value a, Value b) const {
        return b.score > a.score || (b.score == a.score && b.payload < a.payload) ? b : a;
    }
};

} // namespace impl

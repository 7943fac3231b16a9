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

    i64 groups() const { return divide_up(lines, across); }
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
inline bool lie_side_by_side(const Lines &lines) {
    return lines.count() > 1 && std::llabs(lines.starts.strides[0]) < std::llabs(lines.stride);
}

inline ReduceShape reduce_shape(const Job &job, const Lines &lines) {
    return reduce_shape(job, lines.count(), lines.length, lie_side_by_side(lines));
}

// What this thread works on.
struct LineShare {
    int rank;   // among its line's threads in this block
    int member; // the line, among those of this block
    u32 group, part;
    i64 line;
    bool active, first;

    DEVICE explicit LineShare(const ReduceShape &shape)
        : rank(shape.side_by_side ? threadIdx.x / shape.across : threadIdx.x % shape.along),
          member(shape.side_by_side ? threadIdx.x % shape.across : threadIdx.x / shape.along),
          group(blockIdx.x / shape.parts), part(blockIdx.x % shape.parts),
          line(i64{group} * shape.across + member), active(line < shape.lines),
          first(active && rank == 0) {}
};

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

// Where the blocks that share a line meet.
template <class T>
struct Partials {
    T *values;
    u32 *arrivals;
};

template <class T>
Partials<T> make_partials(Job &job, const ReduceShape &shape) {
    if (shape.parts == 1) return {nullptr, nullptr};
    return {job.take_scratch<T>(shape.parts * shape.lines),
            job.take_zeroed_scratch<u32>(shape.groups())};
}

// Combines the values of all the threads of each line, and returns whether this thread has the
// result. `shared` has room for a value from each thread. May contain barriers.
template <class Op, class T>
DEVICE bool grid_reduce(T &value, const Op &op, const ReduceShape &shape, const LineShare &share,
                        const Partials<T> &partials, T *shared) {
    SEAM_SHARED(bool, last);
    value = block_reduce(value, op, shape, share.first, shared);
    if (shape.parts == 1) return share.first;

    if (share.first) partials.values[share.part * shape.lines + share.line] = value;
    if (!arrives_last(partials.arrivals + share.group, shape.parts, last)) return false;
    value = op.identity();
#pragma unroll 2
    for (i64 other = share.rank; share.active && other < shape.parts; other += shape.along) {
        value = op(value, partials.values[other * shape.lines + share.line]);
    }
    value = block_reduce(value, op, shape, share.first, shared);
    return share.first;
}

template <class Reducer, int Resident, class T = typename Reducer::Value>
__global__ void LAUNCH_BOUNDS(tuning::threads, Resident)
    reduce_kernel(const __grid_constant__ Reducer reducer, const ReduceShape shape,
                  const Partials<T> partials) {
    SEAM_SHARED(T[tuning::threads], shared);
    const LineShare share(shape);
    const Worker worker = {i64{share.part} * shape.along + share.rank,
                           i64{shape.parts} * shape.along};
    T value = share.active ? reducer.fold(share.line, worker) : reducer.identity();
    if (grid_reduce(value, reducer, shape, share, partials, shared)) {
        reducer.finish(share.line, value);
    }
}

template <int Resident = tuning::reduce_resident, class Reducer>
void reduce_lines(Job &job, const Reducer &reducer, const ReduceShape &shape) {
    const auto partials = make_partials<typename Reducer::Value>(job, shape);
    if (job.planning) return;
    SEAM_LAUNCH((reduce_kernel<Reducer, Resident>), shape.groups() * shape.parts,
                shape.along * shape.across, 0, job.stream, reducer, shape, partials);
}

// Makes a choice among elements commutative: the higher score wins, then the lower payload.
template <class Word, class Payload = u64>
struct Candidate {
    Word score;
    Payload payload;

    template <class Shuffle>
    DEVICE Candidate shuffled(Shuffle shuffle) const {
        return {shuffle(score), shuffle(payload)};
    }
};

template <class Word, class Payload = u64>
struct Best {
    using Value = Candidate<Word, Payload>;
    DEVICE Value identity() const { return {0, ~Payload{0}}; }
    DEVICE Value operator()(Value a, Value b) const {
        return b.score > a.score || (b.score == a.score && b.payload < a.payload) ? b : a;
    }
};

} // namespace impl

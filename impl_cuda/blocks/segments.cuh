// A single-pass segmented scan over a tensor of any shape and layout (see sequence.cuh).
//
// Global memory is accessed "striped", with neighbouring threads on neighbouring slots. The scan
// itself is "blocked", with each thread on `items` consecutive positions of one column.
#pragma once

#include "fold_call.cuh"
#include "look_back.cuh"
#include "scan.cuh"
#include "sequence.cuh"

namespace impl {

// What a stretch of elements leaves to those after it.
template <class T>
struct Run {
    // Set in `ends` if a line ended in the stretch. The other bits then count from there.
    static constexpr u64 line_ended = u64{1} << 61;

    T value;  // the elements since the last end, combined
    u64 ends; // the segments that ended in the current line

    DEVICE i64 index() const { return static_cast<i64>(ends & ~line_ended); }

    template <class Shuffle>
    DEVICE Run shuffled(Shuffle shuffle) const {
        return {shuffle_with(value, shuffle), shuffle(ends)};
    }
};

template <class T>
struct Wire<Run<T>> {
    static constexpr int words = 1 + Wire<T>::words;
    static DEVICE void encode(Run<T> run, u64 *payloads) {
        payloads[0] = run.ends;
        Wire<T>::encode(run.value, payloads + 1);
    }
    static DEVICE Run<T> decode(const u64 *payloads) {
        return {Wire<T>::decode(payloads + 1), payloads[0]};
    }
};

enum class End : u8 { none, segment, line };

// Lifts an operator to one on runs.
template <class Op>
struct JoinRuns {
    using Value = Run<typename Op::Value>;
    const Op &op;

    DEVICE Value identity() const { return {op.identity(), 0}; }
    DEVICE Value operator()(Value a, Value b) const {
        return {b.ends != 0 ? b.value : op(a.value, b.value),
                (b.ends & Value::line_ended) != 0 ? b.ends : a.ends + b.ends};
    }

    // Closes the run if the element that it took last is an end.
    DEVICE Value after(Value run, End end) const {
        if (end == End::none) return run;
        return {op.identity(), end == End::line ? Value::line_ended : run.ends + 1};
    }
};

template <class Fold>
struct Segments {
    using T = typename Fold::Value;
    Fold fold;
    Lines input;
    Sequence sequence;
    i64 vector_tiles;
    Chain<Run<T>> chain;
};

// The positions of a tile that one thread scans, and their slots.
struct Stretch {
    int first_position, first_slot, items, columns;

    DEVICE explicit Stretch(const Sequence &sequence)
        : first_position((threadIdx.x >> sequence.column_bits) * sequence.items),
          first_slot(first_position * sequence.columns() +
                     (threadIdx.x & (sequence.columns() - 1))),
          items(sequence.items), columns(sequence.columns()) {}

    DEVICE int slot(int item) const { return first_slot + item * columns; }
};

// A tile in shared memory. Its kernel calls `load`, marks the ends, and calls `scan`.
template <class Fold>
struct SegmentTile {
    using T = typename Fold::Value;
    static constexpr int capacity = tuning::threads * tuning::segment_items<T>;

    alignas(vector_bytes) T values[capacity]; // by slot
    alignas(vector_bytes) End ends[capacity]; // by position
    ScanStorage<Run<T>, tuning::segment_columns> storage;
    Run<T> carry[tuning::segment_columns];
    u32 number;

    // Claims a tile, and returns its number.
    DEVICE i64 load(const Segments<Fold> &plan) {
        const i64 tile = claim_tile(plan.chain.counter, number);
        const Sequence &sequence = plan.sequence;
        const Lines &input = plan.input;
        plan.fold.with_element([&](auto type) {
            using Element = decltype(type);
            const auto dense = [&](Place at) {
                const i64 index = sequence.dense_index(at, input.length);
                return reinterpret_cast<const Element *>(input.data) + index;
            };
            const auto strided = [&](Place at) {
                const char *address = input.start(at.line) + at.index * input.stride;
                return reinterpret_cast<const Element *>(address);
            };
            if (tile < plan.vector_tiles) {
                load_slots<Element, vector_items<Element>>(sequence, tile, plan.fold, dense,
                                                           values);
            } else {
                load_slots<Element, 1>(sequence, tile, plan.fold, strided, values);
            }
        });
        return tile;
    }

    // Replaces this thread's stretch by its running results, which start from `init` in each
    // segment. Returns how many segments of the line ended before the stretch. Contains barriers.
    DEVICE i64 scan(const Segments<Fold> &plan, bool exclusive = false) {
        __syncthreads();
        const Stretch stretch(plan.sequence);
        const JoinRuns<Fold> join = {plan.fold};
        Run<T> run = join.identity();
        plan.fold.with_operator([&](auto op) { run = fold_stretch(stretch, op); });
        const Scanned<Run<T>> scanned = block_scan(run, join, storage, stretch.columns);
        look_back(plan.chain, number, scanned.total, join, carry, stretch.columns);
        __syncthreads();

        const Run<T> before = join(carry[threadIdx.x & (stretch.columns - 1)], scanned.before);
        plan.fold.with_operator([&](auto op) {
            exclusive ? scan_stretch<true>(stretch, op, plan.fold.init, before.value)
                      : scan_stretch<false>(stretch, op, plan.fold.init, before.value);
        });
        return before.index();
    }

private:
    template <class Op>
    DEVICE Run<T> fold_stretch(const Stretch &stretch, const Op &op) const {
        const JoinRuns<Op> join = {op};
        Run<T> run = join.identity();
#pragma unroll 1
        for (int item = 0; item < stretch.items; item++) {
            run.value = op(run.value, values[stretch.slot(item)]);
            run = join.after(run, ends[stretch.first_position + item]);
        }
        return run;
    }

    template <bool Exclusive, class Op>
    DEVICE void scan_stretch(const Stretch &stretch, const Op &op, T init, T before) {
        T running = op(init, before);
#pragma unroll 1
        for (int item = 0; item < stretch.items; item++) {
            T &value = values[stretch.slot(item)];
            const T inclusive = op(running, value);
            value = Exclusive ? running : inclusive;
            running = ends[stretch.first_position + item] == End::none ? inclusive : init;
        }
    }
};

// The axis must not be empty, but there may be no lines.
template <class Fold>
Segments<Fold> plan_segments(Job &job, const Fold &fold, const DLTensor &values, int axis,
                             bool overwrites_keys = false) {
    using T = typename Fold::Value;
    const Lines input = lines_of(job, values, axis);
    const i64 adjacent = layout_of(values, axis + 1, values.ndim).count;
    const i64 budget = tuning::state_budget(input.count() * input.length * input.size);
    Sequence sequence = {input.count(), Divisor(input.length), Divisor(adjacent), 0, 0, 0, 0};
    int &bits = sequence.column_bits;
    while (2 << bits <= smaller(adjacent, tuning::segment_columns)) bits++;
    for (;; bits--) {
        sequence.positions = larger(1, divide_up(input.count(), 1 << bits)) * input.length;
        const i64 slots = sequence.positions << bits;
        const bool tiny = job.small_tiles && slots <= tuning::small_tile_count * tuning::threads;
        sequence.items = tiny ? tuning::segment_loads : tuning::segment_items<T>;
        sequence.threads = tuning::block_threads(job, slots, sequence.items);
        if (bits == 0 || chain_bytes<Run<T>>(sequence.tiles(), 1 << bits) <= budget) break;
    }
    return {fold, input, sequence, sequence.vector_tiles(values),
            make_chain<Run<T>>(job, sequence.tiles(), 1 << bits, overwrites_keys)};
}

} // namespace impl

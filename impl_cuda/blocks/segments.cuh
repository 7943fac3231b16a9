// A single-pass segmented scan over a tensor of any shape and layout.
//
// All lines are laid end to end as one sequence, cut into tiles without regard to where they end,
// so a million short rows keep the device as busy as one long row. Along an outer axis, up to 16
// neighbouring lines travel side by side as the columns of a tile, which coalesces the accesses.
//
// A segment ends with its line, or where the next key differs. Looking at the next key, never the
// previous one, is what makes it safe to write over the keys: a tile reads only keys of its own and
// of the next tile, and that tile writes nothing until this one has published its total.
#pragma once

#include "fold.cuh"
#include "layout.cuh"
#include "look_back.cuh"
#include "scan.cuh"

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

// Lifts a fold to an operator on runs.
template <class Fold>
struct JoinRuns {
    using Value = Run<typename Fold::Value>;
    const Fold &fold;

    DEVICE Value identity() const { return {fold.identity(), 0}; }
    DEVICE Value operator()(Value a, Value b) const {
        return {b.ends != 0 ? b.value : fold(a.value, b.value),
                (b.ends & Value::line_ended) != 0 ? b.ends : a.ends + b.ends};
    }

    // Closes the run if the element that it took last is an end.
    DEVICE Value after(Value run, End end) const {
        if (end == End::none) return run;
        return {fold.identity(), end == End::line ? Value::line_ended : run.ends + 1};
    }
};

struct Keys {
    const char *data; // null if only lines make segments
    i64 stride;
    int size;

    DEVICE u64 operator[](i64 i) const { return read_bits<u64>(data + i * stride, size); }
};

inline Keys keys_of(const Job &job, const DLTensor &keys) {
    return {job.data(keys), keys.strides[0] * element_size(keys), element_size(keys)};
}

// A position in one column of the sequence. Its line is past the last if the column has run out.
class Cursor {
public:
    i64 line, index;

    DEVICE Cursor(const Lines &lines, int columns, i64 position)
        : lines_(lines), columns_(columns) {
        const i64 bundle = position / lines.length;
        line = bundle * columns + (threadIdx.x & (columns - 1));
        index = position - bundle * lines.length;
        start_ = lines.starts.offset(line);
    }

    DEVICE bool is_inside() const { return line < lines_.count(); }
    DEVICE char *address(i64 i) const { return lines_.data + (start_ + i * lines_.stride); }

    DEVICE void advance(int steps) {
        index += steps;
        if (index < lines_.length) return;
        const int wraps = lines_.length > steps ? 1 : u32(index) / u32(lines_.length);
        index -= wraps * lines_.length;
        line += wraps * columns_;
        start_ = lines_.starts.offset(line);
    }

private:
    const Lines &lines_;
    int columns_;
    i64 start_;
};

template <class Fold>
struct Segments {
    using T = typename Fold::Value;
    Fold fold;
    Lines input, output;
    Keys keys;
    int columns, items, threads;
    i64 tiles;
    Chain<Run<T>> chain;
};

// A tile in shared memory, position by position with its columns adjacent. Global memory is
// accessed "striped", with neighbouring threads on neighbouring slots; the scan itself is
// "blocked", with each thread on `items` consecutive positions of one column.
template <class Fold>
struct SegmentTile {
    using T = typename Fold::Value;
    static constexpr int capacity = tuning::threads * tuning::segment_items<T>;

    T values[capacity];
    End ends[capacity];
    ScanStorage<Run<T>, tuning::segment_columns> scan;
    Run<T> carry[tuning::segment_columns];
    u32 number;

    static DEVICE int depth(const Segments<Fold> &plan) { return blockDim.x / plan.columns; }
    static DEVICE int row(const Segments<Fold> &plan) { return threadIdx.x / plan.columns; }

    static DEVICE int first_blocked_slot(const Segments<Fold> &plan) {
        return row(plan) * plan.items * plan.columns + (threadIdx.x & (plan.columns - 1));
    }

    DEVICE Cursor cursor(const Segments<Fold> &plan, const Lines &lines, int offset) const {
        return Cursor(lines, plan.columns, i64{number} * depth(plan) * plan.items + offset);
    }

    // Claims and loads a tile, and returns all that precedes this thread's first blocked slot.
    DEVICE Run<T> load_and_scan(const Segments<Fold> &plan) {
        const i64 tile = claim_tile(plan.chain.counter, number);
        load(plan);
        __syncthreads();

        const JoinRuns<Fold> join = {plan.fold};
        Run<T> run = join.identity();
#pragma unroll 1
        for (int i = 0, slot = first_blocked_slot(plan); i < plan.items;
             i++, slot += plan.columns) {
            run = join.after({plan.fold(run.value, values[slot]), run.ends}, ends[slot]);
        }
        const Scanned<Run<T>> scanned = block_scan(run, join, scan, plan.columns);
        look_back(plan.chain, tile, scanned.total, join, carry, plan.columns);
        __syncthreads();
        return join(carry[threadIdx.x & (plan.columns - 1)], scanned.before);
    }

private:
    struct Fetched {
        typename Fold::Raw raw;
        u64 key, next_key;
        bool inside, ends_line;
    };

    static DEVICE Fetched fetch(const Segments<Fold> &plan, const Cursor &at) {
        Fetched fetched = {{}, 0, 0, at.is_inside(), at.index + 1 == plan.input.length};
        if (fetched.inside) fetched.raw = plan.fold.fetch(at.address(at.index));
        // Line 0 gives reduce_by_key its keys even when there are no values.
        if (plan.keys.data != nullptr && !fetched.ends_line && (fetched.inside || at.line == 0)) {
            fetched.key = plan.keys[at.index];
            fetched.next_key = plan.keys[at.index + 1];
        }
        return fetched;
    }

    DEVICE void load(const Segments<Fold> &plan) {
        Cursor at = cursor(plan, plan.input, row(plan));
        const int steps = depth(plan);
#pragma unroll 1
        for (int item = 0; item < plan.items; item += tuning::segment_loads) {
            Fetched batch[tuning::segment_loads];
#pragma unroll
            for (Fetched &fetched : batch) {
                fetched = fetch(plan, at);
                at.advance(steps);
            }
            int slot = item * blockDim.x + threadIdx.x;
#pragma unroll
            for (const Fetched &fetched : batch) {
                const End by_key = fetched.key != fetched.next_key ? End::segment : End::none;
                values[slot] = fetched.inside ? plan.fold.map(fetched.raw) : plan.fold.identity();
                ends[slot] = fetched.ends_line ? End::line : by_key;
                slot += blockDim.x;
            }
        }
    }
};

// Lines must not be empty. `adjacent` of them lie next to one another in the output.
template <class Fold>
Segments<Fold> plan_segments(Job &job, const Fold &fold, const Lines &input, const Lines &output,
                             Keys keys, bool overwrites_keys) {
    using T = typename Fold::Value;
    const i64 adjacent = output.stride / output.size;
    const i64 budget = tuning::state_budget(input.count() * input.length * input.size);
    Segments<Fold> plan = {fold, input, output, keys, 1, 0, 0, 0, {}};
    while (plan.columns * 2 <= smaller(adjacent, tuning::segment_columns)) plan.columns *= 2;
    for (;; plan.columns /= 2) {
        const i64 bundles = larger(1, divide_up(input.count(), plan.columns));
        const i64 slots = bundles * plan.columns * input.length;
        const bool tiny = job.small_tiles && slots <= tuning::small_tile_count * tuning::threads;
        plan.items = tiny ? tuning::segment_loads : tuning::segment_items<T>;
        plan.threads = tuning::block_threads(job, slots, plan.items);
        plan.tiles = divide_up(slots, plan.threads * plan.items);
        if (plan.columns == 1 || chain_bytes<Run<T>>(plan.tiles, plan.columns) <= budget) break;
    }
    plan.chain = make_chain<Run<T>>(job, plan.tiles, plan.columns, overwrites_keys);
    return plan;
}

} // namespace impl

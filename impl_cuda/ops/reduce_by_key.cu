// reduce_by_key: one key and one combined value for each run of equal keys.
//
// It is a single pass. One decoupled look-back carries both the number of runs so far, which says
// where a tile's results go, and the value of the run that is still open.
//
// Sums and counts of one line with 4-byte keys and values have a kernel of their own. It stages
// both by 16-byte loads, keeps a thread's run ends as the bits of one register, and packs the
// results in shared memory before the look-back, which can change only the first of them.
#include "../blocks/keys.cuh"

namespace impl {
namespace {

struct RunOutputs {
    char *keys;
    i64 *count;
};

template <class Fold>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::segment_resident<typename Fold::Value>)
    reduce_segments_kernel(const __grid_constant__ Segments<Fold> plan, const Integers keys,
                           const RunOutputs runs, char *output) {
    SEAM_SHARED(SegmentTile<Fold>, shared);
    const Sequence &sequence = plan.sequence;
    const i64 tile = shared.load(plan);
    mark_ends(keys, sequence, tile, shared.ends);
    i64 run = shared.scan(plan);

    const Stretch stretch(sequence);
    plan.fold.with_result([&](auto type) {
        auto *results = reinterpret_cast<decltype(type) *>(output);
#pragma unroll 1
        for (int item = 0; item < stretch.items; item++) {
            const End end = shared.ends[stretch.first_position + item];
            if (end == End::none) continue;
            const Place at = sequence.place(tile, stretch.slot(item));
            const auto value = shared.values[stretch.slot(item)];
            const i64 index = sequence.dense_index({at.line, run}, plan.input.length);
            if (at.line < sequence.lines) results[index] = plan.fold.result(value, type);
            if (at.line == 0) {
                write_bits(runs.keys + run * keys.size, keys.size, keys[at.index]);
                if (end == End::line) *runs.count = run + 1;
            }
            run = end == End::line ? 0 : run + 1;
        }
    });
}

constexpr int run_items = tuning::by_key_items;

template <class T>
struct RunTile {
    alignas(vector_bytes) u32 keys[tuning::threads * run_items + 1]; // and the key after the tile
    alignas(vector_bytes) u32 values[tuning::threads * run_items];
    ScanStorage<Run<T>> scan;
    Run<T> carry;
    u32 number;
};

// Bit i says that a run ends with the thread's item i. `left` elements remain from its item 0 on.
DEVICE u32 run_ends(const Pack<u32, run_items> &keys, u32 next_key, i64 left) {
    u32 ends = 0;
#pragma unroll
    for (int i = 0; i < run_items; i++) {
        ends |= u32{keys.item[i] != (i + 1 < run_items ? keys.item[i + 1] : next_key)} << i;
    }
    if (left > run_items) return ends;
    if (left <= 0) return 0;
    const u32 last = 1u << (left - 1);
    return (ends & (last - 1)) | last;
}

template <class Sum, class T = typename Sum::Value>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::by_key_resident)
    reduce_runs_kernel(const Integers keys, const Lines values, const Sum sum,
                       const Chain<Run<T>> chain, const RunOutputs runs, T *output) {
    SEAM_SHARED(RunTile<T>, shared);
    const i64 tile = claim_tile(chain.counter, shared.number);
    const int capacity = blockDim.x * run_items, offset = threadIdx.x * run_items;
    const i64 first = tile * capacity, left = values.length - first;
    const int count = smaller(capacity, left);
    stage_tile(shared.values, capacity, values.data + first * values.stride, values.stride, count);
    stage_tile(shared.keys, capacity + 1, keys.data + first * keys.stride, keys.stride,
               smaller(capacity + 1, left));
    finish_staging();

    const auto my_keys = Pack<u32, run_items>::load(shared.keys + offset);
    const auto my_values = Pack<u32, run_items>::load(shared.values + offset);
    const u32 ends = run_ends(my_keys, shared.keys[offset + run_items], left - offset);
    const JoinRuns<Sum> join = {sum};
    Run<T> mine = {sum.identity(), static_cast<u64>(__popc(ends))};
#pragma unroll
    for (int i = 0; i < run_items; i++) {
        mine.value = ends >> i & 1 ? sum.identity() : sum(mine.value, sum.map(my_values.item[i]));
    }
    const Scanned<Run<T>> scanned = block_scan(mine, join, shared.scan);

    T running = scanned.before.value;
    int slot = scanned.before.ends;
#pragma unroll
    for (int i = 0; i < run_items; i++) {
        running = sum(running, sum.map(my_values.item[i]));
        if (ends >> i & 1) {
            shared.keys[slot] = my_keys.item[i];
            shared.values[slot++] = bit_cast<u32>(running);
            running = sum.identity();
        }
    }
    look_back(chain, tile, scanned.total, join, &shared.carry);
    __syncthreads();

    const Run<T> carry = shared.carry;
    const int run_count = scanned.total.ends;
#pragma unroll 1
    for (int i = threadIdx.x; i < run_count; i += blockDim.x) {
        const T value = bit_cast<T>(shared.values[i]);
        reinterpret_cast<u32 *>(runs.keys)[carry.ends + i] = shared.keys[i];
        output[carry.ends + i] = i == 0 ? sum(carry.value, value) : value;
    }
    if (tile + 1 == gridDim.x && threadIdx.x == 0) *runs.count = carry.ends + run_count;
}

template <class Sum>
void launch_runs(Job &job, Integers keys, const Lines &values, Sum sum, RunOutputs runs) {
    using T = typename Sum::Value;
    const int threads = tuning::block_threads(job, values.length, run_items);
    const i64 tiles = divide_up(values.length, threads * run_items);
    const auto chain = make_chain<Run<T>>(job, tiles);
    if (job.planning) return;
    SEAM_LAUNCH(reduce_runs_kernel<Sum>, tiles, threads, 0, job.stream, keys, values, sum, chain,
                runs, job.data<T>(job.call.outputs[1]));
}

} // namespace

void run_reduce_by_key(Job &job) {
    const DLTensor *inputs = job.call.inputs, *outputs = job.call.outputs;
    const FoldCall call(job.call, inputs[1], outputs[1]);
    if (!accept_fold(job, call)) return;
    const RunOutputs runs = {job.data(outputs[0]), job.data<i64>(outputs[2])};
    if (call.length == 0) {
        if (!job.planning) job.zero(runs.count, 1);
        return;
    }
    const Integers keys = integers_of(job, inputs[0]);
    const Lines values = lines_of(job, inputs[1], call.axis);

    if (values.count() == 1 && values.size == 4 && keys.size == 4) {
        const auto one_line = [&](auto sum) { launch_runs(job, keys, values, sum, runs); };
        if (with_plain_sum(call, one_line)) return;
        if (call.combine == SEAM_COUNT) {
            return one_line(PlainCount{{}, format_of<u32>(call.input).magnitude});
        }
    }
    with_fold(call, [&](auto fold) {
        const auto plan = plan_segments(job, fold, inputs[1], call.axis);
        if (job.planning) return;
        SEAM_LAUNCH(reduce_segments_kernel<decltype(fold)>, plan.sequence.tiles(),
                    plan.sequence.threads, 0, job.stream, plan, keys, runs, job.data(outputs[1]));
    });
}

} // namespace impl

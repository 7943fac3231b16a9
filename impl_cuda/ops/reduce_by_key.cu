// reduce_by_key: one key and one combined value for each run of equal keys.
//
// It is a single pass. One decoupled look-back carries both the number of runs so far, which says
// where a tile's results go, and the value of the run that is still open.
//
// Sums and counts of one line with 4-byte keys and values have a kernel of their own. It stages
// both by 16-byte loads, keeps a thread's run ends as the bits of one register, and packs the
// results in shared memory before the look-back, which can change only the first of them.
#include "../blocks/load.cuh"
#include "../blocks/segments.cuh"

namespace impl {
namespace {

struct RunOutputs {
    char *keys;
    i64 *count;
};

template <class Fold>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::segment_resident<typename Fold::Value>)
    reduce_segments_kernel(const Segments<Fold> plan, const RunOutputs runs) {
    using Tile = SegmentTile<Fold>;
    SEAM_SHARED(Tile, tile);
    const JoinRuns<Fold> join = {plan.fold};
    auto run = tile.load_and_scan(plan);
    Cursor at = tile.cursor(plan, plan.output, Tile::row(plan) * plan.items);
    int slot = Tile::first_blocked_slot(plan);
#pragma unroll 1
    for (int item = 0; item < plan.items; item++, slot += plan.columns, at.advance(1)) {
        run.value = plan.fold(run.value, tile.values[slot]);
        const End end = tile.ends[slot];
        if (end == End::none) continue;
        if (at.is_inside()) plan.fold.store(at.address(run.index()), run.value);
        if (at.line == 0) {
            write_bits(runs.keys + run.index() * plan.keys.size, plan.keys.size,
                       plan.keys[at.index]);
            if (end == End::line) *runs.count = run.index() + 1;
        }
        run = join.after(run, end);
    }
}

constexpr int items = tuning::by_key_items;

template <class T>
struct RunTile {
    alignas(vector_bytes) u32 keys[tuning::threads * items + 1]; // and the key after the tile
    alignas(vector_bytes) u32 values[tuning::threads * items];
    ScanStorage<Run<T>> scan;
    Run<T> carry;
    u32 number;
};

// Bit i says that a run ends with the thread's item i. `left` elements remain from its item 0 on.
DEVICE u32 run_ends(const Pack<u32, items> &keys, u32 next_key, i64 left) {
    u32 ends = 0;
#pragma unroll
    for (int i = 0; i < items; i++) {
        ends |= u32{keys.item[i] != (i + 1 < items ? keys.item[i + 1] : next_key)} << i;
    }
    if (left > items) return ends;
    if (left <= 0) return 0;
    const u32 last = 1u << (left - 1);
    return (ends & (last - 1)) | last;
}

template <class Sum, class T = typename Sum::Value>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::by_key_resident)
    reduce_runs_kernel(const Keys keys, const Lines values, const Sum sum,
                       const Chain<Run<T>> chain, const RunOutputs runs, T *output) {
    SEAM_SHARED(RunTile<T>, shared);
    const i64 tile = claim_tile(chain.counter, shared.number);
    const int capacity = blockDim.x * items, offset = threadIdx.x * items;
    const i64 first = tile * capacity, left = values.length - first;
    const int count = smaller(capacity, left);
    stage_tile(shared.values, capacity, values.data + first * values.stride, values.stride, count);
    stage_tile(shared.keys, capacity + 1, keys.data + first * keys.stride, keys.stride,
               smaller(capacity + 1, left));
    finish_staging();

    const auto my_keys = Pack<u32, items>::load(shared.keys + offset);
    const auto my_values = Pack<u32, items>::load(shared.values + offset);
    const u32 ends = run_ends(my_keys, shared.keys[offset + items], left - offset);
    const JoinRuns<Sum> join = {sum};
    Run<T> mine = {sum.identity(), static_cast<u64>(__popc(ends))};
#pragma unroll
    for (int i = 0; i < items; i++) {
        mine.value = ends >> i & 1 ? sum.identity() : sum(mine.value, sum.map(my_values.item[i]));
    }
    const Scanned<Run<T>> scanned = block_scan(mine, join, shared.scan);

    T running = scanned.before.value;
    int slot = scanned.before.ends;
#pragma unroll
    for (int i = 0; i < items; i++) {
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
void launch_runs(Job &job, Keys keys, const Lines &values, Sum sum, RunOutputs runs) {
    using T = typename Sum::Value;
    const int threads = tuning::block_threads(job, values.length, items);
    const i64 tiles = divide_up(values.length, threads * items);
    const auto chain = make_chain<Run<T>>(job, tiles);
    if (job.planning) return;
    SEAM_LAUNCH(reduce_runs_kernel<Sum>, tiles, threads, 0, job.stream, keys, values, sum, chain,
                runs, job.data<T>(job.call.outputs[1]));
}

template <class Fold>
void launch_segments(const Job &job, const Segments<Fold> &plan, RunOutputs runs) {
    if (job.planning) return;
    SEAM_LAUNCH(reduce_segments_kernel<Fold>, plan.tiles, plan.threads, 0, job.stream, plan, runs);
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
    const Keys keys = keys_of(job, inputs[0]);
    const Lines values = lines_of(job, inputs[1], call.axis);

    if (values.count() == 1 && values.size == 4 && keys.size == 4) {
        const auto one_line = [&](auto sum) { launch_runs(job, keys, values, sum, runs); };
        if (with_plain_sum(call, one_line)) return;
        if (call.combine == SEAM_COUNT) {
            return one_line(PlainCount{{}, format_of<u32>(call.input).magnitude});
        }
    }
    const Lines output = lines_of(job, outputs[1], call.axis);
    with_fold(call, [&](auto fold) {
        launch_segments(job, plan_segments(job, fold, values, output, keys, false), runs);
    });
}

} // namespace impl

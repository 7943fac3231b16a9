// select: keeps, in order, the values whose flag is set.
//
// It is a single pass: a decoupled look-back over the counts tells each tile where its values go.
// A tile arrives by 16-byte loads, and its kept values are packed in shared memory, so that the
// stores coalesce. In place, a tile writes over earlier tiles; each of those had staged its values
// before it published the count that this tile waited for.
#include "../blocks/format.cuh"
#include "../blocks/layout.cuh"
#include "../blocks/load.cuh"
#include "../blocks/look_back.cuh"
#include "../blocks/scan.cuh"

namespace impl {
namespace {

template <class T>
struct SelectTile {
    alignas(vector_bytes) T values[tuning::threads * tuning::select_items<T>];
    alignas(vector_bytes) u8 flags[tuning::threads * tuning::select_items<T>];
    ScanStorage<int> scan;
    i64 carry;
    u32 number;
};

// T is any type of the element's size, since values are only moved.
template <class T>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::select_resident)
    select_kernel(const Lines values, const Lines flags, const Chain<i64> chain, T *output,
                  i64 *output_count) {
    constexpr int items = tuning::select_items<T>;
    SEAM_SHARED(SelectTile<T>, shared);
    const i64 tile = claim_tile(chain.counter, shared.number);
    const int capacity = blockDim.x * items;
    const i64 first = tile * capacity;
    const int count = smaller(capacity, values.length - first);
    stage_tile(shared.values, capacity, values.data + first * values.stride, values.stride, count);
    stage_tile(shared.flags, capacity, flags.data + first * flags.stride, flags.stride, count);
    finish_staging();

    const auto my_flags = Pack<u8, items>::load(shared.flags + threadIdx.x * items);
    u32 kept = 0;
#pragma unroll
    for (int i = 0; i < items; i++) kept |= u32{my_flags.item[i] != 0} << i;
    const auto mine = Pack<T, items>::load(shared.values + threadIdx.x * items);
    const Scanned<int> scanned = block_scan(int{__popc(kept)}, Plus<int>{}, shared.scan);

    T *slot = shared.values + scanned.before;
#pragma unroll
    for (int i = 0; i < items; i++) {
        if (kept >> i & 1) *slot++ = mine.item[i];
    }
    look_back(chain, tile, i64{scanned.total}, Plus<i64>{}, &shared.carry);
    __syncthreads();

    store_tile(output + shared.carry, shared.values, scanned.total);
    if (tile + 1 == gridDim.x && threadIdx.x == 0) *output_count = shared.carry + scanned.total;
}

template <class T>
void launch(Job &job) {
    constexpr int items = tuning::select_items<T>;
    const Lines values = lines_of(job, job.call.inputs[0], 0);
    const int threads = tuning::block_threads(job, values.length, items);
    const i64 tiles = larger(1, divide_up(values.length, threads * items));
    const auto chain = make_chain<i64>(job, tiles, 1, seam_is(&job.call, "in_place", "values"));
    if (job.planning) return;
    SEAM_LAUNCH(select_kernel<T>, tiles, threads, 0, job.stream, values,
                lines_of(job, job.call.inputs[1], 0), chain, job.data<T>(job.call.outputs[0]),
                job.data<i64>(job.call.outputs[1]));
}

} // namespace

void run_select(Job &job) {
    with_unsigned(element_size(job.call.inputs[0]),
                  [&](auto type) { launch<decltype(type)>(job); });
}

} // namespace impl

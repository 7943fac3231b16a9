// scan: the running combination along each line.
//
// Decoupled look-back makes it a single pass that moves no more bytes than a copy. A tile arrives
// in shared memory by 16-byte loads, each thread sums its own stretch of it, and only those sums
// are scanned with shuffles. The tile waits in shared memory during the look-back, which leaves
// registers for more blocks. A tile writes only what it has itself read, so in place is no special
// case.
//
// That kernel is for the sum of one line of 4-byte elements. All else is scan_by_key with no keys.
#include "../blocks/load.cuh"
#include "scan_by_key.cuh"

namespace impl {
namespace {

template <class T>
struct ScanTile {
    alignas(vector_bytes) T values[tuning::threads * tuning::scan_items];
    ScanStorage<T> scan;
    T carry;
    u32 number;
};

template <class T>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::scan_resident)
    scan_kernel(const char *input, i64 stride, i64 length, const PlainSum<T> sum, bool exclusive,
                const Chain<T> chain, T *output) {
    constexpr int items = tuning::scan_items;
    using Vector = Pack<T, vector_items<T>>;
    SEAM_SHARED(ScanTile<T>, shared);
    const i64 tile = claim_tile(chain.counter, shared.number);
    const int capacity = blockDim.x * items;
    const i64 first = tile * capacity;
    const int count = smaller(capacity, length - first);
    stage_tile(shared.values, capacity, input + first * stride, stride, count);
    finish_staging();

    T *mine = shared.values + threadIdx.x * items;
    T total = sum.identity();
#pragma unroll
    for (const T value : Pack<T, items>::load(mine).item) total = sum(total, value);
    const Scanned<T> scanned = block_scan(total, sum, shared.scan);
    look_back(chain, tile, scanned.total, sum, &shared.carry);
    __syncthreads();

    T running = sum.result(sum(shared.carry, scanned.before));
#pragma unroll
    for (int i = 0; i < items; i += vector_items<T>) {
        Vector vector = Vector::load(mine + i);
#pragma unroll
        for (T &value : vector.item) {
            const T inclusive = sum(running, value);
            value = exclusive ? running : inclusive;
            running = inclusive;
        }
        vector.store(mine + i);
    }
    __syncthreads();
    store_tile(output + first, shared.values, count);
}

template <class T>
void scan_line(Job &job, const Lines &input, PlainSum<T> sum, bool exclusive) {
    constexpr int items = tuning::scan_items;
    const int threads = tuning::block_threads(job, input.length, items);
    const i64 tiles = divide_up(input.length, threads * items);
    const Chain<T> chain = make_chain<T>(job, tiles);
    if (job.planning) return;
    SEAM_LAUNCH(scan_kernel<T>, tiles, threads, 0, job.stream, input.data, input.stride,
                input.length, sum, exclusive, chain, job.data<T>(job.call.outputs[0]));
}

} // namespace

void run_scan(Job &job) {
    const DLTensor &values = job.call.inputs[0];
    const FoldCall call(job.call, values, job.call.outputs[0]);
    if (!accept_fold(job, call) || call.length == 0) return;
    const Lines input = lines_of(job, values, call.axis);
    const auto one_line = [&](auto sum) { scan_line(job, input, sum, call.exclusive); };
    if (input.count() == 1 && with_plain_sum(call, one_line)) return;
    scan_segments(job, call, values, Integers{});
}

} // namespace impl

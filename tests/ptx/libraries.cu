// The algorithms of Thrust, CUB and libcu++ that seam has no operation for, against the host's.
// None may be reported. It takes minutes to compile, so scripts/checks/ptx-programs runs it.
#include "programs/support.cuh"

#include <cub/cub.cuh>
#include <cuda/barrier>
#include <cuda/semaphore>
#include <curand_kernel.h>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <algorithm>
#include <numeric>

#pragma nv_diag_suppress static_var_with_dynamic_init

using Host = std::vector<int>;
using Device = thrust::device_vector<int>;
constexpr int count = 20011;

Host scrambled(int size, int range) {
    Host values(size);
    for (int i = 0; i < size; i++) values[i] = i * 7919U % 10007 % range;
    return values;
}

Host sorted(Host values) {
    std::sort(values.begin(), values.end());
    return values;
}

int *raw(Device &values) { return thrust::raw_pointer_cast(values.data()); }
Host fetch(Device &values, size_t size) { return to_host(raw(values), size); }

struct IsOdd {
    __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

struct Record {
    double weight;
    short key;
    __host__ __device__ bool operator<(const Record &other) const { return key < other.key; }
};

void sorting_records() {
    std::vector<Record> records;
    for (int key : scrambled(count, 300)) records.push_back({double(records.size()), short(key)});
    thrust::device_vector<Record> on_device = records;
    thrust::stable_sort(on_device.begin(), on_device.end());
    std::stable_sort(records.begin(), records.end());
    const std::vector<Record> got = to_host(thrust::raw_pointer_cast(on_device.data()), count);
    for (int i = 0; i < count; i++) EXPECT(got[i].weight == records[i].weight);
    EXPECT(thrust::max_element(on_device.begin(), on_device.end()) - on_device.begin() ==
           std::max_element(records.begin(), records.end()) - records.begin());
}

void in_place() {
    Host right = scrambled(count, 3);
    Device keys = right, values = right;
    const auto ends = thrust::unique_by_key(keys.begin(), keys.end(), values.begin());
    Host distinct = right;
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    EXPECT(fetch(values, ends.second - values.begin()) == distinct);

    values = right;
    thrust::stable_partition(values.begin(), values.end(), IsOdd());
    thrust::adjacent_difference(values.begin(), values.end(), values.begin());
    std::stable_partition(right.begin(), right.end(), IsOdd());
    std::adjacent_difference(right.begin(), right.end(), right.begin());
    EXPECT(fetch(values, count) == right);
    EXPECT(thrust::find(values.begin(), values.end(), 2) - values.begin() ==
           std::find(right.begin(), right.end(), 2) - right.begin());
}

void sets() {
    const Host a = sorted(scrambled(count, 9000)), b = sorted(scrambled(777, 10000));
    Device left = a, right = b, out(count + 777);
    Host expected(count + 777);
    thrust::merge(left.begin(), left.end(), right.begin(), right.end(), out.begin());
    std::merge(a.begin(), a.end(), b.begin(), b.end(), expected.begin());
    EXPECT(fetch(out, expected.size()) == expected);
    const auto end =
        thrust::set_difference(left.begin(), left.end(), right.begin(), right.end(), out.begin());
    expected.erase(std::set_difference(a.begin(), a.end(), b.begin(), b.end(), expected.begin()),
                   expected.end());
    EXPECT(fetch(out, end - out.begin()) == expected);
    thrust::lower_bound(left.begin(), left.end(), right.begin(), right.end(), out.begin());
    EXPECT(out[500] == std::lower_bound(a.begin(), a.end(), b[500]) - a.begin());
}

#define CUB(ALGORITHM, ...)                                                                        \
    do {                                                                                           \
        void *scratch = nullptr;                                                                   \
        size_t bytes = 0;                                                                          \
        CUDA(cub::ALGORITHM(scratch, bytes, __VA_ARGS__));                                         \
        CUDA(cudaMalloc(&scratch, bytes));                                                         \
        CUDA(cub::ALGORITHM(scratch, bytes, __VA_ARGS__));                                         \
    } while (false)

void segments_and_runs() {
    Host right = scrambled(count, 1000), starts = {0};
    for (int i = 0; i < 600; i++) starts.push_back(starts.back() + i % 41);
    starts.push_back(count);
    Device in = right, offsets = starts, out(count), lengths(count), runs(1);
    CUB(DeviceSegmentedSort::SortKeys, raw(in), raw(out), count, 601, raw(offsets),
        raw(offsets) + 1);
    for (int i = 0; i < 601; i++) std::sort(&right[starts[i]], right.data() + starts[i + 1]);
    EXPECT(fetch(out, count) == right);
    CUB(DeviceSegmentedReduce::Sum, raw(in), raw(out), 601, raw(offsets), raw(offsets) + 1);
    EXPECT(out[600] == std::accumulate(right.begin() + starts[600], right.end(), 0));
    in = right = sorted(right);
    CUB(DeviceRunLengthEncode::Encode, raw(in), raw(out), raw(lengths), raw(runs), count);
    EXPECT(runs[0] == 1000 && lengths[7] == std::count(right.begin(), right.end(), 7));
    CUB(DeviceRunLengthEncode::NonTrivialRuns, raw(in), raw(out), raw(lengths), raw(runs), count);
    EXPECT(runs[0] == 1000 && out[1] == lengths[0]);
}

__global__ void use_blocks(const int *in, int *out, int valid) {
    using Raking = cub::BlockScan<int, 96, cub::BLOCK_SCAN_RAKING>;
    using Sum = cub::BlockReduce<int, 96, cub::BLOCK_REDUCE_RAKING>;
    using Sort = cub::BlockMergeSort<int, 128, 2>;
    using Bins = cub::BlockHistogram<int, 96, 2, 16>;
    using Odd = cub::WarpReduce<int, 7>;
    __shared__ union {
        Raking::TempStorage scan;
        Sum::TempStorage sum;
        Sort::TempStorage sort;
        Bins::TempStorage bins;
        Odd::TempStorage odd;
    } storage;
    __shared__ int counts[16];
    const int t = threadIdx.x;
    int items[2] = {in[2 * t], in[2 * t + 1]};
    if (blockDim.x == 128) {
        Sort(storage.sort).Sort(items, thrust::less<int>(), valid, INT_MAX);
        if (t == 10) out[4] = items[1];
        return;
    }
    int before;
    Raking(storage.scan).ExclusiveSum(items[0], before);
    __syncthreads();
    const int some = Sum(storage.sum).Sum(items[0], valid);
    __syncthreads();
    const int few = t < 7 ? Odd(storage.odd).Sum(items[0]) : 0;
    __syncthreads();
    items[0] %= 16, items[1] %= 16;
    Bins(storage.bins).Histogram(items, counts);
    __syncthreads();
    if (t == 0) out[0] = some, out[1] = few, out[2] = counts[3];
    if (t == 95) out[3] = before;
}

void blocks() {
    int *out = zeros(5);
    for (int threads : {96, 128}) use_blocks<<<1, threads>>>(counting(256), out, 50);
    EXPECT(to_host(out, 5) == Host({50 * 50, 7 * 7, 12, 95 * 95, 22}));
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> turn(1);

__global__ void use_synchronizers(const int *in, int *total) {
    __shared__ cuda::barrier<cuda::thread_scope_block> landed;
    __shared__ __align__(16) int tile[64];
    if (threadIdx.x == 0) init(&landed, blockDim.x);
    __syncthreads();
    cuda::memcpy_async(&tile[threadIdx.x], in + threadIdx.x, sizeof(int), landed);
    landed.arrive_and_wait();
    curandState state;
    curand_init(1, threadIdx.x, 0, &state);
    const int value = tile[63 - threadIdx.x] + (curand_uniform(&state) > 1);
    turn.acquire();
    *total += value;
    turn.release();
}

void synchronizers() {
    int *total = zeros(1);
    use_synchronizers<<<3, 64>>>(counting(64), total);
    EXPECT(to_host(total, 1)[0] == 3 * 64 * 65 / 2);
}

int main(int argc, char **argv) {
    return run_parts(argc, argv,
                     {PART(sorting_records), PART(in_place), PART(sets), PART(segments_and_runs),
                      PART(blocks), PART(synchronizers)});
}

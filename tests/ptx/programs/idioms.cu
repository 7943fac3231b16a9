// Right ways of synchronizing, and harmless things that look like faults. None may be reported.
#include "support.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
#pragma nv_diag_suppress static_var_with_dynamic_init

__device__ unsigned finished;

__global__ void sum_in_last_block(const int *in, int *partial, int *total) {
    __shared__ int tile[64];
    __shared__ bool is_last;
    const int t = threadIdx.x;
    tile[t] = in[blockIdx.x * 64 + t];
    __syncthreads();
    if (t < 32) {
        for (int step = 32; step > 0; step /= 2) {
            if (t < step) tile[t] += tile[t + step];
            __syncwarp();
        }
    }
    if (t == 0) {
        partial[blockIdx.x] = tile[0];
        __threadfence();
        is_last = atomicAdd(&finished, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && t < gridDim.x) atomicAdd(total, partial[t]);
    if (is_last && t == 0) finished = 0;
}

void last_block() {
    int *total = zeros(1);
    sum_in_last_block<<<40, 64>>>(counting(2560), zeros(40), total);
    EXPECT(to_host(total, 1)[0] == 2560 * 2561 / 2);
}

__global__ void count_under_lock(int *lock, int *count) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *count += 1;
    __threadfence();
    atomicExch(lock, 0);
}

void lock_for_each_thread() {
    int *count = zeros(1);
    count_under_lock<<<5, 48>>>(zeros(1), count);
    EXPECT(to_host(count, 1)[0] == 240);
}

__global__ void pass_along(int *data, volatile int *flags) {
    const int b = blockIdx.x, t = threadIdx.x;
    if (t == 0 && b > 0) {
        while (flags[b - 1] == 0) continue;
    }
    __syncthreads();
    data[64 * b + t] = 1 + (b > 0 ? data[64 * b - 1 - t] : 0);
    __threadfence();
    __syncthreads();
    if (t == 0) flags[b] = 1;
}

void chain_of_blocks() {
    int *data = zeros(64 * 100);
    pass_along<<<100, 64>>>(data, zeros(100));
    EXPECT(to_host(data, 6400)[6399] == 100);
}

__global__ void release_and_acquire(int *data, int *flag) {
    cuda::atomic_ref<int, cuda::thread_scope_device> is_ready(*flag);
    if (blockIdx.x == 1) {
        data[0] = 7;
        is_ready.store(1, cuda::memory_order_release);
    } else {
        while (is_ready.load(cuda::memory_order_acquire) == 0) continue;
        data[1] = data[0];
    }
}

void waiting_for_a_later_block() {
    int *data = zeros(2);
    release_and_acquire<<<2, 1>>>(data, zeros(1));
    EXPECT(to_host(data, 2)[1] == 7);
}

__global__ void largest(const float *in, float *best, int *found) {
    const float mine = in[blockIdx.x * blockDim.x + threadIdx.x];
    int *word = reinterpret_cast<int *>(best), old = *word, assumed;
    do {
        assumed = old;
        old = atomicCAS(word, assumed, __float_as_int(fmaxf(mine, __int_as_float(assumed))));
    } while (old != assumed);
    if (mine > 100) *found = 1;
}

void peeking_and_equal_writes() {
    float *best = zeros<float>(1);
    largest<<<4, 64>>>(counting<float>(256), best, zeros(1));
    EXPECT(to_host(best, 1)[0] == 256);
}

struct Padded {
    double wide;
    char narrow;
};

__global__ void ignore_unset(int *out, int4 *records, int count) {
    __shared__ int tile[64];
    __shared__ __align__(16) Padded staged[64];
    const int t = threadIdx.x;
    if (t >= 48) return;
    if (t < count) tile[t] = t;
    staged[t].wide = t, staged[t].narrow = 1;
    __syncthreads();
    const int next = *static_cast<volatile int *>(&tile[t + 1]);
    out[t] = t + 1 < count ? next : -1;
    records[t] = reinterpret_cast<int4 *>(staged)[47 - t];
}

void unused_unset_values() {
    int *out;
    int4 *records = zeros<int4>(48);
    CUDA(cudaMalloc(&out, 64 * sizeof(int)));
    ignore_unset<<<1, 64>>>(out, records, 40);
    EXPECT(to_host(out, 64)[38] == 39 && to_host(out, 64)[39] == -1);
    EXPECT((to_host(records, 48)[0].z & 0xFF) == 1);
}

__global__ void use_groups(int *out) {
    const cg::grid_group grid = cg::this_grid();
    const cg::thread_block block = cg::this_thread_block();
    const auto tile = cg::tiled_partition<8>(block);
    const int rank = grid.thread_rank();
    int value = cg::reduce(tile, 1, cg::plus<int>()) + cg::inclusive_scan(tile, 1);
    value += cg::reduce(cg::tiled_partition<64>(block), 1, cg::plus<int>());
    if (rank % 4 == 0) value += 100 * cg::coalesced_threads().size();
    out[rank] = value;
    grid.sync();
    const int mirrored = out[grid.size() - 1 - rank];
    grid.sync();
    out[rank] = mirrored;
}

void cooperative() {
    int *out = zeros(768);
    void *arguments[] = {&out};
    CUDA(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(use_groups), 6, 128, arguments));
    const std::vector<int> got = to_host(out, 768);
    EXPECT(got[0] == 8 + 8 + 64 && got[767] == 8 + 1 + 64 + 800);
}

__global__ void copy_asynchronously(const int *in, int *out) {
    __shared__ __align__(16) int tiles[4][64];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const cg::thread_block block = cg::this_thread_block();
    const int t = threadIdx.x;
    __pipeline_memcpy_async(&tiles[0][t], in + t, sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    cg::memcpy_async(block, tiles[1], in + 64, sizeof tiles[1]);
    cg::wait(block);
    int sum = tiles[0][63 - t] + tiles[1][63 - t];
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int stage = 2; stage < 8; stage++) {
        pipeline.producer_acquire();
        cuda::memcpy_async(block, tiles[2 + stage % 2], in + 64 * stage, sizeof tiles[0], pipeline);
        pipeline.producer_commit();
        pipeline.consumer_wait();
        sum += tiles[2 + stage % 2][63 - t];
        pipeline.consumer_release();
    }
    out[t] = sum;
}

void asynchronous_copies() {
    int *out = zeros(64);
    copy_asynchronously<<<1, 64>>>(counting(512), out);
    EXPECT(to_host(out, 64)[0] == 64 * 36);
}

__global__ void produce_and_consume(int *out) {
    __shared__ int box[32];
    const int lane = threadIdx.x % 32;
    for (int round = 0; round < 3; round++) {
        if (threadIdx.x < 32) {
            if (round > 0) asm volatile("bar.sync 2, 64;" ::: "memory");
            box[lane] = round + lane;
            asm volatile("bar.arrive 1, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            out[lane] += box[31 - lane];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
}

void named_barriers() {
    int *out = zeros(32);
    produce_and_consume<<<1, 64>>>(out);
    EXPECT(to_host(out, 32)[0] == 3 * 31 + 3);
}

__global__ void meet_apart(int *out) {
    const int t = threadIdx.x;
    if (t % 2 == 0) {
        out[t] = __shfl_xor_sync(~0U, 10 * t, 1);
    } else {
        asm volatile("shfl.sync.bfly.b32 %0, %1, 1, 31, -1;" : "=r"(out[t]) : "r"(t));
    }
    out[32 + t] = __syncthreads_count(t < 5);
}

void shuffles_in_two_branches() {
    int *out = zeros(64);
    meet_apart<<<1, 32>>>(out);
    const std::vector<int> got = to_host(out, 64);
    EXPECT(got[2] == 3 && got[3] == 20 && got[63] == 5);
}

int main(int argc, char **argv) {
    return run_parts(argc, argv,
                     {PART(last_block), PART(lock_for_each_thread), PART(chain_of_blocks),
                      PART(waiting_for_a_later_block), PART(peeking_and_equal_writes),
                      PART(unused_unset_values), PART(cooperative), PART(asynchronous_copies),
                      PART(named_barriers), PART(shuffles_in_two_branches)});
}

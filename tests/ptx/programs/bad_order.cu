// Each part has one mistake of synchronization. Most of them give the right result all the same.
#include "support.cuh"

__global__ void reverse(int *out, bool waits_to_read) {
    __shared__ int tile[64];
    const int t = threadIdx.x;
    for (int round = 0; round < 2; round++) {
        tile[t] = t + round; // named: read_after_write write_after_read
        if (waits_to_read) __syncthreads();
        out[t] += tile[63 - t]; // named: read_after_write write_after_read
        if (!waits_to_read) __syncthreads();
    }
}

void read_after_write() { reverse<<<1, 64>>>(zeros(64), false); }
void write_after_read() { reverse<<<1, 64>>>(zeros(64), true); }

__global__ void sum_in_step(const int *in, int *out) {
    __shared__ volatile int tile[64];
    const int t = threadIdx.x;
    tile[t] = in[t], tile[t + 32] = 0;
    __syncthreads();
    for (int step = 16; step > 0; step /= 2) tile[t] += tile[t + step]; // named: lanes_in_step
    if (t == 0) *out = tile[0];
}

void lanes_in_step() { sum_in_step<<<1, 32>>>(counting(32), zeros(1)); }

__global__ void add_plainly(int *total) {
    *total += 1; // named: lost_update
}

void lost_update() { add_plainly<<<2, 1>>>(zeros(1)); }

__global__ void flush_early(const int *in, int *out) {
    __shared__ int bins[64];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[in[threadIdx.x] % 64], 1); // named: read_during_atomics
    const int count = bins[threadIdx.x];       // named: read_during_atomics
    if (count != 0) atomicAdd(&out[threadIdx.x], count);
}

void read_during_atomics() { flush_early<<<1, 64>>>(counting(64), zeros(64)); }

__global__ void test_total(int *total) {
    atomicAdd(total, 1);                  // named: total_too_early
    if (*total == 64) printf("all in\n"); // named: total_too_early
}

void total_too_early() { test_total<<<2, 32>>>(zeros(1)); }

__global__ void overlap_bytes(char *out) {
    out[threadIdx.x - threadIdx.x / 63] = threadIdx.x + 1; // named: one_byte
}

void one_byte() { overlap_bytes<<<1, 64>>>(zeros<char>(64)); }

enum Fence { none, for_the_block, too_early };

template <class Pointer>
__global__ void publish(Pointer data, int *flag, Fence fence) {
    if (blockIdx.x == 0) {
        if (fence == too_early) __threadfence();
        data[0] = 7; // named: no_fence narrow_fence early_fence volatile_without_fence
        if (fence == for_the_block) __threadfence_block();
        atomicExch(flag, 1);
    } else {
        while (atomicAdd(flag, 0) == 0) continue;
        __threadfence();
        data[1] = data[0]; // named: no_fence narrow_fence early_fence volatile_without_fence
    }
}

void no_fence() { publish<<<2, 1>>>(zeros(2), zeros(1), none); }
void narrow_fence() { publish<<<2, 1>>>(zeros(2), zeros(1), for_the_block); }
void early_fence() { publish<<<2, 1>>>(zeros(2), zeros(1), too_early); }
void volatile_without_fence() { publish<volatile int *><<<2, 1>>>(zeros(2), zeros(1), none); }

__global__ void count_narrowly(int *total) {
    atomicAdd_block(total, 1); // named: narrow_atomic
}

void narrow_atomic() { count_narrowly<<<2, 32>>>(zeros(1)); }

__global__ void wait_apart(int *out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads(); // named: two_barriers
        out[threadIdx.x] = 2;
    } else {
        __syncthreads(); // named: two_barriers
    }
}

void two_barriers() { wait_apart<<<1, 64>>>(zeros(64)); }

__global__ void skip_barrier(int *out, int count) {
    if (threadIdx.x < count) {
        out[threadIdx.x] = 1;
        __syncthreads(); // named: skipped_barrier
    }
    out[64 + threadIdx.x] = 2;
}

void skipped_barrier() { skip_barrier<<<1, 64>>>(zeros(128), 40); }

__global__ void shuffle_some(int *out, unsigned mask) {
    int value = threadIdx.x;
    if (threadIdx.x < 16) value = __shfl_xor_sync(mask, value, 1); // named: absent_lanes own_mask
    __syncthreads();
    out[threadIdx.x] = value;
}

void absent_lanes() { shuffle_some<<<1, 32>>>(zeros(32), ~0U); }
void own_mask() { shuffle_some<<<1, 32>>>(zeros(32), 0xFF); }

__global__ void wait_for_all(int *arrived) {
    if (threadIdx.x == 0) {
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) continue; // named: too_many_blocks
    }
    __syncthreads();
}

void too_many_blocks() { wait_for_all<<<1000, 256>>>(zeros(1)); }

__global__ void keep_lock(int *lock) {
    while (atomicCAS(lock, 0, 1) != 0) continue; // named: kept_lock
}

void kept_lock() { keep_lock<<<1, 2>>>(zeros(1)); }

__global__ void increment(int *value) { *value += 1; }

// No kernel is at fault, so this one fails by its own check.
void missing_synchronize() {
    int *value;
    CUDA(cudaMallocManaged(&value, sizeof(int)));
    *value = 0;
    increment<<<1, 1>>>(value);
    EXPECT(*value == 1);
}

int main(int argc, char **argv) {
    return run_parts(argc, argv,
                     {PART(read_after_write), PART(write_after_read), PART(lanes_in_step),
                      PART(lost_update), PART(read_during_atomics), PART(total_too_early),
                      PART(one_byte), PART(no_fence), PART(narrow_fence), PART(early_fence),
                      PART(volatile_without_fence), PART(narrow_atomic), PART(two_barriers),
                      PART(skipped_barrier), PART(absent_lanes), PART(own_mask),
                      PART(too_many_blocks), PART(kept_lock), PART(missing_synchronize)});
}

// Each part makes one bad access, or uses one unset value.
#include "support.cuh"

#include <cassert>
#include <cuda_pipeline.h>

__device__ int element(const int *values, int i) {
    return values[i]; // named: past_the_end before_the_start freed host_pointer
}

__global__ void gather(const int *in, int *out, int offset) {
    out[threadIdx.x] = element(in, threadIdx.x + offset); // named: past_the_end
}

void past_the_end() { gather<<<1, 32>>>(counting(32), zeros(32), 1); }
void before_the_start() { gather<<<1, 32>>>(counting(32), zeros(32), -1); }

void host_pointer() {
    static int on_host[32];
    gather<<<1, 32>>>(on_host, zeros(32), 0);
}

void freed() {
    int *in = counting(32);
    cudaFree(in); // named: freed
    gather<<<1, 32>>>(in, zeros(32), 0);
}

void long_copy() {
    int back[33];
    cudaMemcpy(back, counting(32), sizeof back, cudaMemcpyDeviceToHost); // named: long_copy
}

__global__ void stage(int *out, int offset) {
    __shared__ int first[32], second[32];
    extern __shared__ int third[];
    second[threadIdx.x] = 1;
    first[threadIdx.x + offset] = 2; // named: past_shared
    third[threadIdx.x] = 3;          // named: past_dynamic_shared
    __syncthreads();
    out[threadIdx.x] = first[0] + second[0] + third[0];
}

void past_shared() { stage<<<1, 32, 128>>>(zeros(32), 1); }
void past_dynamic_shared() { stage<<<1, 32, 32>>>(zeros(32), 0); } // named: past_dynamic_shared
void refused_unawares() { stage<<<1, 2048>>>(nullptr, 0), exit(0); }
void refused_and_told() { stage<<<1, 2048>>>(nullptr, 0), exit(cudaGetLastError() == cudaSuccess); }
void empty_grid() { stage<<<0, 32>>>(nullptr, 0), exit(0); }
void refused() { stage<<<1, 2048>>>(zeros(32), 0); } // named: refused

__global__ void index_locally(int *out, int count, int at) {
    int own[8];
    for (int i = 0; i < count; i++) own[i] = i; // named: past_local
    out[0] = own[at];                           // named: unset_local
}

void past_local() { index_locally<<<1, 1>>>(zeros(1), 9, 0); }

void unset_local() {
    int *out = zeros(1);
    index_locally<<<1, 1>>>(out, 4, 5);
    to_host(out, 1);
}

__global__ void load_four(const int *in, int4 *out) {
    *out = *reinterpret_cast<const int4 *>(in); // named: misaligned
}

void misaligned() { load_four<<<1, 1>>>(counting(8) + 1, zeros<int4>(1)); }

__global__ void largest(float *out, int count) {
    __shared__ float tile[32];
    if (threadIdx.x < count) tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = fmaxf(0, tile[31 - threadIdx.x]); // named: unset_shared
}

void unset_shared() {
    float *out = zeros<float>(32);
    largest<<<1, 32>>>(out, 30);
    to_host(out, 32);
}

__global__ void count(int *total) {
    atomicAdd(total, 1); // named: unset_counter unset_managed
}

void unset_counter() {
    int *total;
    CUDA(cudaMalloc(&total, sizeof(int)));
    count<<<2, 32>>>(total);
    to_host(total, 1);
}

void unset_managed() {
    int *total;
    CUDA(cudaMallocManaged(&total, sizeof(int)));
    count<<<2, 32>>>(total);
}

__global__ void follow(const int *in, int *out, bool as_address) {
    const int value = in[threadIdx.x]; // named: unset_branch unset_address
    if (as_address) {
        out[value & 7] = 1; // named: unset_address
        return;
    }
    if (value > 0) printf("positive\n"); // named: unset_branch
}

void follow_unset(bool as_address) {
    int *in;
    CUDA(cudaMalloc(&in, sizeof(int)));
    follow<<<1, 1>>>(in, zeros(8), as_address);
}

void unset_branch() { follow_unset(false); }
void unset_address() { follow_unset(true); }

__global__ void sum_some_lanes(int *out) {
    int sum = threadIdx.x;
    if (threadIdx.x >= 20) return;
    for (int step = 16; step > 0; step /= 2) {
        sum += __shfl_down_sync(0xFFFFF, sum, step); // named: outside_the_mask
    }
    if (threadIdx.x == 0) *out = sum;
}

void outside_the_mask() {
    int *out = zeros(1);
    sum_some_lanes<<<1, 32>>>(out);
    to_host(out, 1);
}

__global__ void read_too_early(const int *in, int *out) {
    __shared__ int tile[32];
    __pipeline_memcpy_async(&tile[threadIdx.x], in + threadIdx.x, 4); // named: missing_wait
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    const int early = tile[threadIdx.x]; // named: missing_wait
    out[threadIdx.x] = early;
}

void missing_wait() {
    int *out = zeros(32);
    read_too_early<<<1, 32>>>(counting(32), out);
    to_host(out, 32);
}

__global__ void insist(int limit) {
    assert(threadIdx.x < limit); // named: assertion
}

void assertion() { insist<<<1, 32>>>(31); }

__device__ __noinline__ int descend(volatile int *depth) {
    return *depth < 0 ? 0 : descend(depth) ^ *depth; // named: endless_recursion
}

__global__ void recurse(int *out) { *out = descend(out); }
void endless_recursion() { recurse<<<1, 1>>>(zeros(1)); }

int main(int argc, char **argv) {
    return run_parts(argc, argv, {PART(past_the_end),        PART(before_the_start),
                                  PART(host_pointer),        PART(freed),
                                  PART(long_copy),           PART(past_shared),
                                  PART(past_dynamic_shared), PART(refused),
                                  PART(refused_unawares),    PART(refused_and_told),
                                  PART(empty_grid),          PART(past_local),
                                  PART(unset_local),         PART(misaligned),
                                  PART(unset_shared),        PART(unset_counter),
                                  PART(unset_managed),       PART(unset_branch),
                                  PART(unset_address),       PART(outside_the_mask),
                                  PART(missing_wait),        PART(assertion),
                                  PART(endless_recursion)});
}

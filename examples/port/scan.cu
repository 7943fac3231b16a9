// An inclusive prefix sum in ordinary CUDA, which knows nothing of seam. It makes one pass: each
// block scans a tile, then waits for the total of the tiles before it and passes on its own.
#include "scan.h"

constexpr int block_threads = 128, items = 4, tile_size = block_threads * items;

// The upper half says that the lower half is ready, so one word carries both.
using Link = unsigned long long;

__global__ void scan_tiles(const int *in, int *out, long long n, unsigned *next_tile,
                           volatile Link *chain) {
    extern __shared__ int staged[];
    __shared__ int warp_totals[block_threads / 32];
    __shared__ unsigned tile;
    __shared__ int carry;
    const int t = threadIdx.x, lane = t % 32, warp = t / 32;

    if (t == 0) tile = atomicAdd(next_tile, 1);
    __syncthreads();
    const long long start = (long long)tile * tile_size;
    for (int i = t; i < tile_size; i += block_threads) {
        staged[i] = start + i < n ? in[start + i] : 0;
    }
    __syncthreads();

    int own = 0;
    for (int i = t * items; i < (t + 1) * items; i++) staged[i] = own += staged[i];
    int upto = own;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        const int other = __shfl_up_sync(0xFFFFFFFF, upto, distance);
        if (lane >= distance) upto += other;
    }
    if (lane == 31) warp_totals[warp] = upto;
    __syncthreads();
    for (int w = 0; w < warp; w++) upto += warp_totals[w];

    if (t == block_threads - 1) {
        Link link = 0;
        while (tile > 0 && (link = chain[tile - 1]) == 0) {
        }
        carry = (int)link;
        chain[tile] = 1ULL << 32 | (unsigned)(carry + upto);
    }
    __syncthreads();

    for (int i = t * items; i < (t + 1) * items; i++) staged[i] += carry + (upto - own);
    __syncthreads();
    for (int i = t; i < tile_size && start + i < n; i += block_threads) out[start + i] = staged[i];
}

static unsigned tiles_for(long long n) { return (n + tile_size - 1) / tile_size; }

size_t scan_scratch_bytes(long long n) { return (tiles_for(n) + 1) * sizeof(Link); }

cudaError_t inclusive_sum(const int *in, int *out, long long n, void *scratch,
                          cudaStream_t stream) {
    if (n == 0) return cudaSuccess;
    const cudaError_t error = cudaMemsetAsync(scratch, 0, scan_scratch_bytes(n), stream);
    if (error != cudaSuccess) return error;
    unsigned *next_tile = static_cast<unsigned *>(scratch);
    Link *chain = static_cast<Link *>(scratch) + 1;
    const size_t shared = tile_size * sizeof(int);
    scan_tiles<<<tiles_for(n), block_threads, shared, stream>>>(in, out, n, next_tile, chain);
    return cudaGetLastError();
}

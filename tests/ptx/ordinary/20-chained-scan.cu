// A one-pass scan: tiles are taken by ticket, and each hands its running total to the next.
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>
namespace cg = cooperative_groups;

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

constexpr int THREADS = 128;
using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
struct Link { int ready, total; };

__global__ void scan(int* data, int n, Link* links, int* ticket) {
  __shared__ int tile, before, warpTotal[THREADS / 32];
  auto block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  if (block.thread_rank() == 0) tile = Flag(*ticket).fetch_add(1, cuda::memory_order_relaxed);
  block.sync();
  const int i = tile * THREADS + block.thread_rank();
  int v = cg::inclusive_scan(warp, i < n ? data[i] : 0);
  if (warp.thread_rank() == 31) warpTotal[warp.meta_group_rank()] = v;
  block.sync();
  for (unsigned w = 0; w < warp.meta_group_rank(); ++w) v += warpTotal[w];
  if (block.thread_rank() == THREADS - 1) {
    int carried = 0;
    if (tile > 0) {
      while (!Flag(links[tile - 1].ready).load(cuda::memory_order_acquire)) {}
      carried = links[tile - 1].total;
    }
    links[tile].total = carried + v;
    Flag(links[tile].ready).store(1, cuda::memory_order_release);
    before = carried;
  }
  block.sync();
  if (i < n) data[i] = before + v;
}

int main() {
  const int n = 2500, tiles = (n + THREADS - 1) / THREADS;
  std::vector<int> want(n), got(n);
  for (int i = 0; i < n; ++i) want[i] = i * 19 % 31 - 9;
  int *data, *ticket;
  Link* links;
  CHECK(cudaMalloc(&data, n * sizeof(int)));
  CHECK(cudaMalloc(&ticket, sizeof(int)));
  CHECK(cudaMalloc(&links, tiles * sizeof(Link)));
  CHECK(cudaMemcpy(data, want.data(), n * sizeof(int), cudaMemcpyHostToDevice));
  CHECK(cudaMemsetAsync(ticket, 0, sizeof(int)));
  CHECK(cudaMemsetAsync(links, 0, tiles * sizeof(Link)));
  scan<<<tiles, THREADS>>>(data, n, links, ticket);
  CHECK(cudaMemcpy(got.data(), data, n * sizeof(int), cudaMemcpyDeviceToHost));
  std::partial_sum(want.begin(), want.end(), want.begin());
  CHECK(cudaFree(data));
  CHECK(cudaFree(ticket));
  CHECK(cudaFree(links));
  std::puts(got == want ? "ok" : "FAILED");
  return got != want;
}

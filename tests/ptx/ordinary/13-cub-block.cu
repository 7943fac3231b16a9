// Sorts each tile and takes its prefix sums, with CUB's block primitives sharing one union.
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

template <int THREADS, int ITEMS>
__global__ void sort_and_scan(unsigned* data) {
  using Load = cub::BlockLoad<unsigned, THREADS, ITEMS, cub::BLOCK_LOAD_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<unsigned, THREADS, ITEMS>;
  using Scan = cub::BlockScan<unsigned, THREADS>;
  using Store = cub::BlockStore<unsigned, THREADS, ITEMS, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Sort::TempStorage sort;
    typename Scan::TempStorage scan;
    typename Store::TempStorage store;
  } temp;
  unsigned items[ITEMS];
  unsigned* tile = data + blockIdx.x * THREADS * ITEMS;
  Load(temp.load).Load(tile, items);
  __syncthreads();
  Sort(temp.sort).Sort(items, 0, 12);
  __syncthreads();
  Scan(temp.scan).InclusiveSum(items, items);
  __syncthreads();
  Store(temp.store).Store(tile, items);
}

int main() {
  const int tile = 128 * 4, tiles = 3;
  std::vector<unsigned> want(tile * tiles), got(want.size());
  for (size_t i = 0; i < want.size(); ++i) want[i] = unsigned(i * 2654435761u) >> 20;
  const size_t bytes = want.size() * sizeof(unsigned);
  unsigned* data;
  CHECK(cudaMalloc(&data, bytes));
  CHECK(cudaMemcpy(data, want.data(), bytes, cudaMemcpyHostToDevice));
  sort_and_scan<128, 4><<<tiles, 128>>>(data);
  CHECK(cudaMemcpy(got.data(), data, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(data));
  for (auto at = want.begin(); at != want.end(); at += tile) {
    std::sort(at, at + tile);
    std::partial_sum(at, at + tile, at);
  }
  std::puts(got == want ? "ok" : "FAILED");
  return got != want;
}

// Compacts the odd values with votes, and sums all values with shuffles; the last warp is partial.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

__global__ void compact(const int* in, int n, int* out, int* totals) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
  const unsigned live = __ballot_sync(0xffffffffu, i < n);
  if (i >= n) return;
  const int v = in[i];
  const unsigned odd = __ballot_sync(live, v & 1);
  if (v & 1) {
    const int leader = __ffs(odd) - 1;
    int base = 0;
    if (lane == leader) base = atomicAdd(&totals[0], __popc(odd));
    base = __shfl_sync(odd, base, leader);
    out[base + __popc(odd & ((1u << lane) - 1))] = v;
  }
  int sum = v;
  for (int step = 16; step > 0; step >>= 1) {
    const int from = lane + step;
    const bool present = from < __popc(live);
    const int other = __shfl_sync(live, sum, present ? from : lane);
    if (present) sum += other;
  }
  const bool small = __all_sync(live, v < 1000);
  if (lane == 0) {
    atomicAdd(&totals[1], sum);
    if (!small) atomicOr(&totals[2], 1);
  }
}

int main() {
  const int n = 2003;
  std::vector<int> in(n), want;
  int sum = 0, totals[3], *dIn, *dOut, *dTotals;
  for (int i = 0; i < n; ++i) {
    sum += in[i] = (i * i + 3 * i) % 997;
    if (in[i] & 1) want.push_back(in[i]);
  }
  CHECK(cudaMalloc(&dIn, n * sizeof(int)));
  CHECK(cudaMalloc(&dOut, n * sizeof(int)));
  CHECK(cudaMalloc(&dTotals, sizeof totals));
  CHECK(cudaMemset(dTotals, 0, sizeof totals));
  CHECK(cudaMemcpy(dIn, in.data(), n * sizeof(int), cudaMemcpyHostToDevice));
  compact<<<(n + 127) / 128, 128>>>(dIn, n, dOut, dTotals);
  CHECK(cudaMemcpy(totals, dTotals, sizeof totals, cudaMemcpyDeviceToHost));
  std::vector<int> got(totals[0]);
  CHECK(cudaMemcpy(got.data(), dOut, got.size() * sizeof(int), cudaMemcpyDeviceToHost));
  std::sort(got.begin(), got.end());
  std::sort(want.begin(), want.end());
  for (int* p : {dIn, dOut, dTotals}) CHECK(cudaFree(p));
  bool ok = got == want && totals[1] == sum && totals[2] == 0;
  std::puts(ok ? "ok" : "FAILED");
  return !ok;
}

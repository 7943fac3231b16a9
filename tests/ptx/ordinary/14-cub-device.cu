// Run-length decoding: a device scan gives the offsets, and a device reduction checks the result.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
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

__global__ void expand(const int* ends, int runs, int* out) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= runs) return;
  int begin = r ? ends[r - 1] : 0;
  for (int i = begin; i < ends[r]; ++i) out[i] = r;
}

int main() {
  const int runs = 4500;
  std::vector<int> lengths(runs), want;
  int wantSum = 0;
  for (int r = 0; r < runs; ++r) {
    lengths[r] = (r * 7 + 2) % 5;
    want.insert(want.end(), lengths[r], r);
    wantSum += r * lengths[r];
  }
  int *dLengths, *dEnds, *dOut, *dSum, total, sum;
  CHECK(cudaMalloc(&dLengths, runs * sizeof(int)));
  CHECK(cudaMalloc(&dEnds, runs * sizeof(int)));
  CHECK(cudaMalloc(&dSum, sizeof(int)));
  CHECK(cudaMemcpy(dLengths, lengths.data(), runs * sizeof(int), cudaMemcpyHostToDevice));

  void* temp = nullptr;
  size_t bytes = 0;
  CHECK(cub::DeviceScan::InclusiveSum(temp, bytes, dLengths, dEnds, runs));
  CHECK(cudaMalloc(&temp, bytes));
  CHECK(cub::DeviceScan::InclusiveSum(temp, bytes, dLengths, dEnds, runs));
  CHECK(cudaMemcpy(&total, dEnds + runs - 1, sizeof total, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(temp));

  CHECK(cudaMalloc(&dOut, total * sizeof(int)));
  expand<<<(runs + 255) / 256, 256>>>(dEnds, runs, dOut);
  CHECK(cub::DeviceReduce::Sum(nullptr, bytes, dOut, dSum, total));
  CHECK(cudaMalloc(&temp, bytes));
  CHECK(cub::DeviceReduce::Sum(temp, bytes, dOut, dSum, total));
  std::vector<int> got(total);
  CHECK(cudaMemcpy(got.data(), dOut, total * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaMemcpy(&sum, dSum, sizeof sum, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(temp));
  for (int* p : {dLengths, dEnds, dOut, dSum}) CHECK(cudaFree(p));
  bool ok = got == want && sum == wantSum;
  std::puts(ok ? "ok" : "FAILED");
  return !ok;
}

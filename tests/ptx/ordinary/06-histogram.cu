// A byte histogram, private to each block and then merged into a __device__ array.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

__device__ unsigned g_bins[256];
__device__ int g_largest = -1;

__global__ void __launch_bounds__(128) histogram(const unsigned char* data, int n) {
  __shared__ unsigned bins[256];
  for (int b = threadIdx.x; b < 256; b += blockDim.x) bins[b] = 0;
  __syncthreads();
  int largest = -1;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int v = __ldg(data + i);
    atomicAdd(&bins[v], 1u);
    largest = max(largest, v);
  }
  atomicMax(&g_largest, largest);
  __syncthreads();
  for (int b = threadIdx.x; b < 256; b += blockDim.x)
    if (bins[b]) atomicAdd(&g_bins[b], bins[b]);
}

int main() {
  std::vector<unsigned char> data(20011);
  unsigned want[256] = {}, got[256], state = 1;
  int wantLargest = -1, largest;
  for (auto& v : data) {
    state = state * 1664525u + 1013904223u;
    v = (state >> 16) % 241;
    ++want[v];
    if (v > wantLargest) wantLargest = v;
  }
  unsigned char* device;
  CHECK(cudaMalloc(&device, data.size()));
  CHECK(cudaMemcpy(device, data.data(), data.size(), cudaMemcpyHostToDevice));
  histogram<<<6, 128>>>(device, int(data.size()));
  CHECK(cudaMemcpyFromSymbol(got, g_bins, sizeof got));
  CHECK(cudaMemcpyFromSymbol(&largest, g_largest, sizeof largest));
  CHECK(cudaFree(device));
  bool ok = !std::memcmp(got, want, sizeof got) && largest == wantLargest;
  std::puts(ok ? "ok" : "FAILED");
  return !ok;
}

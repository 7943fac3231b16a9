// A one-pass sum: the last block to finish adds the partial sums.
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

constexpr int THREADS = 128, BLOCKS = 12;
__device__ unsigned finished = 0;

__device__ long long block_sum(long long v) {
  __shared__ long long s[THREADS];
  s[threadIdx.x] = v;
  __syncthreads();
  for (int half = THREADS / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
    __syncthreads();
  }
  v = s[0];
  __syncthreads();
  return v;
}

__global__ void sum(const int* in, int n, volatile long long* partial, long long* result) {
  __shared__ bool last;
  long long v = 0;
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) v += in[i];
  v = block_sum(v);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = v;
    __threadfence();
    last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (last) {
    __threadfence();
    v = block_sum(threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) *result = v;
  }
}

int main() {
  std::vector<int> host(15000);
  for (size_t i = 0; i < host.size(); ++i) host[i] = int(i * 100003 % 2000000011) - 500000;
  int* in;
  long long *partial, *result;
  CHECK(cudaMalloc(&in, host.size() * sizeof(int)));
  CHECK(cudaMalloc(&partial, BLOCKS * sizeof(long long)));
  CHECK(cudaMalloc(&result, sizeof(long long)));
  CHECK(cudaMemcpy(in, host.data(), host.size() * sizeof(int), cudaMemcpyHostToDevice));
  int wrong = 0;
  for (int n : {15000, 777}) {
    long long want = 0, got;
    for (int i = 0; i < n; ++i) want += host[i];
    sum<<<BLOCKS, THREADS>>>(in, n, partial, result);
    CHECK(cudaMemcpy(&got, result, sizeof got, cudaMemcpyDeviceToHost));
    std::printf("n=%d: %lld, expected %lld\n", n, got, want);
    wrong += got != want;
  }
  CHECK(cudaFree(in));
  CHECK(cudaFree(partial));
  CHECK(cudaFree(result));
  return wrong;
}

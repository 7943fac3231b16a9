// An FIR filter with its taps in __constant__ memory, followed by a first difference within each block.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

#define BLOCK 96
#define TAPS 7
struct Filter { int taps[TAPS]; int bias; };
__constant__ Filter c_filter;

__global__ void fir(const short* in, int* out, int n) {
  __shared__ short window[BLOCK + TAPS - 1];
  __shared__ int filtered[BLOCK];
  const int t = threadIdx.x, base = blockIdx.x * BLOCK;
  for (int i = t; i < BLOCK + TAPS - 1; i += BLOCK) window[i] = base + i < n ? in[base + i] : 0;
  __syncthreads();
  int acc = c_filter.bias;
  if (base + t < n) {
    for (int k = 0; k < TAPS; ++k) acc += c_filter.taps[k] * window[t + k];
    filtered[t] = acc;
  }
  __syncthreads();
  if (base + t < n) out[base + t] = t ? acc - filtered[t - 1] : acc;
  if (__syncthreads_or(acc < 0) && t == 0) atomicAdd(&out[n], 1);
}

int main() {
  const int n = 1000, blocks = (n + BLOCK - 1) / BLOCK;
  const Filter filter = {{1, -3, 5, 9, 5, -3, 1}, 400};
  std::vector<short> in(n);
  for (int i = 0; i < n; ++i) in[i] = short(i * 31 % 211 - i / 8);
  short* dIn;
  int* dOut;
  CHECK(cudaMalloc(&dIn, n * sizeof(short)));
  CHECK(cudaMalloc(&dOut, (n + 1) * sizeof(int)));
  CHECK(cudaMemset(dOut + n, 0, sizeof(int)));
  CHECK(cudaMemcpy(dIn, in.data(), n * sizeof(short), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpyToSymbol(c_filter, &filter, sizeof filter));
  fir<<<blocks, BLOCK>>>(dIn, dOut, n);
  std::vector<int> got(n + 1), want(n + 1), negative(blocks);
  CHECK(cudaMemcpy(got.data(), dOut, (n + 1) * sizeof(int), cudaMemcpyDeviceToHost));
  for (int i = 0, previous = 0; i < n; ++i) {
    int acc = filter.bias;
    for (int k = 0; k < TAPS && i + k < n; ++k) acc += filter.taps[k] * in[i + k];
    want[i] = i % BLOCK ? acc - previous : acc;
    previous = acc;
    negative[i / BLOCK] |= acc < 0;
  }
  for (int flag : negative) want[n] += flag;
  CHECK(cudaFree(dIn));
  CHECK(cudaFree(dOut));
  std::puts(got == want ? "ok" : "FAILED");
  return got != want;
}

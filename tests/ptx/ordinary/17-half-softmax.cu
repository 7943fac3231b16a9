// Softmax of half and bfloat16 rows, cached as floats in dynamic shared memory.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cmath>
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

template <class Op>
__device__ float warp_all(float v, Op op) {
  for (int step = 16; step; step /= 2) v = op(v, __shfl_xor_sync(0xffffffffu, v, step));
  return v;
}

template <class T>
__global__ void softmax(const T* x, T* y, int rows, int cols) {
  extern __shared__ float cache[];
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  float* mine = cache + threadIdx.y * cols;
  float top = -INFINITY, sum = 0;
  for (int c = threadIdx.x; c < cols; c += 32) {
    mine[c] = float(x[row * cols + c]);
    top = fmaxf(top, mine[c]);
  }
  top = warp_all(top, [](float a, float b) { return fmaxf(a, b); });
  for (int c = threadIdx.x; c < cols; c += 32) sum += mine[c] = __expf(mine[c] - top);
  sum = warp_all(sum, [](float a, float b) { return a + b; });
  for (int c = threadIdx.x; c < cols; c += 32) y[row * cols + c] = T(__fdividef(mine[c], sum));
}

template <class T>
int test(int rows, int cols, double tolerance) {
  T *x, *y;
  CHECK(cudaMallocManaged(&x, rows * cols * sizeof(T)));
  CHECK(cudaMallocManaged(&y, rows * cols * sizeof(T)));
  for (int i = 0; i < rows * cols; ++i) x[i] = T(float(i * 13 % 41) / 10);
  const size_t shared = 4 * cols * sizeof(float);
  softmax<<<(rows + 3) / 4, dim3(32, 4), shared>>>(x, y, rows, cols);
  CHECK(cudaDeviceSynchronize());
  int wrong = 0;
  for (int r = 0; r < rows; ++r) {
    double sum = 0;
    for (int c = 0; c < cols; ++c) sum += std::exp(double(float(x[r * cols + c])));
    for (int c = 0; c < cols; ++c) {
      double want = std::exp(double(float(x[r * cols + c]))) / sum;
      wrong += !(std::fabs(float(y[r * cols + c]) - want) <= tolerance * want);
    }
  }
  CHECK(cudaFree(x));
  CHECK(cudaFree(y));
  return wrong;
}

int main() {
  int wrong = test<__half>(10, 150, 2e-3) + test<__nv_bfloat16>(7, 333, 1e-2);
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}

// A tiled product of double matrices in managed memory.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

template <typename T, int TILE>
__global__ void gemm(const T* a, const T* b, T* c, int m, int n, int k) {
  __shared__ T as[TILE][TILE], bs[TILE][TILE + 1];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  auto at = [](const T* p, int r, int c, int rows, int cols) { return r < rows && c < cols ? p[r * cols + c] : T(0); };
  T sum = 0;
  for (int k0 = 0; k0 < k; k0 += TILE) {
    as[ty][tx] = at(a, row, k0 + tx, m, k);
    bs[ty][tx] = at(b, k0 + ty, col, k, n);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < TILE; ++i) sum = fma(as[ty][i], bs[i][tx], sum);
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

int main() {
  const int m = 37, n = 45, k = 53;
  double *a, *b, *c;
  CHECK(cudaMallocManaged(&a, m * k * sizeof(double)));
  CHECK(cudaMallocManaged(&b, k * n * sizeof(double)));
  CHECK(cudaMallocManaged(&c, m * n * sizeof(double)));
  for (int i = 0; i < m * k; ++i) a[i] = std::sin(i);
  for (int i = 0; i < k * n; ++i) b[i] = std::cos(3.0 * i);
  gemm<double, 16><<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
  CHECK(cudaDeviceSynchronize());
  int wrong = 0;
  for (int i = 0; i < m; ++i)
    for (int j = 0; j < n; ++j) {
      double want = 0;
      for (int p = 0; p < k; ++p) want += a[i * k + p] * b[p * n + j];
      wrong += !(std::fabs(c[i * n + j] - want) < 1e-12);
    }
  for (double* p : {a, b, c}) CHECK(cudaFree(p));
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}

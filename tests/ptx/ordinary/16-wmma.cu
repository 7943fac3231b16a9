// A half-precision product on tensor cores, with K padded in shared memory.
#include <cuda_fp16.h>
#include <mma.h>
#include <cstdio>
#include <cstdlib>
#include <vector>
using namespace nvcuda;

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

constexpr int M = 32, N = 48, K = 40, KP = 48;

// a is M x K and bt is N x K, both row-major. One warp makes one 16x16 tile of c.
__global__ void product(const half* a, const half* bt, float* c) {
  __shared__ __align__(32) half as[16 * KP];
  __shared__ __align__(32) half bs[16 * KP];
  for (int i = threadIdx.x; i < 16 * KP; i += 32) {
    int r = i / KP, k = i % KP;
    if (k < K) {
      as[i] = a[(blockIdx.y * 16 + r) * K + k];
      bs[i] = bt[(blockIdx.x * 16 + r) * K + k];
    } else {
      as[i] = bs[i] = __float2half(0.0f);
    }
  }
  __syncwarp();
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> acc;
  wmma::fill_fragment(acc, 0.0f);
  for (int k = 0; k < KP; k += 16) {
    wmma::load_matrix_sync(fa, as + k, KP);
    wmma::load_matrix_sync(fb, bs + k, KP);
    wmma::mma_sync(acc, fa, fb, acc);
  }
  for (int i = 0; i < acc.num_elements; ++i) acc.x[i] *= 0.5f;
  wmma::store_matrix_sync(c + blockIdx.y * 16 * N + blockIdx.x * 16, acc, N, wmma::mem_row_major);
}

int main() {
  std::vector<half> a(M * K), bt(N * K);
  for (int i = 0; i < M * K; ++i) a[i] = __float2half(float(i % 7 - 3));
  for (int i = 0; i < N * K; ++i) bt[i] = __float2half(float(i % 11 - 5));
  half *dA, *dB;
  float* dC;
  CHECK(cudaMalloc(&dA, M * K * sizeof(half)));
  CHECK(cudaMalloc(&dB, N * K * sizeof(half)));
  CHECK(cudaMalloc(&dC, M * N * sizeof(float)));
  CHECK(cudaMemcpy(dA, a.data(), M * K * sizeof(half), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(dB, bt.data(), N * K * sizeof(half), cudaMemcpyHostToDevice));
  product<<<dim3(N / 16, M / 16), 32>>>(dA, dB, dC);
  std::vector<float> c(M * N);
  CHECK(cudaMemcpy(c.data(), dC, M * N * sizeof(float), cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (int i = 0; i < M * N; ++i) {
    float want = 0;
    for (int k = 0; k < K; ++k) want += __half2float(a[i / N * K + k]) * __half2float(bt[i % N * K + k]);
    wrong += c[i] != 0.5f * want;
  }
  CHECK(cudaFree(dA));
  CHECK(cudaFree(dB));
  CHECK(cudaFree(dC));
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}

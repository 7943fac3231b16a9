// Jacobi sweeps in one cooperative launch, and a reduction with cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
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

__global__ void jacobi(double* a, double* b, int n, int sweeps, double* total) {
  cg::grid_group grid = cg::this_grid();
  cg::thread_block block = cg::this_thread_block();
  for (int s = 0; s < sweeps; ++s) {
    for (int i = grid.thread_rank(); i < n; i += grid.size())
      b[i] = 0.25 * a[(i + n - 1) % n] + 0.5 * a[i] + 0.25 * a[(i + 1) % n];
    grid.sync();
    double* old = a;
    a = b;
    b = old;
  }
  double mine = 0;
  for (int i = grid.thread_rank(); i < n; i += grid.size()) mine += a[i] * a[i];
  auto tile = cg::tiled_partition<16>(block);
  mine = cg::reduce(tile, mine, cg::plus<double>());
  if (tile.thread_rank() == 0) atomicAdd(total, mine);
}

int main() {
  int n = 1100, sweeps = 6, perSm = 0;
  cudaDeviceProp prop;
  CHECK(cudaGetDeviceProperties(&prop, 0));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perSm, jacobi, 64, 0));
  const int blocks = std::min(4, perSm * prop.multiProcessorCount);
  std::vector<double> x(n), y(n);
  for (int i = 0; i < n; ++i) x[i] = i * 17 % 23;
  double *a, *b, *total, got, want = 0;
  CHECK(cudaMalloc(&a, n * sizeof(double)));
  CHECK(cudaMalloc(&b, n * sizeof(double)));
  CHECK(cudaMalloc(&total, sizeof(double)));
  CHECK(cudaMemset(total, 0, sizeof(double)));
  CHECK(cudaMemcpy(a, x.data(), n * sizeof(double), cudaMemcpyHostToDevice));
  void* args[] = {&a, &b, &n, &sweeps, &total};
  CHECK(cudaLaunchCooperativeKernel((void*)jacobi, dim3(blocks), dim3(64), args));
  CHECK(cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost));
  for (int s = 0; s < sweeps; ++s, x.swap(y))
    for (int i = 0; i < n; ++i) y[i] = 0.25 * x[(i + n - 1) % n] + 0.5 * x[i] + 0.25 * x[(i + 1) % n];
  for (double v : x) want += v * v;
  for (double* p : {a, b, total}) CHECK(cudaFree(p));
  std::printf("%.6f, expected %.6f\n", got, want);
  return !(std::fabs(got - want) < 1e-12 * want);
}

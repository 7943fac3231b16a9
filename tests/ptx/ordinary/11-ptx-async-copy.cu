// Double-buffered cp.async and an int8 dot product, both in inline PTX.
#include <cstdint>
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

constexpr int THREADS = 64, TILE = THREADS * 4, STEPS = 5, ROWS = 6;

__device__ __forceinline__ void copy16(void* to, const void* from) {
  uint32_t address = static_cast<uint32_t>(__cvta_generic_to_shared(to));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
  asm volatile("cp.async.commit_group;" ::: "memory");
}

__global__ void row_dots(const int* rows, int weights, int* out) {
  __shared__ __align__(16) int stage[2][TILE];
  const int t = threadIdx.x;
  const int* row = rows + blockIdx.x * STEPS * TILE;
  int acc = 0;
  copy16(&stage[0][4 * t], row + 4 * t);
  for (int s = 0; s < STEPS; ++s) {
    if (s + 1 < STEPS) {
      copy16(&stage[(s + 1) & 1][4 * t], row + (s + 1) * TILE + 4 * t);
      asm volatile("cp.async.wait_group 1;" ::: "memory");
    } else {
      asm volatile("cp.async.wait_group 0;" ::: "memory");
    }
    __syncthreads();
    for (int i = t; i < TILE; i += THREADS) {
      int word = stage[s & 1][i];
      asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(acc) : "r"(word), "r"(weights));
    }
    __syncthreads();
  }
  asm volatile("red.global.add.s32 [%0], %1;" ::"l"(__cvta_generic_to_global(out + blockIdx.x)), "r"(acc) : "memory");
}

int main() {
  const int perRow = STEPS * TILE * 4, weight[4] = {1, 2, -3, 4};
  std::vector<int8_t> bytes(ROWS * perRow);
  std::vector<int> want(ROWS), got(ROWS);
  for (int i = 0; i < ROWS * perRow; ++i) {
    bytes[i] = int8_t(i * 29 % 251 - 125);
    want[i / perRow] += bytes[i] * weight[i % 4];
  }
  int *rows, *out;
  CHECK(cudaMalloc(&rows, bytes.size()));
  CHECK(cudaMalloc(&out, ROWS * sizeof(int)));
  CHECK(cudaMemcpy(rows, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  CHECK(cudaMemset(out, 0, ROWS * sizeof(int)));
  row_dots<<<ROWS, THREADS>>>(rows, 0x04FD0201, out);
  CHECK(cudaMemcpy(got.data(), out, ROWS * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(rows));
  CHECK(cudaFree(out));
  std::puts(got == want ? "ok" : "FAILED");
  return got != want;
}

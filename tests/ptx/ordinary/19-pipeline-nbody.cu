// Gravitational potentials, with bodies staged through a per-thread cuda::pipeline.
#include <cuda/pipeline>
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

constexpr int TILE = 64, BODIES = 256;

__global__ void potentials(const float4* bodies, float* out) {
  __shared__ float4 staged[2][TILE];
  const int t = threadIdx.x;
  const float4 me = bodies[blockIdx.x * TILE + t];
  cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
  float sum = 0;
  for (int tile = 0, fetched = 0; tile < BODIES / TILE; ++tile) {
    for (; fetched < BODIES / TILE && fetched < tile + 2; ++fetched) {
      pipe.producer_acquire();
      cuda::memcpy_async(&staged[fetched % 2][t], &bodies[fetched * TILE + t], cuda::aligned_size_t<16>(16), pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    __syncthreads();
    for (int j = 0; j < TILE; ++j) {
      const float4 b = staged[tile % 2][j];
      const float dx = b.x - me.x, dy = b.y - me.y, dz = b.z - me.z;
      sum += b.w * rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    }
    __syncthreads();
    pipe.consumer_release();
  }
  out[blockIdx.x * TILE + t] = sum;
}

int main() {
  std::vector<float4> bodies(BODIES);
  for (int i = 0; i < BODIES; ++i) bodies[i] = make_float4(std::sin(i), std::cos(2.0 * i), i / 100.0f, 1 + i % 3);
  float4* dBodies;
  float *out, *dOut;
  CHECK(cudaMalloc(&dBodies, BODIES * sizeof(float4)));
  CHECK(cudaHostAlloc(&out, BODIES * sizeof(float), cudaHostAllocMapped));
  CHECK(cudaHostGetDevicePointer(&dOut, out, 0));
  CHECK(cudaMemcpy(dBodies, bodies.data(), BODIES * sizeof(float4), cudaMemcpyHostToDevice));
  potentials<<<BODIES / TILE, TILE>>>(dBodies, dOut);
  CHECK(cudaDeviceSynchronize());
  int wrong = 0;
  for (int i = 0; i < BODIES; ++i) {
    double want = 0;
    for (const float4& b : bodies) {
      double dx = b.x - bodies[i].x, dy = b.y - bodies[i].y, dz = b.z - bodies[i].z;
      want += b.w / std::sqrt(dx * dx + dy * dy + dz * dz + 0.01);
    }
    wrong += !(std::fabs(out[i] - want) < 1e-4 * want);
  }
  CHECK(cudaFree(dBodies));
  CHECK(cudaFreeHost(out));
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}

// A vectorised elementwise map over the rows of a matrix, with functors and math functions.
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

struct Gelu {
  __host__ __device__ float operator()(float x) const { return 0.5f * x * (1.0f + erff(x * 0.70710678f)); }
};
struct Wave {
  float rate;
  __host__ __device__ float operator()(float x) const { return sinf(rate * x) * expf(-fabsf(x)) + log1pf(x * x) + tanhf(x); }
};

template <class Op>
__global__ void map_rows(float* data, int cols, int ld, Op op) {
  float* row = data + blockIdx.x * ld;
  float4* vectors = reinterpret_cast<float4*>(row);
  for (int i = threadIdx.x; i < cols / 4; i += blockDim.x) {
    float4 v = vectors[i];
    vectors[i] = make_float4(op(v.x), op(v.y), op(v.z), op(v.w));
  }
  for (int i = cols / 4 * 4 + threadIdx.x; i < cols; i += blockDim.x) row[i] = op(row[i]);
}

template <class Op>
bool test(int rows, int cols, Op op) {
  const int ld = (cols + 3) / 4 * 4;
  std::vector<float> in(rows * ld), out(rows * ld);
  for (size_t i = 0; i < in.size(); ++i) in[i] = float(i * 37 % 201) / 25 - 4;
  float* data;
  CHECK(cudaMalloc(&data, in.size() * sizeof(float)));
  CHECK(cudaMemcpy(data, in.data(), in.size() * sizeof(float), cudaMemcpyHostToDevice));
  map_rows<<<rows, 64>>>(data, cols, ld, op);
  CHECK(cudaMemcpy(out.data(), data, in.size() * sizeof(float), cudaMemcpyDeviceToHost));
  CHECK(cudaFree(data));
  for (int i = 0; i < rows * ld; ++i)
    if (!(std::fabs(out[i] - (i % ld < cols ? op(in[i]) : in[i])) < 1e-4f)) return false;
  return true;
}

int main() {
  bool ok = test(6, 256, Gelu{}) && test(9, 301, Wave{3.0f});
  std::puts(ok ? "ok" : "FAILED");
  return !ok;
}

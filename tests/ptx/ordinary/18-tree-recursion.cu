// Recursive walks of a tree linked by pointers, with device assert and printf.
#include <cassert>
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

struct Node {
  uint64_t value;
  Node *left, *right;
};

__host__ __device__ uint64_t value_of(int i) { return (i + 1) * 0x9E3779B97F4A7C15ull; }

__global__ void link_nodes(Node* nodes, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  nodes[i].value = value_of(i);
  nodes[i].left = 2 * i + 1 < n ? &nodes[2 * i + 1] : nullptr;
  nodes[i].right = 2 * i + 2 < n ? &nodes[2 * i + 2] : nullptr;
}

__device__ __noinline__ uint64_t digest(const Node* node, int depth) {
  assert(depth < 16);
  if (!node) return 1;
  return (digest(node->left, depth + 1) * 31 + node->value) ^ (digest(node->right, depth + 1) >> 3);
}

__global__ void walk(const Node* nodes, int n, unsigned long long* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned long long d = digest(&nodes[i], 0);
  if (i == 0) printf("%s of %d nodes: %016llx\n", "digest", n, d);
  atomicAdd(total, d);
}

int main() {
  const int n = 200;
  Node* nodes;
  unsigned long long *total, got, want = 0;
  CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  CHECK(cudaMalloc(&nodes, n * sizeof(Node)));
  CHECK(cudaMalloc(&total, sizeof *total));
  CHECK(cudaMemset(total, 0, sizeof *total));
  link_nodes<<<(n + 63) / 64, 64>>>(nodes, n);
  walk<<<(n + 63) / 64, 64>>>(nodes, n, total);
  CHECK(cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost));
  std::vector<uint64_t> digests(2 * n + 1, 1);
  for (int i = n - 1; i >= 0; --i)
    want += digests[i] = (digests[2 * i + 1] * 31 + value_of(i)) ^ (digests[2 * i + 2] >> 3);
  CHECK(cudaFree(nodes));
  CHECK(cudaFree(total));
  std::puts(got == want ? "ok" : "FAILED");
  return got != want;
}

// Counts 64-bit keys in a hash table with a spin lock for each bucket.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

using u64 = unsigned long long;
constexpr int BUCKETS = 61, SLOTS = 8;

struct Bucket {
  int lock, used;
  u64 key[SLOTS];
  int count[SLOTS];
};

__device__ void acquire(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) __nanosleep(40);
  __threadfence();
}

__device__ void release(int* lock) {
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void insert(Bucket* table, const u64* keys, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const u64 key = keys[i];
  int* lock = &table[key % BUCKETS].lock;
  volatile Bucket* b = &table[key % BUCKETS];
  acquire(lock);
  const int used = b->used;
  for (int s = 0; s < used; ++s)
    if (b->key[s] == key) {
      b->count[s] = b->count[s] + 1;
      release(lock);
      return;
    }
  if (used < SLOTS) {
    b->key[used] = key;
    b->count[used] = 1;
    b->used = used + 1;
  }
  release(lock);
}

int main() {
  const int n = 300;
  std::vector<u64> keys(n);
  std::map<u64, int> want, got;
  for (int i = 0; i < n; ++i) ++want[keys[i] = (1ull << 40) + i * 7 % 130];
  Bucket* table;
  u64* dKeys;
  CHECK(cudaMalloc(&table, BUCKETS * sizeof(Bucket)));
  CHECK(cudaMemset(table, 0, BUCKETS * sizeof(Bucket)));
  CHECK(cudaMalloc(&dKeys, n * sizeof(u64)));
  CHECK(cudaMemcpy(dKeys, keys.data(), n * sizeof(u64), cudaMemcpyHostToDevice));
  insert<<<(n + 63) / 64, 64>>>(table, dKeys, n);
  std::vector<Bucket> host(BUCKETS);
  CHECK(cudaMemcpy(host.data(), table, BUCKETS * sizeof(Bucket), cudaMemcpyDeviceToHost));
  for (const Bucket& b : host)
    for (int s = 0; s < b.used; ++s) got[b.key[s]] = b.count[s];
  CHECK(cudaFree(table));
  CHECK(cudaFree(dKeys));
  std::puts(got == want ? "ok" : "FAILED");
  return got != want;
}

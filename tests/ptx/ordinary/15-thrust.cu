// Thrust sorts keys and removes repeats, and a kernel then looks values up in them.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>
#include <iostream>
#include <set>

struct Scramble {
  __host__ __device__ int operator()(int i) const { return (i * i + 11 * i) % 1009; }
};

__global__ void contains(const int* sorted, int n, int* found, int queries) {
  int q = blockIdx.x * blockDim.x + threadIdx.x;
  if (q >= queries) return;
  int low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < q) low = middle + 1;
    else high = middle;
  }
  found[q] = low < n && sorted[low] == q;
}

int main() {
  const int n = 1500, queries = 1100;
  thrust::device_vector<int> keys(n), found(queries);
  thrust::sequence(keys.begin(), keys.end());
  thrust::transform(keys.begin(), keys.end(), keys.begin(), Scramble());
  thrust::sort(keys.begin(), keys.end());
  keys.erase(thrust::unique(keys.begin(), keys.end()), keys.end());
  keys.shrink_to_fit();
  const int* sorted = thrust::raw_pointer_cast(keys.data());
  contains<<<(queries + 127) / 128, 128>>>(sorted, int(keys.size()), thrust::raw_pointer_cast(found.data()), queries);

  std::set<int> want;
  for (int i = 0; i < n; ++i) want.insert(Scramble()(i));
  bool ok = thrust::reduce(found.begin(), found.end()) == int(want.size());
  thrust::host_vector<int> host = found;
  for (int q = 0; q < queries; ++q) ok = ok && host[q] == int(want.count(q));
  std::cout << (ok ? "ok" : "FAILED") << std::endl;
  return !ok;
}

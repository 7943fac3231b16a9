// Chunks go through two streams from pinned memory, after a table is built in a third.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error)); \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

__host__ __device__ inline uint32_t crc_entry(uint32_t c) {
  for (int k = 0; k < 8; ++k) c = c & 1 ? 0xEDB88320u ^ (c >> 1) : c >> 1;
  return c;
}

__global__ void build(uint32_t* table) { table[threadIdx.x] = crc_entry(threadIdx.x); }

__global__ void crc_words(uint32_t* words, int n, const uint32_t* __restrict__ table) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  uint32_t c = ~words[i];
  for (int k = 0; k < 4; ++k) c = table[c & 255] ^ (c >> 8);
  words[i] = ~c;
}

int main() {
  const int chunk = 1500, chunks = 4, n = chunk * chunks;
  uint32_t *host, *table, *buffer[2];
  cudaStream_t setup, lane[2];
  cudaEvent_t ready;
  CHECK(cudaMallocHost(&host, n * 4));
  for (int i = 0; i < n; ++i) host[i] = i * 2654435761u;
  CHECK(cudaMalloc(&table, 256 * 4));
  CHECK(cudaStreamCreate(&setup));
  CHECK(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));
  build<<<1, 256, 0, setup>>>(table);
  CHECK(cudaEventRecord(ready, setup));
  for (int s = 0; s < 2; ++s) {
    CHECK(cudaMalloc(&buffer[s], chunk * 4));
    CHECK(cudaStreamCreateWithFlags(&lane[s], cudaStreamNonBlocking));
    CHECK(cudaStreamWaitEvent(lane[s], ready, 0));
  }
  for (int c = 0; c < chunks; ++c) {
    int s = c % 2;
    CHECK(cudaMemcpyAsync(buffer[s], host + c * chunk, chunk * 4, cudaMemcpyHostToDevice, lane[s]));
    crc_words<<<(chunk + 127) / 128, 128, 0, lane[s]>>>(buffer[s], chunk, table);
    CHECK(cudaMemcpyAsync(host + c * chunk, buffer[s], chunk * 4, cudaMemcpyDeviceToHost, lane[s]));
    if (c == chunks - 1) {
      CHECK(cudaDeviceSynchronize());
      CHECK(cudaFree(table));
    }
  }
  for (int s = 0; s < 2; ++s) {
    CHECK(cudaStreamSynchronize(lane[s]));
    CHECK(cudaStreamDestroy(lane[s]));
    CHECK(cudaFree(buffer[s]));
  }
  int wrong = 0;
  for (int i = 0; i < n; ++i) {
    uint32_t c = ~(i * 2654435761u);
    for (int k = 0; k < 4; ++k) c = crc_entry(c & 255) ^ (c >> 8);
    wrong += host[i] != ~c;
  }
  CHECK(cudaEventDestroy(ready));
  CHECK(cudaStreamDestroy(setup));
  CHECK(cudaFreeHost(host));
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}

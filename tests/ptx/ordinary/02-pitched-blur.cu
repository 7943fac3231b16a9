// A 3x3 box blur of a pitched RGBA image, through a shared tile with a halo.
#include <algorithm>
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

constexpr int TX = 16, TY = 8;

__global__ void blur(const uchar4* in, size_t inPitch, uchar4* out, size_t outPitch, int w, int h) {
  __shared__ uchar4 tile[TY + 2][TX + 2];
  for (int ty = threadIdx.y; ty < TY + 2; ty += TY)
    for (int tx = threadIdx.x; tx < TX + 2; tx += TX) {
      int x = min(max(int(blockIdx.x) * TX + tx - 1, 0), w - 1);
      int y = min(max(int(blockIdx.y) * TY + ty - 1, 0), h - 1);
      tile[ty][tx] = ((const uchar4*)((const char*)in + y * inPitch))[x];
    }
  __syncthreads();
  int x = blockIdx.x * TX + threadIdx.x, y = blockIdx.y * TY + threadIdx.y;
  if (x >= w || y >= h) return;
  int3 sum = make_int3(0, 0, 0);
  for (int dy = 0; dy < 3; ++dy)
    for (int dx = 0; dx < 3; ++dx) {
      uchar4 p = tile[threadIdx.y + dy][threadIdx.x + dx];
      sum.x += p.x, sum.y += p.y, sum.z += p.z;
    }
  ((uchar4*)((char*)out + y * outPitch))[x] = make_uchar4(sum.x / 9, sum.y / 9, sum.z / 9, 255);
}

int main() {
  const int w = 75, h = 43;
  const size_t row = w * sizeof(uchar4);
  std::vector<uchar4> image(w * h), got(w * h);
  for (int i = 0; i < w * h; ++i) image[i] = make_uchar4(i * 7, i * 13, i / 5, 255);
  uchar4 *in, *out;
  size_t inPitch, outPitch;
  CHECK(cudaMallocPitch(&in, &inPitch, row, h));
  CHECK(cudaMallocPitch(&out, &outPitch, row, h));
  CHECK(cudaMemcpy2D(in, inPitch, image.data(), row, row, h, cudaMemcpyHostToDevice));
  blur<<<dim3((w + TX - 1) / TX, (h + TY - 1) / TY), dim3(TX, TY)>>>(in, inPitch, out, outPitch, w, h);
  CHECK(cudaMemcpy2D(got.data(), row, out, outPitch, row, h, cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (int y = 0; y < h; ++y)
    for (int x = 0; x < w; ++x) {
      int r = 0, g = 0, b = 0;
      for (int k = 0; k < 9; ++k) {
        uchar4 p = image[std::clamp(y + k / 3 - 1, 0, h - 1) * w + std::clamp(x + k % 3 - 1, 0, w - 1)];
        r += p.x, g += p.y, b += p.z;
      }
      uchar4 p = got[y * w + x];
      wrong += p.x != r / 9 || p.y != g / 9 || p.z != b / 9 || p.w != 255;
    }
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}

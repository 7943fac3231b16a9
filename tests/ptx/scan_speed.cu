// The processor time that the emulator takes for CUB's scan of 2^20 integers: the least of 9 runs.
#include "programs/support.cuh"

#include <algorithm>
#include <ctime>
#include <cub/device/device_scan.cuh>

int main() {
    constexpr int count = 1 << 20;
    int *in = to_device(std::vector<int>(count, 1)), *out = zeros(count);
    size_t scratch_bytes = 0;
    CUDA(cub::DeviceScan::InclusiveSum(nullptr, scratch_bytes, in, out, count));
    void *scratch = zeros<char>(scratch_bytes);
    double least = 1e9;
    for (int run = 0; run < 9; run++) {
        const std::clock_t start = std::clock();
        CUDA(cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, in, out, count));
        CUDA(cudaDeviceSynchronize());
        least = std::min(least, 1e3 * (std::clock() - start) / CLOCKS_PER_SEC);
    }
    const std::vector<int> sums = to_host(out, count);
    for (int i = 0; i < count; i++) EXPECT(sums[i] == i + 1);
    printf("%.1f ms\n", least);
}

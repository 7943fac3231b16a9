// Build it with seam nvcc for the emulator, or with nvcc for a GPU.
#include "finding.hpp"

#include <cub/device/device_histogram.cuh>
#include <cub/version.cuh>
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>

template <class Sample, class Level>
static std::vector<int> count_one(Sample sample, int bins, Level lower, Level upper) {
    Sample *samples;
    int *counts;
    void *scratch = nullptr;
    size_t scratch_bytes = 0;
    cudaMallocManaged(&samples, sizeof sample);
    cudaMallocManaged(&counts, bins * sizeof(int));
    *samples = sample;
    std::fill_n(counts, bins, 0);
    for (int call = 0; call < 2; call++) { // the first only asks for the size
        if (call == 1) cudaMalloc(&scratch, scratch_bytes);
        cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, samples, counts, bins + 1,
                                            lower, upper, 1);
    }
    cudaDeviceSynchronize();
    return {counts, counts + bins};
}

int main() {
    confirm("C1", count_one(int8_t{-1}, 1, -128, 128), "1", "0");
#if CUB_VERSION >= 200800 // earlier ones do not compile this
    const std::vector<int> counts = count_one(__half(0.5F), 4096, -1024.0F, 1024.0F);
    confirm("C2", std::find(counts.begin(), counts.end(), 1) - counts.begin(), "2049", "2048");
#endif
    confirm("C3", count_one(std::nextafter(2.0F, 0.0F), 3, -1.0F, 2.0F), "0 0 1", "0 0 0");
    confirm("C4", count_one<int16_t, int16_t>(1, 2, -32768, 32767), "0 1", "1 0");
    confirm("C5", count_one<int16_t, int16_t>(0, 32768, 0, 2)[0], "1", "0");
    return exit_status(CUB_VERSION == 300001);
}

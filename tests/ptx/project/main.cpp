#include <cuda_runtime_api.h>

void launch_fill(int *out, int count);

// Each argument adds a thread too many.
int main(int argc, char **) {
    cudaDeviceProp device;
    void *memory;
    int out[8] = {};
    cudaGetDeviceProperties(&device, 0);
    cudaMalloc(&memory, sizeof out);
    launch_fill(static_cast<int *>(memory), 7 + argc);
    cudaMemcpy(out, memory, sizeof out, cudaMemcpyDeviceToHost);
    return out[7] == 24 && device.warpSize == 32 ? 0 : 1;
}

// Reverses 32 integers. It lacks a __syncthreads(), which lanes that run in step hide.
#include <numeric>

__global__ void reverse(int *values) {
    __shared__ int tile[32];
    const int i = threadIdx.x;
    tile[i] = values[i];
    values[i] = tile[31 - i];
}

int main() {
    int *values = nullptr;
    if (cudaMallocManaged(&values, 32 * sizeof(int)) != cudaSuccess) return 1;
    std::iota(values, values + 32, 0);
    reverse<<<1, 32>>>(values);
    cudaDeviceSynchronize();
    return values[0] == 31 ? 0 : 1;
}

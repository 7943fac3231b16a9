/* y = a*x + y, in plain C style. */
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) { \
    fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e)); exit(2); } } while (0)

__global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

int main(void)
{
    int i, wrong = 0, n = 5003;
    size_t bytes = n * sizeof(float);
    float *x = (float *)malloc(bytes), *y = (float *)malloc(bytes), *dx, *dy;
    for (i = 0; i < n; i++) {
        x[i] = (float)(i % 97);
        y[i] = (float)(i % 13);
    }
    CHECK(cudaMalloc((void **)&dx, bytes));
    CHECK(cudaMalloc((void **)&dy, bytes));
    CHECK(cudaMemcpy(dx, x, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(dy, y, bytes, cudaMemcpyHostToDevice));
    saxpy<<<(n + 255) / 256, 256>>>(n, 2.5f, dx, dy);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(y, dy, bytes, cudaMemcpyDeviceToHost));
    for (i = 0; i < n; i++)
        wrong += y[i] != 2.5f * (i % 97) + i % 13;
    CHECK(cudaFree(dx));
    CHECK(cudaFree(dy));
    free(x);
    free(y);
    printf("%d wrong\n", wrong);
    return wrong != 0;
}

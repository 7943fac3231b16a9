extern __device__ int factor;
__device__ int scale(int value);

static __global__ void fill(int *out) { out[threadIdx.x] = scale(threadIdx.x) + factor; }

void launch_fill(int *out, int count) { fill<<<1, count>>>(out); }

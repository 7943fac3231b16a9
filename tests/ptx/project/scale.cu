__device__ int factor = 3;
__device__ int scale(int value) { return factor * value; }

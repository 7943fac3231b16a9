// The runtime calls and the language features of ordinary programs. All parts are right.
#include "support.cuh"

#include <cassert>
#include <cmath>
#include <thread>

__global__ void add(int *values, int count, int term) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] += term;
}

__global__ void twice(int *values) { values[threadIdx.x] *= 2; }

void streams_and_events() {
    int *pinned, *values = zeros(64);
    cudaStream_t first, second;
    cudaEvent_t start, added;
    CUDA(cudaMallocHost(&pinned, 64 * sizeof(int)));
    for (int i = 0; i < 64; i++) pinned[i] = i;
    CUDA(cudaStreamCreate(&first));
    CUDA(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
    CUDA(cudaEventCreate(&start));
    CUDA(cudaEventCreate(&added));
    CUDA(cudaEventRecord(start));
    CUDA(cudaMemcpyAsync(values, pinned, 64 * sizeof(int), cudaMemcpyHostToDevice, first));
    add<<<2, 32, 0, first>>>(values, 64, 1);
    CUDA(cudaEventRecord(added, first));
    CUDA(cudaStreamWaitEvent(second, added));
    twice<<<1, 64, 0, second>>>(values);
    CUDA(cudaMemcpyAsync(pinned, values, 64 * sizeof(int), cudaMemcpyDeviceToHost, second));
    CUDA(cudaLaunchHostFunc(
        second, [](void *all) { static_cast<int *>(all)[0] += 100; }, pinned));
    CUDA(cudaStreamSynchronize(second));
    EXPECT(pinned[0] == 102 && pinned[63] == 128);
    float milliseconds = 0;
    CUDA(cudaEventElapsedTime(&milliseconds, start, added));
    EXPECT(milliseconds == 1);

    add<<<2, 32, 0, first>>>(values, 64, 1); // the default stream waits for a blocking one
    EXPECT(to_host(values, 64)[63] == 129);
    CUDA(cudaFreeHost(pinned));
}

__managed__ int managed_term = 5;
__global__ void add_managed(int *values) { values[threadIdx.x] += managed_term; }

void managed_and_mapped() {
    int *managed, *mapped, *on_device;
    CUDA(cudaMallocManaged(&managed, 8 * sizeof(int)));
    CUDA(cudaHostAlloc(&mapped, 8 * sizeof(int), cudaHostAllocMapped));
    CUDA(cudaHostGetDevicePointer(&on_device, mapped, 0));
    std::vector<int> own(8, 3);
    CUDA(cudaHostRegister(own.data(), 8 * sizeof(int), cudaHostRegisterMapped));
    for (int i = 0; i < 8; i++) managed[i] = i, mapped[i] = -i;
    managed_term += 2;
    for (int *each : {managed, on_device, own.data()}) add_managed<<<1, 8>>>(each);
    CUDA(cudaDeviceSynchronize());
    EXPECT(managed[7] == 14 && mapped[7] == 0 && own[7] == 10);
    cudaPointerAttributes facts;
    CUDA(cudaPointerGetAttributes(&facts, managed));
    EXPECT(facts.type == cudaMemoryTypeManaged);
    CUDA(cudaHostUnregister(own.data()));
}

void stream_ordered_memory() {
    cudaMemPool_t pool;
    cudaStream_t stream;
    int *values, last = 0, least_grid = 0, block = 0;
    CUDA(cudaDeviceGetDefaultMemPool(&pool, 0));
    CUDA(cudaStreamCreate(&stream));
    CUDA(cudaOccupancyMaxPotentialBlockSize(&least_grid, &block, add));
    EXPECT(block == 1024 && least_grid == 8);
    CUDA(cudaMallocFromPoolAsync(&values, 64 * sizeof(int), pool, stream));
    CUDA(cudaMemsetAsync(values, 1, 64 * sizeof(int), stream));
    cudaLaunchConfig_t shape = {1, 64, 0, stream};
    CUDA(cudaLaunchKernelEx(&shape, twice, values));
    CUDA(cudaMemcpyAsync(&last, values + 63, sizeof last, cudaMemcpyDefault, stream));
    CUDA(cudaFreeAsync(values, stream));
    CUDA(cudaStreamSynchronize(stream));
    EXPECT(last == 0x02020202);
}

void boxes() {
    int whole[2][3][4] = {}, corner[1][2][2];
    whole[1][2][3] = 7;
    cudaPitchedPtr box;
    CUDA(cudaMalloc3D(&box, make_cudaExtent(sizeof whole[0][0], 3, 2)));
    cudaMemcpy3DParms in = {}, out = {};
    in.srcPtr = make_cudaPitchedPtr(whole, sizeof whole[0][0], 4, 3), in.dstPtr = box;
    in.extent = make_cudaExtent(sizeof whole[0][0], 3, 2), in.kind = out.kind = cudaMemcpyDefault;
    out.srcPtr = box, out.srcPos = make_cudaPos(2 * sizeof(int), 1, 1);
    out.dstPtr = make_cudaPitchedPtr(corner, sizeof corner[0][0], 2, 2);
    out.extent = make_cudaExtent(sizeof corner[0][0], 2, 1);
    CUDA(cudaMemcpy3D(&in));
    CUDA(cudaMemcpy3D(&out));
    EXPECT(corner[0][1][1] == 7 && corner[0][0][0] == 0);
}

__global__ void number_cells(char *cells, size_t pitch) {
    reinterpret_cast<int *>(cells + threadIdx.y * pitch)[threadIdx.x] +=
        10 * threadIdx.y + threadIdx.x;
}

void pitched() {
    char *cells;
    size_t pitch;
    int back[3][5];
    CUDA(cudaMallocPitch(&cells, &pitch, sizeof back[0], 3));
    CUDA(cudaMemset2D(cells, pitch, 0, sizeof back[0], 3));
    number_cells<<<1, dim3(5, 3)>>>(cells, pitch);
    CUDA(cudaMemcpy2D(back, sizeof back[0], cells, pitch, sizeof back[0], 3,
                      cudaMemcpyDeviceToHost));
    EXPECT(pitch > sizeof back[0] && back[1][0] == 10 && back[2][4] == 24);
}

__constant__ float weights[3] = {1, 2, 3};
__device__ float total;
__device__ float *total_pointer = &total;
__global__ void weigh() { atomicAdd(total_pointer, weights[threadIdx.x]); }

void symbols() {
    const float last = 10;
    float sum;
    CUDA(cudaMemcpyToSymbol(weights, &last, sizeof last, 2 * sizeof last));
    weigh<<<1, 3>>>();
    CUDA(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
    EXPECT(sum == 13);
}

__device__ __noinline__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

struct Shape {
    __device__ virtual int area(int side) const { return side * side; }
    __device__ virtual ~Shape() {}
};

struct Triangle : Shape {
    __device__ int area(int side) const override { return side * side / 2; }
};

__global__ void call_functions(int *out) {
    const int t = threadIdx.x;
    Shape *shape = t % 2 ? new Triangle : new Shape;
    out[t] = fibonacci(t % 12) + 1000 * shape->area(t);
    delete shape;
}

void calls() {
    int *out = zeros(40);
    call_functions<<<1, 40>>>(out);
    const std::vector<int> got = to_host(out, 40);
    EXPECT(got[10] == 100055 && got[11] == 60089 && got[39] == 760002);
}

__global__ void print(double value) {
    assert(value > 0);
    printf("[%3d|%-4s|%c|%.2f|%llx|%%|%*u]\n", -7, "ab", 'z', value, 1ULL << 40, 3, 9U);
}

void printing() { print<<<1, 1>>>(2.5); }

__global__ void compute(const double *in, double *out) {
    const double x = in[0];
    const float y = static_cast<float>(x);
    const double results[] = {sin(x * 1e12),  exp(x),  log(x),  pow(x, 2.5), sqrt(x),   erf(x),
                              sinf(y * 1e6f), expf(y), logf(y), tanhf(y),    __expf(y), rsqrtf(y)};
    for (int i = 0; i < 12; i++) out[i] = results[i];
}

void mathematics() {
    double *out = zeros<double>(12);
    compute<<<1, 1>>>(to_device<double>({1.5}), out);
    const double x = 1.5,
                 right[] = {sin(x * 1e12), exp(x), log(x), pow(x, 2.5), sqrt(x), erf(x),
                            sin(x * 1e6),  exp(x), log(x), tanh(x),     exp(x),  1 / sqrt(x)};
    const std::vector<double> got = to_host(out, 12);
    for (int i = 0; i < 12; i++) EXPECT(fabs(got[i] / right[i] - 1) < (i < 6 ? 1e-15 : 1e-6));
}

void errors() {
    int *values = zeros(32);
    add<<<1, 1025>>>(values, 32, 1);
    EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
    add<<<1, 32, 64 << 10>>>(values, 32, 1);
    EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
    CUDA(cudaFuncSetAttribute(add, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
    add<<<1, 32, 64 << 10>>>(values, 32, 1);
    EXPECT(to_host(values, 32)[31] == 1);
    void *vast;
    EXPECT(cudaMalloc(&vast, size_t{1} << 50) == cudaErrorMemoryAllocation);
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation);
    cudaDeviceProp device;
    CUDA(cudaGetDeviceProperties(&device, 0));
    EXPECT(device.major == 8 && device.warpSize == 32 && strstr(device.name, "emulator"));
}

void host_threads() {
    std::vector<std::thread> threads;
    for (int term = 1; term <= 4; term++) {
        threads.emplace_back([term] {
            int *values = zeros(100);
            for (int i = 0; i < 10; i++) add<<<2, 64, 0, cudaStreamPerThread>>>(values, 100, term);
            EXPECT(to_host(values, 100)[99] == 10 * term);
        });
    }
    for (std::thread &each : threads) each.join();
}

int main(int argc, char **argv) {
    return run_parts(argc, argv,
                     {PART(streams_and_events), PART(managed_and_mapped),
                      PART(stream_ordered_memory), PART(boxes), PART(pitched), PART(symbols),
                      PART(calls), PART(printing), PART(mathematics), PART(errors),
                      PART(host_threads)});
}

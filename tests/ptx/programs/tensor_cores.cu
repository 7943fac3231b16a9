// Halves and the tensor cores, against products that the host works out. All parts are right.
#include "support.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

__global__ void use_halves(float *out) {
    const __half2 pair = __floats2half2_rn(out[0], out[1]);
    const __nv_bfloat16 coarse = __float2bfloat16(out[1]);
    out[2] = __high2float(__hfma2(pair, pair, pair));
    out[3] = __half2float(hsqrt(__low2half(pair) / __float2half(0.25f)));
    out[4] = __bfloat162float(coarse * coarse + coarse);
    out[5] = __half2float(__float2half(2048) + __low2half(pair));
}

void halves() {
    float *out = to_device<float>({1, 2.5f, 0, 0, 0, 0});
    use_halves<<<1, 1>>>(out);
    EXPECT(to_host(out, 6) == std::vector<float>({1, 2.5f, 8.75f, 2, 8.75f, 2048}));
}

__host__ __device__ int left(int row, int k) { return (3 * row + k) % 7 - 3; }
__host__ __device__ int right(int k, int column) {
    return (k + 5 * column) % 5 - k % 3 + column % 4;
}

void expect_product(const float *out, int m, int n, int k, int start) {
    const std::vector<float> got = to_host(out, m * n);
    for (int i = 0; i < m * n; i++) {
        int sum = start;
        for (int j = 0; j < k; j++) sum += left(i / n, j) * right(j, i % n);
        EXPECT(got[i] == sum);
    }
}

template <int M, int N, int K, class Stored, class Element, class Sum>
__global__ void multiply_fragments(float *out) {
    __shared__ __align__(32) Stored a[M][K], b[N][K];
    __shared__ __align__(32) Sum c[N][M];
    for (int i = threadIdx.x; i < M * K; i += 32) a[i / K][i % K] = Stored(left(i / K, i % K));
    for (int i = threadIdx.x; i < N * K; i += 32) b[i / K][i % K] = Stored(right(i % K, i / K));
    __syncwarp();
    wmma::fragment<wmma::matrix_a, M, N, K, Element, wmma::row_major> from_a;
    wmma::fragment<wmma::matrix_b, M, N, K, Element, wmma::col_major> from_b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
    wmma::fill_fragment(sum, Sum(1));
    wmma::load_matrix_sync(from_a, a[0], K);
    wmma::load_matrix_sync(from_b, b[0], K);
    wmma::mma_sync(sum, from_a, from_b, sum);
    wmma::store_matrix_sync(c[0], sum, M, wmma::mem_col_major);
    __syncwarp();
    for (int i = threadIdx.x; i < M * N; i += 32) out[i] = float(c[i % N][i / N]);
}

template <int M, int N, int K, class Stored, class Sum, class Element = Stored>
void try_fragments() {
    float *out = zeros<float>(M * N);
    multiply_fragments<M, N, K, Stored, Element, Sum><<<1, 32>>>(out);
    expect_product(out, M, N, K, 1);
}

void fragments() {
    try_fragments<16, 16, 16, __half, float>();
    try_fragments<32, 8, 16, __half, __half>();
    try_fragments<8, 32, 16, __nv_bfloat16, float>();
    try_fragments<16, 16, 8, float, float, wmma::precision::tf32>();
    try_fragments<16, 16, 16, signed char, int>();
    try_fragments<8, 8, 4, double, double>();
}

// The layouts of the PTX manual's figures for m16n8k16.
__global__ void multiply_registers(float *out) {
    __shared__ __align__(16) __half a[16][16], b[16][8];
    const int lane = threadIdx.x;
    for (int i = lane; i < 256; i += 32) a[i / 16][i % 16] = left(i / 16, i % 16);
    for (int i = lane; i < 128; i += 32) b[i / 8][i % 8] = right(i / 8, i % 8);
    __syncwarp();
    unsigned x[4], y[2];
    float d[4] = {};
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "l"(&a[lane % 16][lane / 16 * 8])
                 : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
                 : "=r"(y[0]), "=r"(y[1])
                 : "l"(&b[lane % 16][0])
                 : "memory");
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
    for (int i = 0; i < 4; i++) out[(lane / 4 + i / 2 * 8) * 8 + lane % 4 * 2 + i % 2] = d[i];
}

__device__ unsigned four_bytes(int (*value)(int, int), int row, int column, int down, int along) {
    unsigned bytes = 0;
    for (int i = 0; i < 4; i++)
        bytes |= (value(row + i * down, column + i * along) & 0xFF) << 8 * i;
    return bytes;
}

__global__ void multiply_bytes(float *out) {
    const int group = threadIdx.x / 4, k = threadIdx.x % 4 * 4;
    int d[4] = {};
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
        "%9}, {%0, %1, %2, %3};"
        : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
        : "r"(four_bytes(left, group, k, 0, 1)), "r"(four_bytes(left, group + 8, k, 0, 1)),
          "r"(four_bytes(left, group, k + 16, 0, 1)),
          "r"(four_bytes(left, group + 8, k + 16, 0, 1)), "r"(four_bytes(right, k, group, 1, 0)),
          "r"(four_bytes(right, k + 16, group, 1, 0)));
    for (int i = 0; i < 4; i++) out[(group + i / 2 * 8) * 8 + k / 2 + i % 2] = d[i];
}

void registers() {
    float *out = zeros<float>(128);
    multiply_registers<<<1, 32>>>(out);
    expect_product(out, 16, 8, 16, 0);
    multiply_bytes<<<1, 32>>>(out);
    expect_product(out, 16, 8, 32, 0);
}

int main(int argc, char **argv) {
    return run_parts(argc, argv, {PART(halves), PART(fragments), PART(registers)});
}

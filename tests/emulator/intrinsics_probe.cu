/* Prints what each intrinsic gives in each lane of a warp, for a range of arguments. It is built
 * for both the GPU and the emulator, and the GPU's qualification compares the two outputs. Only
 * results that CUDA defines are printed. */
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <seam/kit/cuda.h>

namespace {

constexpr unsigned all = ~0U;
constexpr int rounds = 64, threads = 64;

/* clang-format off */
#define PROBES(X)                                                                                  \
    X(shfl, __shfl_sync(all, x, int(y % 96) - 32, width))                                          \
    X(shfl_up, __shfl_up_sync(all, x, round / 2, width))                                           \
    X(shfl_down, __shfl_down_sync(all, x, round / 2, width))                                       \
    X(shfl_xor, __shfl_xor_sync(all, x, round / 2, width))                                         \
    X(shfl_64, __shfl_down_sync(all, wide, 1 + round % 7))                                         \
    X(shfl_partial, __shfl_sync(side, x, __ffs(int(side)) - 1))                                    \
    X(ballot, __ballot_sync(side, x & 1))                                                          \
    X(any, __any_sync(side, x % 16 == 0) != 0)                                                     \
    X(all, __all_sync(side, x % 16 != 0) != 0)                                                     \
    X(uni, __uni_sync(side, x % 16 == 0) != 0)                                                     \
    X(match_any, __match_any_sync(side, x % (round + 1)))                                          \
    X(match_any_64, __match_any_sync(all, wide >> 62 << 62))                                       \
    X(match_all, __match_all_sync(side, unsigned(x % 32 == 0), &same))                             \
    X(reduce_add, WARP_REDUCE(add, side, x))                                                       \
    X(reduce_min, WARP_REDUCE(min, side, int(x)))                                                  \
    X(reduce_max, WARP_REDUCE(max, side, x))                                                       \
    X(reduce_and, WARP_REDUCE(and, side, x | y))                                                   \
    X(reduce_or, WARP_REDUCE(or, side, (x & y)))                                                   \
    X(reduce_xor, WARP_REDUCE(xor, side, x))                                                       \
    X(syncthreads_count, __syncthreads_count(x & 1))                                               \
    X(syncthreads_or, __syncthreads_or(x % 64 == 0) != 0)                                          \
    X(syncthreads_and, __syncthreads_and(x % 64 != 0) != 0)                                        \
    X(popc, __popcll(wide))                                                                        \
    X(clz, __clz(int(x >> lane)))                                                                  \
    X(ffs, __ffs(int(x << lane)))                                                                  \
    X(brev, __brevll(wide))                                                                        \
    X(byte_perm, __byte_perm(x, y, x & 0x7777))                                                    \
    X(funnelshift_l, __funnelshift_l(x, y, round))                                                 \
    X(funnelshift_r, __funnelshift_r(x, y, round))                                                 \
    X(mulhi, __mulhi(int(x), int(y)))                                                              \
    X(umul64hi, __umul64hi(wide, ~wide))                                                           \
    X(float2int_rn, __float2int_rn(real))                                                          \
    X(float2uint_rd, __float2uint_rd(real))                                                        \
    X(double2ll_ru, __double2ll_ru(real))                                                          \
    X(float2half, __half_as_ushort(__float2half(real)))                                            \
    X(float2bfloat16, __bfloat16_as_ushort(__float2bfloat16(real)))
/* clang-format on */

/* The reductions need compute capability 8.0. On an older GPU their lines are left out. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define WARP_REDUCE(op, mask, value) (*absent = true, 0)
#else
#define WARP_REDUCE(op, mask, value) __reduce_##op##_sync(mask, value)
#endif

#define NAME(name, expression) #name,
const char *const names[] = {PROBES(NAME)};
constexpr int probes = sizeof names / sizeof *names;

struct Result {
    unsigned long long value;
    bool absent;
};

__device__ unsigned mix(unsigned x) {
    x = (x ^ x >> 16) * 0x45D9F3B + 1;
    x = (x ^ x >> 16) * 0x45D9F3B;
    return x ^ x >> 16;
}

__global__ void probe(Result *results) {
    const unsigned round = blockIdx.x, lane = threadIdx.x % 32;
    const unsigned x = mix(round * threads + threadIdx.x), y = mix(x);
    const unsigned long long wide = static_cast<unsigned long long>(x) << 32 | y;
    const int width = 32 >> round % 6;
    const float real = __uint_as_float((x & 0x807FFFFF) | (96 + y % 100) << 23);
    /* The warp splits in two, and each side has a mask of its own. */
    const unsigned split = round % 4 ? mix(round) : all;
    const unsigned side = split >> lane & 1 ? split : ~split;
    int same = 0;
    Result *result = results + round * threads + threadIdx.x;
#define RUN(name, expression)                                                                      \
    {                                                                                              \
        bool *absent = &result->absent;                                                            \
        *absent = false;                                                                           \
        result->value = static_cast<unsigned long long>(expression);                               \
        result += rounds * threads;                                                                \
        __syncwarp();                                                                              \
    }
    PROBES(RUN)
}

Result results[probes][rounds][threads];

} // namespace

int main() {
    Result *device = nullptr;
    cudaError_t error = cudaMalloc(&device, sizeof results);
    if (!error) SEAM_LAUNCH(probe, rounds, threads, 0, nullptr, device);
    if (!error) error = cudaGetLastError();
    if (!error) error = cudaMemcpy(results, device, sizeof results, cudaMemcpyDeviceToHost);
    if (error) return fprintf(stderr, "intrinsics-probe: %s\n", cudaGetErrorString(error)), 2;
    cudaFree(device);
    for (int p = 0; p < probes; p++) {
        for (int round = 0; round < rounds && !results[p][round][0].absent; round++) {
            printf("%s %d:", names[p], round);
            for (const Result &result : results[p][round]) printf(" %llx", result.value);
            printf("\n");
        }
    }
    return 0;
}

/* A module for the sanitized twins. run_hazard(NAME) commits that one mistake, or none. */
#include "planted.h"

namespace {

__global__ void read_shared(int index, int *out) {
    SEAM_SHARED(int[4], values);
    *out = values[index]; /* hazard: shared_overread */
}

__global__ void load_vector(const int *in, int *out) {
    const uint4 four = *reinterpret_cast<const uint4 *>(in); /* hazard: misaligned_load */
    *out = int(four.x);
}

__global__ void fault_among_waiters(int *slots) {
    volatile int local[16] = {};
    slots[threadIdx.x] = local[threadIdx.x % 16];
    if (threadIdx.x == 40) __trap();
    __syncthreads();
}

__global__ void exit_early(int *out) {
    SEAM_SHARED(int[64], values);
    values[threadIdx.x] = 1;
    if (threadIdx.x >= 32) return;
    __syncthreads();
    atomicAdd(out, values[threadIdx.x + 32]);
}

/* Right kernels, after a fault that abandons threads in mid-flight. */
bool run_clean() {
    static Scan scan;
    static int slots[64];
    bool right = true;
    for (const emulator_order order : {EMULATOR_FORWARD, EMULATOR_REVERSE, EMULATOR_SHUFFLED}) {
        emulator_set_schedule({order, order, 8, 1});
        SEAM_LAUNCH(fault_among_waiters, 1, 64, 0, nullptr, slots);
        right &= cudaGetLastError() == cudaErrorLaunchFailure;
        cudaDeviceReset();
        slots[0] = 0;
        SEAM_LAUNCH(exit_early, 4, 64, 0, nullptr, slots);
        right &= slots[0] == 4 * 32 && sum_is_right(Bug::none) && scan_is_right(Bug::none, scan);
    }
    return right;
}

} // namespace

extern "C" __attribute__((visibility("default"))) int run_hazard(const char *name) {
    const auto is = [=](const char *hazard) { return strcmp(name, hazard) == 0; };
    alignas(16) static int numbers[8];
    static Scan scan;
    emulator_set_schedule({EMULATOR_FORWARD, EMULATOR_FORWARD, 8, 1});
    if (is("none")) return !run_clean();
    if (is("shared_overread")) SEAM_LAUNCH(read_shared, 1, 1, 0, nullptr, 4, numbers);
    if (is("misaligned_load")) SEAM_LAUNCH(load_vector, 1, 1, 0, nullptr, numbers + 1, numbers);
    if (is("no_barrier_after_writing")) sum_is_right(Bug::no_barrier_after_writing);
    if (is("no_barrier_before_reuse")) sum_is_right(Bug::no_barrier_before_reuse);
    if (is("no_warp_sync")) sum_is_right(Bug::no_warp_sync);
    if (is("no_fence")) scan_is_right(Bug::no_fence, scan);
    return 0;
}

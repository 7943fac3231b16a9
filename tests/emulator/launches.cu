/* Indices, limits and shared memory; and faults, which must name their lines. */
#include "support.h"

namespace {

__global__ void nothing() {}

__global__ void count_visits(int *visits) {
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const bool lanes_follow_x = __shfl_sync(all_lanes, thread, 0) == thread / 32 * 32;
    __syncthreads();
    visits[block * blockDim.x * blockDim.y * blockDim.z + thread] += lanes_follow_x;
}

void every_thread_runs_once(void **) {
    under_each_schedule([] {
        int visits[4 * 5 * 6 * 7 * 3 * 2] = {};
        SEAM_LAUNCH(count_visits, dim3(4, 5, 6), dim3(7, 3, 2), 0, nullptr, visits);
        assert_no_error();
        for (const int count : visits) assert_int_equal(count, 1);
    });
}

void illegal_shapes_are_refused(void **) {
    const dim3 shapes[][2] = {{0, 1},          {1, 0},          {1, 1025},     {1, {32, 33}},
                              {1, {1, 1, 65}}, {{1, 65536}, 1}, {1U << 31, 1}, {{1, 1, 65536}, 1}};
    for (const auto &shape : shapes) {
        SEAM_LAUNCH(nothing, shape[0], shape[1], 0, nullptr);
        assert_int_equal(cudaGetLastError(), cudaErrorInvalidConfiguration);
        assert_int_equal(cudaGetLastError(), cudaSuccess);
    }
    SEAM_LAUNCH(nothing, dim3(1, 65535), 1, 0, nullptr);
    SEAM_LAUNCH(nothing, 1, dim3(16, 1, 64), 0, nullptr);
    assert_no_error();
}

template <int Bytes, int Tag>
__global__ void take_shared(int *sink) {
    SEAM_SHARED(char[Bytes], fixed);
    *sink = fixed[Tag];
}

void large_shared_memory_needs_asking_for(void **) {
    int sink;
    SEAM_LAUNCH((take_shared<16, 0>), 1, 1, 64 << 10, nullptr, &sink);
    assert_int_equal(cudaGetLastError(), cudaErrorInvalidValue);
    const auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    assert_int_equal(cudaFuncSetAttribute(take_shared<16, 0>, limit, 64 << 10), cudaSuccess);
    SEAM_LAUNCH((take_shared<16, 0>), 1, 1, 64 << 10, nullptr, &sink);
    assert_no_error();
    SEAM_LAUNCH((take_shared<16, 1>), 1, 1, 64 << 10, nullptr, &sink);
    assert_int_equal(cudaGetLastError(), cudaErrorInvalidValue);
    SEAM_LAUNCH((take_shared<32 << 10, 0>), 1, 1, 32 << 10, nullptr, &sink);
    assert_contains(take_error(), "comes to 65536 bytes, and the limit is 49152");
    assert_int_equal(cudaFuncSetAttribute(take_shared<32 << 10, 0>, limit, 32 << 10), cudaSuccess);
    SEAM_LAUNCH((take_shared<32 << 10, 0>), 1, 1, 32 << 10, nullptr, &sink);
    assert_no_error();
    assert_int_equal(cudaFuncSetAttribute(nothing, limit, 228 << 10), cudaErrorInvalidValue);
    take_error();
}

__global__ void read_before_writing(int *clean) {
    SEAM_SHARED(float[8], fixed);
    SEAM_DYNAMIC_SHARED(float, dynamic);
    if (fabsf(fixed[threadIdx.x]) < 1e38F || fabsf(dynamic[threadIdx.x]) < 1e38F) ++*clean;
    fixed[threadIdx.x] = dynamic[threadIdx.x] = 0;
}

void each_block_gets_poisoned_shared_memory(void **) {
    under_each_schedule([] {
        int clean = 0;
        SEAM_LAUNCH(read_before_writing, 200, 8, 8 * sizeof(float), nullptr, &clean);
        assert_no_error();
        assert_int_equal(clean, 0);
    });
}

constexpr int write_at_line = __LINE__;
__global__ void write_at(int fixed_index, int dynamic_index) {
    SEAM_SHARED(int[5], fixed);
    SEAM_DYNAMIC_SHARED(int, dynamic);
    fixed[fixed_index] = dynamic[dynamic_index] = 0;
}

void stray_shared_writes_are_faults(void **) {
    SEAM_LAUNCH(write_at, 1, 1, 12, nullptr, 4, 2);
    assert_no_error();
    SEAM_LAUNCH(write_at, 1, 1, 12, nullptr, 5, 2);
    const char *error = take_error();
    assert_contains(error, "past the 20 bytes");
    assert_names_line(error, __FILE__, write_at_line + 2);
    SEAM_LAUNCH(write_at, 1, 1, 12, nullptr, -1, 2);
    assert_contains(take_error(), "before the 20 bytes");
    SEAM_LAUNCH(write_at, 1, 1, 12, nullptr, 4, 3);
    assert_contains(take_error(), "past the 12 bytes of this launch's dynamic");
}

enum Mistake { two_barriers, lane_at_barrier, two_masks, foreign_mask, endless_spin, traps };

constexpr int mistake_line = __LINE__;
__global__ void make(Mistake mistake, const volatile int *never) {
    const bool odd_one = threadIdx.x == 37;
    if (mistake == two_barriers && odd_one) __syncthreads();
    if (mistake == lane_at_barrier && !odd_one) __syncwarp();
    if (mistake == two_masks) __syncwarp(odd_one ? 0xFF : all_lanes);
    if (mistake == foreign_mask && odd_one) __syncwarp(1);
    while (mistake == endless_spin && odd_one && !*never) SEAM_SPIN();
    if (mistake == traps && odd_one) __trap();
    __syncthreads();
}

void assert_fault(Mistake mistake, const char *words, int line, int other_line) {
    const int never = 0;
    SEAM_LAUNCH(make, 3, 64, 0, nullptr, mistake, &never);
    assert_int_equal(cudaGetLastError(), cudaErrorLaunchFailure);
    assert_int_equal(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
    const char *error = take_error();
    assert_contains(error, words);
    assert_names_line(error, __FILE__, mistake_line + line);
    assert_names_line(error, __FILE__, mistake_line + other_line);
}

void faults_name_their_lines(void **) {
    under_each_schedule([] {
        assert_fault(two_barriers, "divergent barrier", 3, 9);
        assert_fault(lane_at_barrier, "for lane 5, which is in the barrier", 4, 9);
        assert_fault(two_masks, "for lane 5, which is in another collective", 5, 5);
        assert_fault(foreign_mask, "lane 5 is not in its own mask", 6, 6);
        assert_fault(traps, "thread (37,0,0)", 8, 8);
    });
    assert_fault(endless_spin, "deadlock", 7, 7);
    every_thread_runs_once(nullptr);
}

template <class T>
__global__ void add_to_argument(T step, T *out) {
    step += threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = step;
}

void arguments_are_evaluated_once_and_copied(void **) {
    int step = 10, *device = nullptr, host[3];
    assert_int_equal(cudaMalloc(&device, sizeof host), cudaSuccess);
    assert_int_equal(reinterpret_cast<uintptr_t>(device) % 256, 0);
    SEAM_LAUNCH(add_to_argument, 1, 3, 0, nullptr, step++, device);
    assert_int_equal(cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost), cudaSuccess);
    assert_int_equal(cudaFree(device), cudaSuccess);
    const int expected[] = {10, 11, 12};
    assert_memory_equal(host, expected, sizeof host);
    assert_int_equal(step, 11);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_runs_once),
        cmocka_unit_test(illegal_shapes_are_refused),
        cmocka_unit_test(large_shared_memory_needs_asking_for),
        cmocka_unit_test(each_block_gets_poisoned_shared_memory),
        cmocka_unit_test(stray_shared_writes_are_faults),
        cmocka_unit_test(faults_name_their_lines),
        cmocka_unit_test(arguments_are_evaluated_once_and_copied),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}

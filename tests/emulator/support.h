/* What the emulator's tests share. */
#pragma once

#include <seam/kit/cuda.h>

#include <setjmp.h>
#include <stdarg.h>
extern "C" {
#include <cmocka.h>
}

constexpr unsigned all_lanes = ~0U;

/* Calls `test` once under each schedule that the kit offers. */
template <class Test>
void under_each_schedule(Test test, uint64_t seed = 1) {
    seam_cuda_schedules schedules;
    seam_cuda_default_schedules(&schedules);
    for (uint32_t i = 0; i < schedules.count; i++) {
        schedules.list[i].seed = seed;
        emulator_set_schedule(schedules.list[i]);
        test();
    }
}

/* The last error's text, or "" if there is none. It leaves the device fit for the next test. */
inline const char *take_error() {
    const cudaError_t error = cudaGetLastError();
    cudaDeviceReset();
    return error ? cudaGetErrorString(error) : "";
}

#define assert_no_error() assert_string_equal(take_error(), "")

inline void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("'%s' is not in '%s'", part, text);
}

/* Asserts that `text` names this line of `file`. */
inline void assert_names_line(const char *text, const char *file, int line) {
    char place[128];
    snprintf(place, sizeof place, "%s:%d", strrchr(file, '/') + 1, line);
    assert_contains(text, place);
}

#include "perf/roof.h"

#include "harness/core/machine.h"

#include <math.h>

/* A job that only reads can pass a copy, and a few times over if it fits a nearer cache. A pool of
 * threads can use every core's cache at sizes where starting the copy's threads does not pay. */
enum { LEAST_MARGIN = 16, MARGIN_PER_CORE = 4, NOISY_MARGIN = 16 };

/* A device's only copy may be a slow one, but no memory is this fast. */
static const double DEVICE_RATE_LIMIT = 1e14;

int64_t roof_size_for(uint64_t bytes_moved) {
    const double elements = (double)bytes_moved / (2 * COPY_ELEMENT_SIZE);
    return INT64_C(1) << MAX(lround(log2(elements)), 0);
}

double benchmark_rate(const benchmark *entry) {
    return entry->figures.bytes / samples_quantile(entry->seconds, 0.5);
}

double roof_over(const benchmark *entry, const GPtrArray *benchmarks) {
    double nearest = INFINITY, roof = 0;
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *copy = benchmarks->pdata[i];
        if (copy->workload != workload_copy() || !benchmark_is_timed(copy) ||
            strcmp(copy->timed_impl->roof, entry->timed_impl->roof) != 0) {
            continue;
        }
        const double distance = fabs(log(copy->figures.bytes / entry->figures.bytes));
        if (distance > nearest) continue;
        roof = fmax(distance < nearest ? 0 : roof, benchmark_rate(copy));
        nearest = distance;
    }
    return roof;
}

double roof_limit(double roof, bool is_on_host, int cores, bool is_noisy) {
    const double margin = MAX(LEAST_MARGIN, is_on_host ? MARGIN_PER_CORE * cores : 0);
    return fmax(roof * margin * (is_noisy ? NOISY_MARGIN : 1), is_on_host ? 0 : DEVICE_RATE_LIMIT);
}

static bool roof_is_noisy(const benchmark *entry, const GPtrArray *benchmarks) {
    const int64_t n = roof_size_for((uint64_t)entry->figures.bytes);
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *copy = benchmarks->pdata[i];
        if (copy->timed_impl->is_platform && copy->n == n && benchmark_is_timed(copy) &&
            strcmp(copy->timed_impl->roof, entry->timed_impl->roof) == 0 &&
            !benchmark_is_noisy(copy)) {
            return false;
        }
    }
    return true;
}

/* A much smaller part of the tensors could lie in a much faster cache than the roof's copy does. */
static bool can_be_held_to_roof(const benchmark *entry) {
    return benchmark_is_timed(entry) && !entry->timed_impl->is_platform &&
           LEAST_MARGIN * entry->least_bytes >= entry->figures.bytes;
}

static double platform_roof_over(const benchmark *entry, const GPtrArray *benchmarks) {
    g_autoptr(GPtrArray) yardsticks = g_ptr_array_new();
    for (guint i = 0; i < benchmarks->len; i++) {
        benchmark *each = benchmarks->pdata[i];
        if (each->timed_impl->is_platform) g_ptr_array_add(yardsticks, each);
    }
    return roof_over(entry, yardsticks);
}

void roof_refuse_impossible(const GPtrArray *benchmarks) {
    for (guint i = 0; i < benchmarks->len; i++) {
        benchmark *each = benchmarks->pdata[i];
        if (!can_be_held_to_roof(each)) continue;
        const double roof = platform_roof_over(each, benchmarks);
        const double seconds = samples_quantile(each->seconds, 0.5);
        const double limit = roof_limit(roof, each->timed_impl->is_on_host, machine_cores(),
                                        roof_is_noisy(each, benchmarks));
        if (limit == 0 || each->least_bytes / seconds <= limit) continue;
        verdict_set(&each->outcome, STATUS_FAIL,
                    "%.3g s a call is far past the roof: %.0f GB/s, where a copy moves %.3g; "
                    "some calls cannot have done their work",
                    seconds, benchmark_rate(each) / 1e9, roof / 1e9);
    }
}

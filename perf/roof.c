#include "perf/roof.h"

#include <math.h>

int64_t roof_size_for(uint64_t bytes_moved) {
    const double elements = (double)bytes_moved / (2 * COPY_ELEMENT_SIZE);
    return INT64_C(1) << MAX(lround(log2(elements)), 0);
}

double benchmark_rate(const benchmark *entry) {
    return entry->latest.bytes / samples_quantile(entry->seconds, 0.5);
}

double roof_over(const benchmark *entry, const GPtrArray *benchmarks) {
    double nearest = INFINITY, roof = 0;
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *copy = benchmarks->pdata[i];
        if (copy->workload != workload_copy() || !benchmark_is_timed(copy) ||
            strcmp(copy->timed_impl->roof, entry->timed_impl->roof) != 0) {
            continue;
        }
        const double distance = fabs(log(copy->latest.bytes / entry->latest.bytes));
        if (distance > nearest) continue;
        roof = fmax(distance < nearest ? 0 : roof, benchmark_rate(copy));
        nearest = distance;
    }
    return roof;
}

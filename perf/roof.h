/* The roof: the fastest copy in the same memory, of about as many bytes, in the same run. */
#ifndef SEAM_PERF_ROOF_H
#define SEAM_PERF_ROOF_H

#include "perf/benchmark.h"

/* The size of the copy to time beside a workload that moves these bytes: the nearest power of two.
 */
int64_t roof_size_for(uint64_t bytes_moved);

/* Bytes per second, at the median time. */
double benchmark_rate(const benchmark *entry);

/* The roof over a timed benchmark in bytes per second, or 0 if no copy was timed in its memory. */
double roof_over(const benchmark *entry, const GPtrArray *benchmarks);

/* The most bytes per second that a right plug-in could move, beside a roof of this many. */
double roof_limit(double roof, bool is_on_host, int cores, bool is_noisy);

/* Fails the benchmarks that are past that. */
void roof_refuse_impossible(const GPtrArray *benchmarks);

#endif

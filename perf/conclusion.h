/* What a finished run of `seam bench` comes to, besides its times and its wrong results. */
#ifndef SEAM_PERF_CONCLUSION_H
#define SEAM_PERF_CONCLUSION_H

#include "perf/benchmark.h"
#include "perf/plan.h"

/* Among the timed benchmarks that were asked for. */
typedef struct noise_count {
    int noisy, timed;
} noise_count;

noise_count bench_noise(const bench_plan *plan, const GPtrArray *benchmarks);

/* Then the machine was not fit for timing, and the rest cannot be trusted either. */
static inline bool noise_is_widespread(noise_count count) { return 4 * count.noisy > count.timed; }

typedef struct bench_conclusion {
    GString *text;  /* lines on the noise and on the gate */
    bool is_slower; /* the gate fired */
    char *gap;      /* why the run does not answer what it was asked, or NULL */
} bench_conclusion;

bench_conclusion bench_conclude(const bench_plan *plan, const timed_set *timed_impls,
                                const GPtrArray *benchmarks);
void bench_conclusion_clear(bench_conclusion *reached);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench_conclusion, bench_conclusion_clear)

#endif

/* The rule of --fail-if-slower. Two repetitions of one round met the same machine, so it judges the
 * ratios of such pairs, by a sign test. */
#ifndef SEAM_PERF_GATE_H
#define SEAM_PERF_GATE_H

#include "perf/repetitions.h"

typedef enum gate_state { GATE_UNSETTLED, GATE_PASSES, GATE_SLOWER } gate_state;

typedef struct gate_finding {
    gate_state state;
    double ratio; /* the median, of the other's time to the first's */
} gate_finding;

/* Whether `other` takes over `factor` times as long as `first`. Until `is_final`, it waits for
 * better evidence than it would accept at the end. */
gate_finding gate_judge(const GArray *first, const GArray *other, double factor, bool is_final);

#endif

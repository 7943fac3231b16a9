/* Running variations of a failing case, within a time limit. */
#ifndef SEAM_CONFORMANCE_DIAGNOSE_PROBE_H
#define SEAM_CONFORMANCE_DIAGNOSE_PROBE_H

#include "conformance/diagnose/cause.h"
#include "harness/cases/dimension.h"
#include "harness/cases/experiment.h"

typedef enum answer {
    ANSWER_PASSES,
    ANSWER_FAILS,
    ANSWER_NONE /* not legal, declined, a known failure, or out of time */
} answer;

typedef struct prober {
    worker *worker;
    const GPtrArray *rules;
    GHashTable *answers; /* by id */
    double patience;     /* stretches each time limit, for what is not a plain host plug-in */
    int64_t deadline;
} prober;

/* Gives the next probes this long. */
void probe_allow(prober *probes, double seconds);
bool probe_has_time(const prober *probes);

/* Repairs the case in place first. */
answer probe(prober *probes, test_case *candidate);

/* Runs it in a fresh process, whatever the time. */
void probe_alone(prober *probes, const test_case *test, verdict *outcome);

#endif

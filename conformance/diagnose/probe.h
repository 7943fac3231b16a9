/* Running variations of a failing case. They are paid for from an allowance that counts probes and
 * not seconds, so that a diagnosis does not depend on how busy the machine is. */
#ifndef SEAM_CONFORMANCE_DIAGNOSE_PROBE_H
#define SEAM_CONFORMANCE_DIAGNOSE_PROBE_H

#include "conformance/diagnose/cause.h"
#include "harness/cases/dimension.h"
#include "harness/cases/experiment.h"

typedef enum answer {
    ANSWER_PASSES,
    ANSWER_FAILS,
    ANSWER_FAILS_NARROWLY, /* as by lost precision; only while the prober tells that apart */
    ANSWER_NONE            /* not legal, declined, a known failure, or past the allowance */
} answer;

typedef struct prober {
    worker *worker;
    const GPtrArray *rules;
    GHashTable *answers; /* by id */
    double price;        /* of a small probe, which is 1 on a plain host plug-in */
    double spent, limit;
    bool tells_narrow_apart;
    int64_t deadline; /* only under --budget, where the user has asked for the clock; else 0 */
} prober;

/* Lets the next probes cost this much. */
void probe_allow(prober *probes, double cost);
bool probe_can_go_on(const prober *probes);

/* Repairs the case in place first. */
answer probe(prober *probes, test_case *candidate);

/* Runs it in a fresh process, whatever that costs. */
void probe_alone(prober *probes, const test_case *test, verdict *outcome);

#endif

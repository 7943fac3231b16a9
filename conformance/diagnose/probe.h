/* Running variations of a failing case, within a time limit. */
#ifndef SEAM_CONFORMANCE_PROBE_H
#define SEAM_CONFORMANCE_PROBE_H

#include "conformance/diagnose/cause.h"
#include "conformance/examiner.h"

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
void probe_allow(prober *of, double seconds);
bool probe_has_time(const prober *of);

/* Repairs the case in place first. */
answer probe(prober *of, test_case *candidate);

/* Runs it in a fresh process, whatever the time. */
void probe_alone(prober *of, const test_case *test, verdict *outcome);

/* What can be swept: an axis of the main input, or the operation's swept parameter. */
enum { DIMENSION_PARAM = SEAM_MAX_RANK, DIMENSION_COUNT };

/* -1 if the case has no such dimension. */
int64_t dimension_get(const test_case *of, int dimension);
void dimension_set(test_case *of, int dimension, int64_t value);

#endif

/* What is timed. Each operation's workloads are one file in perf/ops/, and a workload is a case
 * whose size is left open. Names and cases are frozen, so that old files stay comparable. */
#ifndef SEAM_PERF_WORKLOAD_H
#define SEAM_PERF_WORKLOAD_H

#include "conformance/experiment.h"

/* As a `row_length`; any other value is the length of each row of a matrix. */
enum { ONE_LINE = 0, NEAR_SQUARE = -1 };

typedef struct workload {
    const char *name;
    const char *summary;
    const char *id; /* a case id, with N in place of the shape */
    int64_t row_length;
    bool is_main; /* timed at every size of the preset, and not at one */
} workload;

typedef struct workload_family {
    const signature *op;
    const workload *workloads; /* ends in a row with no name */

    /* The rest is optional. */

    /* Parameters on which libraries differ by design, though the work is the same. An
     * implementation that declines a case is offered it with their other values. */
    const char *const *conventions;

    /* A case that must pass first, where a constant would be the right answer to the timed one. */
    const char *control;

    /* Judges from the inputs alone, where the reference would take longer than all the timing. */
    bool (*judge)(const experiment *of, const tensor *outputs, verdict *outcome);

    /* Fills the one input of an operation that has no cases, and `id` is then NULL. */
    void (*fill)(const tensor *input);
} workload_family;

#define SEAM_OP(name) extern const workload_family workloads_##name;
#include <seam/ops.def>
SEAM_OP(copy)
#undef SEAM_OP

/* A copy's size counts elements of this many bytes, though plug-ins are given it as u8. */
enum { COPY_ELEMENT_SIZE = 4 };

static inline const workload *workload_copy(void) { return workloads_copy.workloads; }

/* NULL past the last. */
const workload *workload_at(int index);

/* NULL if there is none. */
const workload *workload_named(const char *name);

const workload_family *workload_family_of(const workload *of);

#endif

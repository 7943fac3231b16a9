/* Finding the workloads of every operation, and that of the copy. */
#ifndef SEAM_PERF_WORKLOAD_H
#define SEAM_PERF_WORKLOAD_H

#include "harness/cases/experiment.h"
#include "perf/case_workload.h"

const operation *copy_operation(void);

/* A copy's size counts elements of this many bytes, though plug-ins are given it as u8. */
enum { COPY_ELEMENT_SIZE = 4 };

static inline const workload *workload_copy(void) { return copy_operation()->benchmarks.workloads; }

/* Those of the operations and the copy, whose sizes are open. NULL past the last. */
const workload *workload_at(int index);

/* NULL if there is none. */
const workload *workload_named(const char *name);

const operation *workload_operation(const workload *work);

#endif

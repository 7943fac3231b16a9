/* A case id as a workload, which has one size. Its name is the id with a colon for each slash,
 * since slashes part the name of a benchmark. */
#ifndef SEAM_PERF_CASE_WORKLOAD_H
#define SEAM_PERF_CASE_WORKLOAD_H

#include "harness/cases/case.h"

/* From an id as a user typed it. The data are random unless the id says otherwise. */
const workload *case_workload_parse(const char *id, GError **error);

/* NULL if it is not the name of one. */
const workload *case_workload_named(const char *name);

/* Those that this process has met. NULL past the last. */
const workload *case_workload_at(int index);

/* NULL for a workload whose size is open. */
const test_case *workload_case(const workload *work);

#endif

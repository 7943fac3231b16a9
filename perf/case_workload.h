/* A case id as a workload. It has one size, unless `@` stands for an extent. Its name is the id
 * with a colon for each slash, since slashes part the name of a benchmark. */
#ifndef SEAM_PERF_CASE_WORKLOAD_H
#define SEAM_PERF_CASE_WORKLOAD_H

#include "harness/cases/case.h"

/* From an id as a user typed it. The data are random unless the id says otherwise. */
const workload *case_workload_parse(const char *id, GError **error);

/* NULL if it is not the name of one. */
const workload *case_workload_named(const char *name);

/* Those that this process has met. NULL past the last. */
const workload *case_workload_at(int index);

bool workload_is_case(const workload *work);

/* NULL for a workload whose size is open. */
const test_case *workload_case(const workload *work);

/* These two are for a workload that is a case. `n` is what `@` stands for. */
const operation *case_workload_operation(const workload *work);
bool case_workload_at_size(const workload *work, int64_t n, test_case *made, GError **error);

#endif

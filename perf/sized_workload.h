/* A workload at one size, without its data. */
#ifndef SEAM_PERF_SIZED_WORKLOAD_H
#define SEAM_PERF_SIZED_WORKLOAD_H

#include "perf/workload.h"

/* The largest size. No workload's tensor is then past the limit for one. */
enum { SIZE_LIMIT_POWER = 31 };

typedef struct sized_workload {
    const workload *workload;
    workload_family family;
    int64_t n;
    test_case test; /* of a copy, only the request */
    staging staging;
} sized_workload;

sized_workload workload_at_size(const workload *work, int64_t n);

/* The case with this id, in which N stands for a shape of about `n` elements. */
test_case case_at_size(const char *id, int64_t row_length, int64_t n);

/* A matrix has whole rows, so this may be a little more than `n`. */
int64_t workload_items(const sized_workload *work);

uint64_t workload_input_bytes(const sized_workload *work);

/* The memory that its tensors take, gaps included. */
uint64_t workload_footprint(const sized_workload *work);

/* The memory that the reference of a declared operation, and its judge, take for a while. */
double workload_wide_bytes(const sized_workload *work);

/* The bytes that it must read and write. `expected` gives the count, if it has one. */
uint64_t workload_bytes_moved(const sized_workload *work, const tensor *expected);

#endif

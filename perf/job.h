/* A job: a workload at one size, without its data. */
#ifndef SEAM_PERF_JOB_H
#define SEAM_PERF_JOB_H

#include "perf/workload.h"

/* The largest size. No workload's tensor is then past the limit for one. */
enum { JOB_LIMIT_POWER = 31 };

typedef struct job {
    const workload *workload;
    const workload_family *family;
    int64_t n;
    test_case test; /* of a copy, only the request */
    staging staging;
} job;

job job_of(const workload *work, int64_t n);

/* The case with this id, in which N stands for a shape of about `n` elements. */
test_case case_at_size(const char *id, int64_t row_length, int64_t n);

/* A matrix has whole rows, so this may be a little more than `n`. */
int64_t job_items(const job *of);

uint64_t job_input_bytes(const job *of);

/* The memory that its tensors take, gaps included. */
uint64_t job_footprint(const job *of);

/* The bytes that it must read and write. `expected` gives the count, if it has one. */
uint64_t job_bytes_moved(const job *of, const tensor *expected);

#endif

/* What is timed of an operation. A workload is a case whose size is left open. Names and cases are
 * frozen, so that old files stay comparable. */
#ifndef SEAM_OPS_WORKLOAD_H
#define SEAM_OPS_WORKLOAD_H

#include "harness/core/tensor.h"
#include "harness/core/verdict.h"

typedef struct experiment experiment;

/* As a `row_length`; any other value is the length of each row of a matrix. */
enum { ONE_LINE = 0, NEAR_SQUARE = -1 };

typedef struct workload {
    const char *name;
    const char *summary;
    const char *id; /* a case id, with the placeholders of workload_fill_in */
    int64_t row_length;
    bool is_main; /* timed at every size of the preset, and not at one */
} workload;

typedef struct workload_family {
    const workload *workloads; /* ends in a row with no name */

    /* The rest is optional. */

    /* Parameters on which libraries differ by design, though the work is the same. An
     * implementation that declines a case is offered it with their other values. */
    const char *const *free_params;

    /* A case that must pass first, where a constant would be the right answer to the timed one. */
    const char *control;

    /* Judges from the inputs alone, where the reference would take longer than all the timing. */
    bool (*judge)(const experiment *data, const tensor *outputs, verdict *outcome);

    /* Fills the one input of an operation that has no cases, and `id` is then NULL. */
    void (*fill)(const tensor *input);
} workload_family;

/* The id at one shape. {shape}, {rows}, {columns} and {n} stand for that, its first and last
 * extents and its elements; {n/16} divides and rounds up. In an id with none of them, N is the
 * shape. */
char *workload_fill_in(const char *id, const tensor_desc *shape);

#endif

/* Deciding whether outputs are right. No tolerance is fixed: see docs/judging.md. */
#ifndef SEAM_CASES_JUDGE_JUDGE_H
#define SEAM_CASES_JUDGE_JUDGE_H

#include "harness/cases/experiment.h"

/* Compares element by element, and describes the first difference. `outcome` may be NULL. */
bool outputs_match(const request *call, const launched *observed, const tensor *expected,
                   double atol, verdict *outcome);

/* The part of an output that counts: `blocks` stretches of `kept` elements, `pitch` apart. */
typedef struct compared_part {
    int64_t blocks, kept, pitch;
} compared_part;

typedef struct difference {
    int64_t first, wrong, compared;
} difference;

compared_part compared_part_of(const output_spec *spec, int64_t count);

/* `margin` follows the expected value, and `before` may be NULL. */
char *difference_describe(const output_spec *spec, difference found, line got, line wanted,
                          const char *before, const char *margin);

/* Part of the message of a failure in which most digits are right. */
#define LOST_PRECISION "which looks like lost precision"

/* The rule for every operation that has no exact hooks. */
bool declared_is_right(const experiment *data, const launched *result, verdict *outcome);

#endif

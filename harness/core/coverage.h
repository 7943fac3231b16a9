/* What became of one operation's cases on one implementation, and what its passes reached. */
#ifndef SEAM_CORE_COVERAGE_H
#define SEAM_CORE_COVERAGE_H

#include "harness/core/tally.h"

#include <seam/tensor.h>

enum { MOST_EXTENT_RANGES = 34 };

typedef struct extent_range {
    const char *name; /* such as "rows" or "K" */
    int64_t least, most;
} extent_range;

/* Its texts are interned, and a set of types or ranks has a bit for each. */
typedef struct coverage {
    const char *impl, *op;
    tally tally;
    double seconds;                           /* that its workers were busy */
    const char *skip_reason, *decline_reason; /* the first of each, or NULL */
    unsigned declared_types, ran_types;       /* of the main input */
    bool claims_types;                        /* every declared type should have run */
    int64_t largest_offered;                  /* in elements */

    /* Among the passes. */
    unsigned types, ranks;
    int64_t largest;
    int extent_count;
    extent_range extents[MOST_EXTENT_RANGES];
} coverage;

typedef struct covered_case {
    case_status status;
    const char *message; /* may be NULL */
    seam_type type;      /* SEAM_TYPE_COUNT if it is not known */
    int rank;
    int64_t elements;
    bool is_expected, is_weak, is_empty;
} covered_case;

void tally_count(tally *counted, const covered_case *done);
void coverage_count(coverage *covered, const covered_case *done);

/* Widens the range of that name to take in the extent of a case that passed. */
void coverage_add_extent(coverage *covered, const char *name, int64_t extent);

/* Joins the same operation's coverage in another shard. */
void coverage_merge(coverage *covered, const coverage *more);

/* "i32 f32; ranks 1 to 4; elements 0 to 4097, rows 1 to 300". "" if nothing passed. */
char *coverage_describe(const coverage *covered);

/* "f16 f64". */
char *type_set_describe(unsigned types);

json_t *coverage_to_json(const coverage *covered);
coverage coverage_from_json(const json_t *record);

#endif

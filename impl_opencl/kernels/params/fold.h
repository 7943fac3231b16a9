/* The parameters of reduce, segmented_reduce, scan and the by-key operations. */
#ifndef PARAMS_FOLD_H
#define PARAMS_FOLD_H

#include "frame.h"

/* count, all and any are the sum, least and greatest of truth values. */
enum { COMBINE_SUM, COMBINE_PRODUCT, COMBINE_MIN, COMBINE_MAX, COMBINE_LAST_NONZERO };

typedef struct fold_params {
    i64 combine;
    i64 truth;        /* an element counts as 1 unless it is zero */
    i64 replaces_nan; /* a NaN element counts as `nan_value` */
    i64 nan_loses;    /* min and max prefer a number to a NaN */
    i64 exclusive;
    /* These four are bits of the accumulator, or of its real part. */
    u64 identity;
    u64 seed; /* `init`, or the identity */
    u64 nan_value;
    u64 empty; /* the result of no elements */
    i64 segments;
    /* Places in scratch, for the by-key operations. */
    i64 heads;     /* one bit per key, set where a run starts */
    i64 marks;     /* a run_mark per chunk */
    i64 run_count; /* one i64 */
} fold_params;

typedef struct run_mark {
    i64 heads;
    i64 last_head; /* 0 if there is none */
} run_mark;

#endif

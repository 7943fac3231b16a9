/* What the conformance suite knows about one operation. Each is one file in conformance/ops/. */
#ifndef SEAM_CONFORMANCE_EXAMINER_H
#define SEAM_CONFORMANCE_EXAMINER_H

#include "conformance/experiment.h"
#include "core/random.h"

/* What the operation does with its elements, which decides the values that it may be given. */
typedef enum domain {
    DOMAIN_MOVE, /* copies or compares bits: anything, signalling NaNs too */
    DOMAIN_ORDER,
    DOMAIN_SUM,
    DOMAIN_PRODUCT,
    DOMAIN_DIFFERENCE
} domain;

/* What a planned case is for. */
typedef enum aim {
    AIM_FREE,  /* crossing every setting with every other */
    AIM_END,   /* a sweep of lengths: the last element must decide the result */
    AIM_PLACE, /* a sweep of positions: the element at `at` must */
    AIM_DEPTH  /* a large case: every part of the input must */
} aim;

typedef struct theme {
    aim aim;
    int round;     /* of the sweeps that visit the same length */
    int64_t swept; /* the value for `swept_param`, or 0 to draw one */
} theme;

typedef struct examiner {
    setting_spec patterns[2];
    domain domain;      /* unless `combine` says sum or product */
    bool works_on_rows; /* with no `axis` parameter: along the last axis, not over all */
    bool only_copies; /* never computes or compares with its values, so even subnormals must survive
                       */
    bool takes_pair;  /* two tensors that are usually alike */
    bool has_runs;    /* keys cut each line into runs */
    seam_type staple; /* the type that is swept with every default, as benchmarks run it */
    int sweeps;       /* how often each length is visited */
    int expense;      /* per element, where most are 1; the plan shrinks to match */
    const char *swept_param; /* an integer parameter that is swept like a size */

    /* Every hook is optional. */

    /* Gives the other input its shape, from the main one. */
    void (*shape_other)(test_case *of);

    /* Why a setting's value makes no sense here, beyond the common rules. */
    const char *(*objection)(const test_case *of, setting which);

    /* Whether the parameters keep the promises that planned cases make. */
    bool (*is_fair)(const request *of);

    /* Draws the real parameters and the patterns, and bends the fill to the theme. */
    void (*choose)(test_case *of, const theme *wanted, dice *random);

    /* Replaces the common fill of the main input. Marks come after it. */
    void (*fill)(const test_case *of, const tensor *main);

    /* Fills the other input, and brings all values within what the operation may be given. */
    void (*finish)(const test_case *of, const tensor *inputs);

    /* Where several answers are right: rewrites each element of `expected` for which the
     * observed one is right too. Called only after a difference. */
    void (*excuse)(const experiment *of, const tensor *observed, const tensor *expected);

    /* Replaces the comparison altogether. It may launch further calls. */
    bool (*judge)(const experiment *of, launcher *on, const launched *result, verdict *outcome);
} examiner;

#define SEAM_OP(name) extern const examiner examiner_##name;
#include <seam/ops.def>
#undef SEAM_OP

const examiner *examiner_of(const signature *op);
domain domain_of(const request *of);

#endif

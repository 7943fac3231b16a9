/* Turning a place in the plan into a whole case. */
#ifndef SEAM_CONFORMANCE_PLAN_COMPLETE_CASE_H
#define SEAM_CONFORMANCE_PLAN_COMPLETE_CASE_H

#include "conformance/plan/config.h"

/* What the plan fixes about a case. The rest is drawn. */
typedef struct case_draft {
    tensor_desc shape; /* its type is ignored */
    int axis;
    case_goal goal;
    uint64_t kind; /* features that its convention should have */
    int64_t at;    /* for AIM_PLACE */
    bool is_plain; /* dense, aligned and under the default launch */
    bool is_strided;
    uint32_t pinned; /* a bit for each setting that is not drawn */
    int64_t pins[SETTING_COUNT];
    bool needs_pins; /* no case is planned where one of them is not legal */
} case_draft;

static inline void draft_pin(case_draft *draft, setting which, int64_t value) {
    draft->pinned |= UINT32_C(1) << which;
    draft->pins[which] = value;
}

kernel_path draft_path(const case_draft *draft, const operation *op);

/* Draws the data, layout, guards, state and launch, within what `allowed` takes. False if the
 * shape is not legal for the operation. */
bool complete_case(const case_draft *place, const config *chosen, const acceptance *allowed,
                   int64_t seed, test_case *made);

#endif

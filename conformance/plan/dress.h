/* Turning a place in the plan into a whole case. */
#ifndef SEAM_CONFORMANCE_DRESS_H
#define SEAM_CONFORMANCE_DRESS_H

#include "conformance/plan/conventions.h"

/* What the plan fixes about a case. The rest is drawn. */
typedef struct slot {
    form shape; /* its type is ignored */
    int axis;
    theme theme;
    uint64_t kind;  /* features that its convention should have */
    int64_t at;     /* for AIM_PLACE */
    bool is_staple; /* dense, aligned and under the default launch */
    bool is_strided;
    uint32_t pinned; /* a bit for each setting that is not drawn */
    int64_t pins[SETTING_COUNT];
    bool needs_pins; /* no case is planned where one of them is not legal */
} slot;

static inline void slot_pin(slot *of, setting which, int64_t value) {
    of->pinned |= UINT32_C(1) << which;
    of->pins[which] = value;
}

kernel_path slot_path(const slot *of, const signature *op);

/* Draws the data, layout, guards, state and launch, within what `allowed` takes. False if the
 * shape is not legal for the operation. */
bool dress(const slot *place, const convention *chosen, const acceptance *allowed, int64_t seed,
           test_case *made);

#endif

/* Turning a place in the plan into a whole case. */
#ifndef SEAM_CONFORMANCE_DRESS_H
#define SEAM_CONFORMANCE_DRESS_H

#include "conformance/plan/conventions.h"

/* Values at which arithmetic and comparisons go wrong. */
typedef enum special {
    SPECIAL_NONE,
    SPECIAL_NAN, /* where the call allows one, and otherwise as the next */
    SPECIAL_EXTREME,
    SPECIAL_ZERO
} special;

/* What the plan fixes about a case. The rest is drawn. */
typedef struct slot {
    form shape; /* its type is ignored */
    int axis;
    theme theme;
    uint64_t kind;  /* features that its convention should have */
    int64_t at;     /* for AIM_PLACE, and for a special value */
    bool is_staple; /* dense, aligned and under the default launch */
    bool is_strided;
    layout layout; /* if strided; left at dense, one is drawn */
    special special;
    where special_where;
} slot;

kernel_path slot_path(const slot *of, const signature *op);

/* Draws the data, layout, guards, state and launch, within what `allowed` takes. False if the
 * shape is not legal for the operation. */
bool dress(const slot *place, const convention *chosen, const acceptance *allowed, int64_t seed,
           test_case *made);

bool case_has_strides(const test_case *of);
bool case_has_offsets(const test_case *of);

#endif

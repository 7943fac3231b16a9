/* From a case to the formulas for its tensors. */
#ifndef SEAM_CONFORMANCE_HUGE_PLAN_H
#define SEAM_CONFORMANCE_HUGE_PLAN_H

#include "conformance/huge/closed_form.h"

/* NULL if the operation's formulas do not cover the case. */
const closed_form *closed_form_of(const test_case *test);

/* One tensor of the case, described by `shape`. */
sheet sheet_of(const test_case *test, const closed_form *known, const tensor_desc *shape,
               formula *values);

#endif

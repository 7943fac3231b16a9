/* What the huge suite knows about one operation. Each is one file in conformance/huge/ops/. */
#ifndef SEAM_CONFORMANCE_HUGE_CLOSED_FORM_H
#define SEAM_CONFORMANCE_HUGE_CLOSED_FORM_H

#include "conformance/huge/formula.h"
#include "harness/core/verdict.h"

/* Extents for ids. Neither these nor the indices just below them fit a float. */
#define PAST_2_25 "33554470" /* also past the square of any tile up to 4096 */
#define PAST_2_31 "2148532262"
#define PAST_2_32 "4296015910"

/* Each extent is small, and their product is past 2^32. */
#define SQUARE "65539x65551"
#define CUBOID "1031x257x16411"
#define MANY_ROWS "1048583x4099"

typedef struct closed_form {
    /* The ids of its cases, smallest first and ending in NULL. The formulas hold for these with
     * any other shape and axis too. */
    const char *const *ids;

    formula *inputs[MAX_INPUTS];
    formula *outputs[MAX_OUTPUTS];

    int line_axes;       /* how many trailing axes make one line; 0 for `axis`, else the last */
    bool lines_differ;   /* each line is a band of its own */
    int64_t most_length; /* past which the formulas are not exact; 0 for no limit */

    /* In place of `outputs`, where the one output is short and several answers are right. */
    bool (*judge)(const test_case *test, const void *output, verdict *outcome);
} closed_form;

#define SEAM_OP(name) extern const closed_form closed_form_##name;
#include <seam/ops.def>
#undef SEAM_OP

#endif

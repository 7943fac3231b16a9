/* The steps that every huge case takes, wherever its data come from. */
#ifndef SEAM_CONFORMANCE_HUGE_CALL_H
#define SEAM_CONFORMANCE_HUGE_CALL_H

#include "conformance/huge/closed_form.h"
#include "conformance/huge/region.h"
#include "harness/worker/launch.h"

typedef struct huge_call {
    const test_case *test;
    const closed_form *known; /* of a classic operation */
    const device *on;
    bound_call bound;
    output_spec specs[MAX_OUTPUTS];
    tensor_desc stored[MAX_INPUTS]; /* in memory: a broadcast input is a single element */
    size_t scratch_size;
    region inputs[MAX_INPUTS], outputs[MAX_OUTPUTS], scratch;
} huge_call;

/* Takes one whose `test` is set. Whether the plug-in supports it, and there is room for it. */
bool huge_call_offer(huge_call *t, launcher *to, verdict *outcome);

/* Once the inputs and outputs are bound: makes the scratch memory, calls, and waits. */
bool huge_call_run(huge_call *t, verdict *outcome);

void huge_call_clear(huge_call *t);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(huge_call, huge_call_clear)

#endif

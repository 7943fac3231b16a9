#include "vectors.h"

#include <seam/fold.h>

extern const char arg_reduce_source[];

enum { WAYS = 4 }; /* see kernels/blocks/fold.cl */

void run_arg_reduce(task *t, const seam_call *call) {
    const DLTensor *values = &call->inputs[0];
    const seam_fold how = seam_fold_of(call);
    const bool descending = how.combine == SEAM_MAX, nan_wins = how.nan != SEAM_NAN_SKIP;
    const ranking_params params = {
        .order = {.descending = descending,
                  .nan = nan_wins == descending ? NAN_GREATEST : NAN_LEAST,
                  .zeros_tie = true}};
    use_program(t, arg_reduce_source, seam_element_count(values), &params, sizeof params);
    pin_order(t, params.order);
    t->input = lines_along(values, how.axis);
    t->output = lines_along(&call->outputs[0], how.axis);
    t->side_output = lines_along(&call->outputs[1], how.axis);

    /* One generic program serves all types. */
    const grid_request request = request_along(values, how.axis);
    const i64 size = t->input.view.format.size;
    const bool narrow =
        size <= 4 && request.length <= INT32_MAX && (t->specialized || t->vectorized);
    define(t, "SIGNED_INDEX", "%s", narrow ? "int" : "long");
    plan_vectors(t, request, narrow ? size : 8, MAX_VECTOR_WIDTH);
    if (t->specialized && t->pack == 1) t->ways = WAYS;
    launch_reduction(t, 2 * (narrow ? 4 : 8) * width_of(t));
}

#include "rows.h"

extern const char normalize_source[];

void run_normalize(task *t, const seam_call *call) {
    const DLTensor *values = &call->inputs[0];
    const rows_params params = {.centers = seam_is(call, "kind", "layer"),
                                .has_bias = call->input_count == 3,
                                .eps = real_bits(format_of(values), seam_real(call, "eps"))};
    t->side_input = lines_along(&call->inputs[1], 0);
    if (params.has_bias) t->side_output = lines_along(&call->inputs[2], 0);
    launch_rows(t, normalize_source, &params, values->ndim - 1, 3);
}

/* Prefix sums of i32, along any axis and in any layout. */
#include <seam/fold.h>

/* Sees types, shapes, strides and parameters, but no data. Decline whatever `run` cannot do. */
static bool supports(void *state, const seam_call *call) {
    (void)state;
    return strcmp(call->op, "scan") == 0 && seam_is(call, "combine", "sum") &&
           seam_type_of(&call->inputs[0]) == SEAM_I32 &&
           seam_type_of(&call->outputs[0]) == SEAM_I32;
}

static seam_status run(void *state, const seam_call *call) {
    (void)state;
    const DLTensor *input = &call->inputs[0], *output = &call->outputs[0];
    const seam_fold fold = seam_fold_of(call);
    const int axis = fold.axis;

    for (int64_t line = 0; line < seam_line_count(input, axis); line++) {
        const int32_t *in = (const int32_t *)seam_data(input) + seam_line_offset(input, axis, line);
        int32_t *out = (int32_t *)seam_data(output) + seam_line_offset(output, axis, line);
        int32_t sum = fold.has_init ? (int32_t)fold.init : 0;
        for (int64_t i = 0; i < input->shape[axis]; i++) {
            const int32_t before = sum;
            sum += in[i * input->strides[axis]];
            out[i * output->strides[axis]] = fold.exclusive ? before : sum;
        }
    }
    return SEAM_OK;
}

const seam_plugin *seam_plugin_entry(void) {
    static const seam_plugin plugin = {
        .abi_version = SEAM_ABI_VERSION,
        .name = "@NAME@",
        .supports = supports,
        .run = run,
    };
    return &plugin;
}

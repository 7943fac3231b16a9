/* The gradient of a dense f32 matrix. -DON_LOAD, -DBEFORE and -DAFTER are statements that change
 * the floating-point mode. */
#include <seam/tensor.h>

#include <fenv.h>
#include <string.h>

#ifndef ON_LOAD
#define ON_LOAD
#endif
#ifndef BEFORE
#define BEFORE
#endif
#ifndef AFTER
#define AFTER
#endif

__attribute__((constructor)) static void load(void) { ON_LOAD; }

static bool supports(void *state, const seam_call *call) {
    (void)state;
    const DLTensor *in = call->inputs;
    return strcmp(call->op, "gradient") == 0 && seam_type_of(in) == SEAM_F32 && in->ndim == 2 &&
           seam_is_dense(in);
}

static float derivative(const float *x, int64_t position, int64_t length, int64_t step) {
    if (length == 1) return 0;
    if (position == 0) return x[step] - x[0];
    return position == length - 1 ? x[0] - x[-step] : (x[step] - x[-step]) / 2;
}

static seam_status run(void *state, const seam_call *call) {
    (void)state;
    const float *in = seam_data(call->inputs);
    float *down = seam_data(&call->outputs[0]), *across = seam_data(&call->outputs[1]);
    const int64_t rows = call->inputs->shape[0], columns = call->inputs->shape[1];
    BEFORE;
    for (int64_t i = 0; i < rows * columns; i++) {
        down[i] = derivative(in + i, i / columns, rows, columns);
        across[i] = derivative(in + i, i % columns, columns, 1);
    }
    AFTER;
    return SEAM_OK;
}

const seam_plugin *seam_plugin_entry(void) {
    static const seam_plugin plugin = {
        .abi_version = SEAM_ABI_VERSION, .name = "mine", .supports = supports, .run = run};
    return &plugin;
}

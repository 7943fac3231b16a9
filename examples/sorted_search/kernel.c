/* A binary search for the operation of op.c, on dense i32 or f32 values. */
#include <seam/tensor.h>

static bool is_less(const seam_call *call, int64_t i, int64_t j) {
    const void *values = seam_data(&call->inputs[0]), *needles = seam_data(&call->inputs[1]);
    if (seam_type_of(call->inputs) == SEAM_I32)
        return ((const int32_t *)values)[i] < ((const int32_t *)needles)[j];
    return ((const float *)values)[i] < ((const float *)needles)[j];
}

static bool supports(void *state, const seam_call *call) {
    (void)state;
    return strcmp(call->op, "sorted_search") == 0 && seam_is_dense(&call->inputs[0]) &&
           seam_is_dense(&call->inputs[1]);
}

static seam_status run(void *state, const seam_call *call) {
    (void)state;
    int64_t *places = seam_data(&call->outputs[0]);
    for (int64_t j = 0; j < call->inputs[1].shape[0]; j++) {
        int64_t low = 0, high = call->inputs[0].shape[0];
        while (low < high) {
            const int64_t middle = low + (high - low) / 2;
            if (is_less(call, middle, j)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        places[j] = low;
    }
    return SEAM_OK;
}

SEAM_OPERATIONS("sorted_search");

const seam_plugin *seam_plugin_entry(void) {
    static const seam_plugin table = {
        .abi_version = SEAM_ABI_VERSION, .name = "bisect", .supports = supports, .run = run};
    return &table;
}

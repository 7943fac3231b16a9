/* A sorted search, defined in C: for each needle, how many of the values are less.
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags seam) op.c -o op.so
 *     cc -O2 -shared -fPIC $(pkg-config --cflags seam) kernel.c -o kernel.so
 *     seam check --define op.so --impl ./kernel.so
 */
#include <seam/op.h>

/* A reference gets dense tensors, with integers as they are and floats as doubles. */
static double element(const DLTensor *tensor, int64_t i) {
    if (seam_type_of(tensor) == SEAM_I32) return ((const int32_t *)seam_data(tensor))[i];
    return ((const double *)seam_data(tensor))[i];
}

static const char *count_less(const seam_call *call) {
    int64_t *places = seam_data(&call->outputs[0]);
    for (int64_t j = 0, needles = seam_int(call, "M"), n = seam_int(call, "N"); j < needles; j++) {
        const double needle = element(&call->inputs[1], j);
        while (places[j] < n && element(&call->inputs[0], places[j]) < needle) places[j]++;
    }
    return NULL;
}

SEAM_DEFINE({.name = "sorted_search",
             .signature = "values: T[N], needles: T[M] -> places: i64[M]",
             .types = "T: i32 f32",
             .values = "values: sorted",
             .empty = "N M",
             .exact = "bits",
             .reference = count_less});

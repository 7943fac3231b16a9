/* normalize: the layer norm or the RMS norm of each row, times a weight and plus a bias.
 *
 * A row's center is its mean, or 0, and its spread the sum of its squared distances from there. The
 * squares are summed in a second pass over the cache, so a large mean costs no digits, and a row
 * that fits in the cache is read once (blocks/rescaling.h). */
#include "blocks/lanes.h"
#include "blocks/rescaling.h"
#include "operation.h"

#include <math.h>

enum { WEIGHT, BIAS };

/* NOLINTBEGIN(readability-duplicate-include) */
#define SUFFIX f32
#define REAL float
#define WORD int32_t
#include "normalize.inc"

#define SUFFIX f64
#define REAL double
#define WORD int64_t
#include "normalize.inc"
/* NOLINTEND(readability-duplicate-include) */

/* Chan's update. */
static void pool(double *center, double *spread, int64_t before, double more_center,
                 double more_spread, int64_t rows) {
    const double gap = more_center - *center;
    const double share = (double)rows / (double)(before + rows);
    *center += gap * share;
    *spread += more_spread + gap * gap * share * (double)before;
}

static void finish(const rescaling *op, double *spread, int64_t width, int64_t length) {
    const double share = 1 / (double)length;
    const double eps = op->eps;
#pragma omp simd
    for (int64_t line = 0; line < width; line++)
        spread[line] = 1 / sqrt(spread[line] * share + eps);
}

static void run(const seam_call *call, const launch *how) {
    const rescaling op = {.f32 = {measure_f32, rescale_f32},
                          .f64 = {measure_f64, rescale_f64},
                          .pool = pool,
                          .finish = finish,
                          .axis = call->inputs[0].ndim - 1,
                          .is_centered = seam_is(call, "kind", "layer"),
                          .eps = seam_real(call, "eps")};
    rescale_lines(&op, call, how);
}

static size_t scratch_size(const seam_call *call, const launch *how) {
    return rescaling_scratch_size(call->inputs[0].ndim - 1, call, how);
}

const operation normalize_operation = {.run = run, .scratch_size = scratch_size};

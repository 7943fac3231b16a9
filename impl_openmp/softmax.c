/* softmax: the exponentials of a line over their sum, or the logarithms of those.
 *
 * A line's center is its maximum, and its spread the sum of BOOST * exp(x - center). A line that
 * fits in the cache is read once, and each exponential is worked out once (blocks/rescaling.h). */
#include "blocks/lanes.h"
#include "blocks/rescaling.h"
#include "operation.h"

#include <float.h>
#include <math.h>

enum { TOGETHER = 2 }; /* vectors whose exponentials are worked out at once */

/* Exponentials are worked out this much too large, so that none underflows before the end. */
#define BOOST 0x1p64

/* Series for exp(r), |r| <= ln(2) / 2: the minimax one, right to 1e-7, and Taylor's, to 2e-16. */
static const double series_f32[] = {1,           0.999999702,  0.499991506,
                                    0.166676372, 0.0418979749, 0.00829030667};
static const double series_f64[] = {
    1,         1,          1. / 2,      1. / 6,       1. / 24,       1. / 120,      1. / 720,
    1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600};

/* NOLINTBEGIN(readability-duplicate-include) */
#define SUFFIX f32
#define REAL float
#define WORD int32_t
#define UNSIGNED uint32_t
#define LARGEST FLT_MAX
#define FRACTION_BITS 23
#define UNDERFLOW (-104)
#include "softmax.inc"

#define SUFFIX f64
#define REAL double
#define WORD int64_t
#define UNSIGNED uint64_t
#define LARGEST DBL_MAX
#define FRACTION_BITS 52
#define UNDERFLOW (-746)
#include "softmax.inc"
/* NOLINTEND(readability-duplicate-include) */

static void pool(double *center, double *spread, int64_t before, double more_center,
                 double more_spread, int64_t rows) {
    (void)before, (void)rows;
    if (more_center > *center) {
        *spread = *spread * exp(*center - more_center) + more_spread;
        *center = more_center;
    } else {
        *spread += more_spread * exp(more_center - *center);
    }
}

static void finish(const rescaling *op, double *spread, int64_t width, int64_t length) {
    (void)length;
    if (op->is_log) {
        for (int64_t line = 0; line < width; line++) spread[line] = log(spread[line] / BOOST);
        return;
    }
#pragma omp simd
    for (int64_t line = 0; line < width; line++) spread[line] = 1 / spread[line];
}

static void run(const seam_call *call, const launch *how) {
    const rescaling op = {.f32 = {measure_f32, rescale_f32},
                          .f64 = {measure_f64, rescale_f64},
                          .pool = pool,
                          .finish = finish,
                          .axis = (int)seam_int(call, "axis"),
                          .is_log = seam_int(call, "log") != 0};
    rescale_lines(&op, call, how);
}

static size_t scratch_size(const seam_call *call, const launch *how) {
    return rescaling_scratch_size((int)seam_int(call, "axis"), call, how);
}

const operation softmax_operation = {.run = run, .scratch_size = scratch_size};

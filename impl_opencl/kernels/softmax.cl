/* softmax: each work-item finds the peak of its own elements and their sum of exponentials below
 * it, and one reduction joins both. A staged row keeps the exponentials, to rescale them. */
#include "params/rows.h"
typedef rows_params params;
#include "blocks/reals.cl"

/* The peak is never below the lowest finite number, so masked elements give exp(-inf), not NaN. */
typedef struct {
    reals peak, sum;
} partial;

INLINE reals higher(const task *t, reals a, reals b) { return b > a ? b : a; }
INLINE partial identity(const task *t) { return (partial){(reals)-REAL_MAX, (reals)0}; }

INLINE partial join(const task *t, partial a, partial b) {
    const reals shrink = exp(-fabs(a.peak - b.peak));
    return (partial){higher(t, a.peak, b.peak),
                     b.peak > a.peak ? a.sum * shrink + b.sum : b.sum * shrink + a.sum};
}

#include "blocks/stage.cl"

INLINE partial measure(const task *t, stage x) {
    reals peak = -REAL_MAX, sum = 0;
    HOT_LOOP
    for (int cell = 0; cell < x.count; cell++) {
        peak = higher(t, peak, load_cell(t, x, cell, -INFINITY));
    }
    peak = JOIN_COMPONENTS(peak, higher, t);
    HOT_LOOP
    for (int cell = 0; cell < x.count; cell++) {
        const reals power = exp(get_cell(x, cell) - peak);
        if (!t->params.logarithm) set_cell(x, cell, power);
        sum += power;
    }
    return (partial){peak, JOIN_COMPONENTS(sum, add, t)};
}

/* `scale` is a factor, or for a logarithm what to take off. */
typedef struct {
    reals peak, scale;
} scaling;

INLINE scaling scaling_for(const task *t, partial row) {
    return (scaling){row.peak, t->params.logarithm ? log(row.sum) : 1 / row.sum};
}

INLINE scaling staged_scaling(const task *t, partial own, partial row) {
    scaling how = scaling_for(t, row);
    if (!ALONE && !t->params.logarithm) how.scale *= exp(own.peak - row.peak);
    return how;
}

INLINE void store_staged(const task *t, scaling how, long i, int count, reals x) {
    store_reals(t->output, i, count,
                t->params.logarithm ? x - how.peak - how.scale : x * how.scale);
}

INLINE void store_scaled(const task *t, scaling how, long i, int count, reals x) {
    store_staged(t, how, i, count, t->params.logarithm ? x : exp(x - how.peak));
}

#include "blocks/row_passes.cl"

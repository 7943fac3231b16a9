/* normalize: each work-item takes two passes over its own elements, for their mean and the squares
 * about it, and one reduction joins those by Chan's formula. No square of a raw element is formed
 * for a layer norm, so a mean far larger than the spread cancels nothing.
 * The side input is the weight. The side output is the bias, and is only read. */
#include "params/rows.h"
typedef rows_params params;
#include "blocks/reals.cl"

typedef struct {
    reals count, mean, squares;
} partial;

INLINE partial identity(const task *t) { return (partial){(reals)0, (reals)0, (reals)0}; }

INLINE partial join(const task *t, partial a, partial b) {
    const reals count = a.count + b.count, gap = b.mean - a.mean;
    const reals share = b.count == count ? (reals)1 : b.count / count;
    return (partial){count, a.mean + gap * share,
                     a.squares + b.squares + (gap * share) * (gap * a.count)};
}

#include "blocks/stage.cl"

INLINE partial measure(const task *t, stage x) {
    if (x.count == 0) return identity(t);
    const real count = ALONG > 1 ? x.stop - x.first : x.count;
    reals sum = 0, squares = 0;
    HOT_LOOP
    for (int cell = 0; cell < x.count; cell++) {
        const reals value = load_cell(t, x, cell, 0);
        sum += t->params.centers ? value : value * value;
    }
    sum = JOIN_COMPONENTS(sum, add, t);
    if (!t->params.centers) return (partial){(reals)count, (reals)0, sum};

    /* The distances would sum to zero but for the rounding of the mean, which that corrects. */
    const reals mean = sum / count;
    sum = 0;
    HOT_LOOP
    for (int cell = 0; cell < x.count; cell++) {
        const reals distance = padded(t, x, cell, get_cell(x, cell) - mean, 0);
        sum += distance;
        squares += distance * distance;
    }
    const reals error = JOIN_COMPONENTS(sum, add, t) / count;
    squares = JOIN_COMPONENTS(squares, add, t) - error * error * count;
    return (partial){(reals)count, mean + error, squares < 0 ? (reals)0 : squares};
}

typedef struct {
    reals mean, scale;
} scaling;

INLINE scaling scaling_for(const task *t, partial row) {
    return (scaling){row.mean, 1 / sqrt(row.squares / row.count + real_from_bits(t->params.eps))};
}

INLINE scaling staged_scaling(const task *t, partial own, partial row) {
    return scaling_for(t, row);
}

INLINE void store_scaled(const task *t, scaling how, long i, int count, reals x) {
    reals y = (x - how.mean) * how.scale * load_reals(t->side_input, i, count);
    if (t->params.has_bias) y += load_reals(t->side_output, i, count);
    store_reals(t->output, i, count, y);
}
#define store_staged store_scaled

#include "blocks/row_passes.cl"

/* reduce: each work-group folds one chunk of some lines, and a second pass folds the chunks.
 * The input is read once, along memory whichever the axis, and the passes exchange a few bytes. */
#include "blocks/plain.cl"

INLINE void finish(const task *t, partial total) {
    const bool empty = t->frame.grid.length == 0;
    store_result(t, 0, empty ? acc_from_bits(t->params.empty) : combine(t, seed(t), total));
}

#include "blocks/reduce_passes.cl"

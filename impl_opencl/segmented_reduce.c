#include "fold.h"

extern const char segmented_reduce_source[];

/* Ending a segment costs many times what an element does, so fewer steps are worth a work-group. */
enum { MAX_TILE = 4096 };

void run_segmented_reduce(task *t, const seam_call *call) {
    const DLTensor *values = &call->inputs[0], *offsets = &call->inputs[1];
    const seam_fold how = seam_fold_of(call);
    const i64 segments = offsets->shape[0] - 1;
    t->tuning.items = least(t->tuning.items, MAX_TILE);
    t->tuning.min_chunk = least(t->tuning.min_chunk, MAX_TILE);
    fold f;
    begin_fold_over(t, &f, segmented_reduce_source, how, values, &call->outputs[0],
                    values->shape[how.axis] + segments);
    if (segments == 0) return;
    f.params.segments = segments;
    t->side_input = lines_along(offsets, 0);
    reserve_totals(t, t->grid.chunks > 1 ? 2 * t->grid.chunks : 0, f.pair_bytes);
    launch(t, "reduce_segments", spine_bytes(t));
    if (t->grid.chunks > 1) launch_chunks(t, "join_chunks", 1, spine_bytes(t));
}

#include "fold.h"

extern const char arg_reduce_source[];

/* A tile that holds a new best is read again, slowly, so tiles should be short. */
enum { MAX_TILE = 512 };

void run_arg_reduce(task *t, const seam_call *call) {
    seam_fold how = seam_fold_of(call);
    /* A skipped NaN must lose its index too, so the kernel has to see it unreplaced. */
    const bool skips = how.nan == SEAM_NAN_SKIP;
    how.nan = SEAM_NAN_PROPAGATE;
    t->tuning.items = least(t->tuning.items, MAX_TILE);
    fold f;
    begin_fold(t, &f, arg_reduce_source, how, &call->inputs[0], &call->outputs[0]);
    t->ways = 1;
    f.params.nan_loses = skips;
    PIN(t, f.params, nan_loses);
    t->side_output = lines_along(&call->outputs[1], how.axis);
    launch_reduction(t, f.pair_bytes);
}

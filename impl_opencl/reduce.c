#include "fold.h"

extern const char reduce_source[];

void run_reduce(task *t, const seam_call *call) {
    fold f;
    begin_fold(t, &f, reduce_source, seam_fold_of(call), &call->inputs[0], &call->outputs[0]);
    launch_reduction(t, f.acc_bytes);
}

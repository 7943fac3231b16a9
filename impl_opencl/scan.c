#include "fold.h"

extern const char scan_source[];

void run_scan(task *t, const seam_call *call) {
    fold f;
    begin_fold(t, &f, scan_source, seam_fold_of(call), &call->inputs[0], &call->outputs[0]);
    launch_scan(t, &f, f.acc_bytes);
}

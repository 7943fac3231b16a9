#include "fold.h"

extern const char scan_by_key_source[];

void run_scan_by_key(task *t, const seam_call *call) {
    fold f;
    begin_fold(t, &f, scan_by_key_source, seam_fold_of(call), &call->inputs[1], &call->outputs[0]);
    launch_scan_by_key(t, &f, &call->inputs[0]);
}

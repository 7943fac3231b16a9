#include "fold.h"

extern const char reduce_by_key_source[];

void run_reduce_by_key(task *t, const seam_call *call) {
    const DLTensor *keys = &call->inputs[0], *run_keys = &call->outputs[0];
    fold f;
    begin_fold(t, &f, reduce_by_key_source, seam_fold_of(call), &call->inputs[1],
               &call->outputs[1]);
    if (t->grid.length == 0) {
        clear_output(t, &call->outputs[2]);
        return;
    }
    if (t->grid.lines == 0) {
        /* There are runs but no values to carry them. The greatest key of a run is its key. */
        begin_fold(t, &f, reduce_by_key_source, (seam_fold){.combine = SEAM_MAX}, keys, run_keys);
    }
    t->side_input = lines_along(keys, 0);
    t->side_output = lines_along(run_keys, 0);
    f.params.run_count = reserve(t, sizeof(i64));
    launch_scan_by_key(t, &f, keys);

    const operand count = each_element(&call->outputs[2]);
    copy_bytes(t, count, dense_lines(call->scratch.data, f.params.run_count, count.view.format, 1),
               sizeof(i64));
}

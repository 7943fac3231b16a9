/* reduce_by_key: each run of adjacent equal keys gives its key, and its values combined. */
#include "reference/fold.h"

static bool ends_run(line keys, int64_t i) {
    return i + 1 == keys.length || line_get(keys, i).integer != line_get(keys, i + 1).integer;
}

static void reduce_runs(const seam_fold *fold, line keys, line in, line out) {
    const running start = fold_start(fold, out.type);
    running result = start;
    for (int64_t i = 0, run = 0; i < in.length; i++) {
        fold_take(fold, &result, in.type, line_get(in, i));
        if (ends_run(keys, i)) {
            line_set(out, run++, fold_result(fold, &result));
            result = start;
        }
    }
}

seam_status reference_reduce_by_key(const seam_call *call) {
    const seam_fold fold = seam_fold_of(call);
    const line keys = row_of(&call->inputs[0], 0), run_keys = row_of(&call->outputs[0], 0);

    int64_t runs = 0;
    for (int64_t i = 0; i < keys.length; i++) {
        if (ends_run(keys, i)) line_set(run_keys, runs++, line_get(keys, i));
    }
    line_set_integer(row_of(&call->outputs[2], 0), 0, (uint64_t)runs);

    for (int64_t l = 0; l < seam_line_count(&call->inputs[1], fold.axis); l++) {
        reduce_runs(&fold, keys, line_of(&call->inputs[1], fold.axis, l),
                    line_of(&call->outputs[1], fold.axis, l));
    }
    return SEAM_OK;
}

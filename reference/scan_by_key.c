/* scan_by_key: a scan that starts afresh, `init` included, wherever the key changes. */
#include "reference/fold.h"

seam_status reference_scan_by_key(const seam_call *call) {
    const seam_fold fold = seam_fold_of(call);
    const line keys = row_of(&call->inputs[0], 0);
    for (int64_t l = 0; l < seam_line_count(&call->inputs[1], fold.axis); l++) {
        const line in = line_of(&call->inputs[1], fold.axis, l);
        const line out = line_of(&call->outputs[0], fold.axis, l);
        const running start = fold_start(&fold, out.type);
        running result = start;
        uint64_t previous_key = 0; /* kept, since the output may lie over the keys */
        for (int64_t i = 0; i < in.length; i++) {
            const uint64_t key = line_get(keys, i).integer;
            if (key != previous_key) result = start;
            previous_key = key;
            line_set(out, i, fold_scan(&fold, &result, in.type, line_get(in, i)));
        }
    }
    return SEAM_OK;
}

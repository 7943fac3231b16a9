/* reduce: the elements along `axis`, combined from left to right. */
#include "reference/fold.h"

seam_status reference_reduce(const seam_call *call) {
    const seam_fold fold = seam_fold_of(call);
    for (int64_t l = 0; l < seam_line_count(&call->inputs[0], fold.axis); l++) {
        const line in = line_of(&call->inputs[0], fold.axis, l);
        const line out = line_of(&call->outputs[0], fold.axis, l);
        running result = fold_start(&fold, out.type);
        for (int64_t i = 0; i < in.length; i++) fold_take(&fold, &result, in.type, line_get(in, i));
        line_set(out, 0, fold_result(&fold, &result));
    }
    return SEAM_OK;
}

/* segmented_reduce: result s is `reduce` of the elements from offsets[s] up to offsets[s + 1]. */
#include "reference/fold.h"

seam_status reference_segmented_reduce(const seam_call *call) {
    const seam_fold fold = seam_fold_of(call);
    const line offsets = row_of(&call->inputs[1], 0);
    for (int64_t l = 0; l < seam_line_count(&call->outputs[0], fold.axis); l++) {
        const line in = line_of(&call->inputs[0], fold.axis, l);
        const line out = line_of(&call->outputs[0], fold.axis, l);
        for (int64_t s = 0; s < out.length; s++) {
            running result = fold_start(&fold, out.type);
            for (int64_t i = index_at(offsets, s), end = index_at(offsets, s + 1); i < end; i++)
                fold_take(&fold, &result, in.type, line_get(in, i));
            line_set(out, s, fold_result(&fold, &result));
        }
    }
    return SEAM_OK;
}

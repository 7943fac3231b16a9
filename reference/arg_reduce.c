/* arg_reduce: the least or greatest element along `axis`, and its first position. */
#include "reference/fold.h"

/* Whether `later` displaces `best`. A tie does not, and the zeros tie. */
static bool beats(const seam_fold *fold, seam_type type, number later, number best) {
    if (number_is_nan(later) != number_is_nan(best)) {
        return number_is_nan(fold->nan == SEAM_NAN_SKIP ? best : later);
    }
    return fold->combine == SEAM_MIN ? number_is_less(type, later, best)
                                     : number_is_less(type, best, later);
}

seam_status reference_arg_reduce(const seam_call *call) {
    const seam_fold fold = seam_fold_of(call);
    for (int64_t l = 0; l < seam_line_count(&call->inputs[0], fold.axis); l++) {
        const line in = line_of(&call->inputs[0], fold.axis, l);
        int64_t best = 0;
        for (int64_t i = 1; i < in.length; i++) {
            if (beats(&fold, in.type, line_get(in, i), line_get(in, best))) best = i;
        }
        line_move(line_of(&call->outputs[0], fold.axis, l), 0, in, best);
        line_set_integer(line_of(&call->outputs[1], fold.axis, l), 0, (uint64_t)best);
    }
    return SEAM_OK;
}

#include "conformance/ops/fold.h"

static void excuse(const experiment *of, const tensor *observed, const tensor *expected) {
    excuse_rounding(of, &of->inputs[0], false, &observed[1], &expected[1]);
}

const examiner examiner_reduce_by_key = {
    .patterns = KEY_PATTERNS,
    .domain = DOMAIN_ORDER,
    .has_runs = true,
    .staple = SEAM_F32,
    .sweeps = 4,
    .expense = 1,
    .shape_other = keys_shape,
    .choose = keys_choose,
    .finish = keys_finish,
    .excuse = excuse,
};

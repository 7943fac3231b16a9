#include "conformance/ops/fold.h"

static void excuse(const experiment *of, const tensor *observed, const tensor *expected) {
    excuse_rounding(of, &of->inputs[0], true, &observed[0], &expected[0]);
}

const examiner examiner_scan_by_key = {
    .patterns = KEY_PATTERNS,
    .domain = DOMAIN_ORDER,
    .has_runs = true,
    .staple = SEAM_I32,
    .sweeps = 4,
    .expense = 1,
    .shape_other = keys_shape,
    .choose = keys_choose,
    .finish = keys_finish,
    .excuse = excuse,
};

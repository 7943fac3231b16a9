#include "conformance/ops/fold.h"

static void excuse(const experiment *of, const tensor *observed, const tensor *expected) {
    excuse_rounding(of, NULL, true, &observed[0], &expected[0]);
}

const examiner examiner_scan = {
    .domain = DOMAIN_ORDER,
    .staple = SEAM_I32,
    .sweeps = 5,
    .expense = 1,
    .choose = fold_choose,
    .finish = fold_finish,
    .excuse = excuse,
};

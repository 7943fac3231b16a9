#include "conformance/ops/fold.h"

static void excuse(const experiment *of, const tensor *observed, const tensor *expected) {
    excuse_rounding(of, NULL, false, &observed[0], &expected[0]);
}

const examiner examiner_reduce = {
    .domain = DOMAIN_ORDER,
    .staple = SEAM_F32,
    .sweeps = 7,
    .expense = 1,
    .choose = fold_choose,
    .finish = fold_finish,
    .excuse = excuse,
};

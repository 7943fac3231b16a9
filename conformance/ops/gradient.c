#include "conformance/generate/generate.h"

static const char *objection(const test_case *of, setting which) {
    const mark chosen = of->settings[SET_MARK];
    if (which != SET_MARK) return NULL;
    if ((chosen >= MARK_HIGHEST && chosen <= MARK_EXTREMES) || chosen == MARK_MIXED) {
        return "would overflow";
    }
    return chosen >= MARK_INF && seam_is_complex(of->request.inputs[0].type)
               ? "is not finite, as complex inputs are"
               : NULL;
}

/* Along an extent of 1, anything goes where the input is not finite. */
static void excuse(const experiment *of, const tensor *observed, const tensor *expected) {
    const form *shape = &of->inputs[0].form;
    const line in = tensor_flat(&of->inputs[0]);
    for (int output = 0; output < 2; output++) {
        for (int64_t i = 0; shape->shape[shape->rank - 2 + output] == 1 && i < in.length; i++) {
            if (isfinite(line_get(in, i).real)) continue;
            line_move(tensor_flat(&expected[output]), i, tensor_flat(&observed[output]), i);
        }
    }
}

const examiner examiner_gradient = {
    .domain = DOMAIN_DIFFERENCE,
    .staple = SEAM_F32,
    .sweeps = 1,
    .expense = 2,
    .objection = objection,
    .excuse = excuse,
};

#include "conformance/ops/pair.h"

static void choose(test_case *of, const theme *wanted, dice *random) {
    static const double tolerances[] = {0.5, 2, 0x1p-6, 4, 0x1p-160};
    const bool is_float = !seam_is_integer(of->request.inputs[0].type);
    const bool is_tolerant = is_float && wanted->aim == AIM_FREE && dice_chance(random, 35);
    const double atol = DICE_PICK(random, tolerances);
    if (is_tolerant)
        request_set(&of->request, "atol", type_holds(of->request.inputs[0].type, atol) ? atol : 1);
    pair_choose(of, wanted, random);
    if (is_tolerant && dice_chance(random, 40)) {
        of->settings[SET_PATTERN] = dice_chance(random, 50) ? PAIR_NEAR : PAIR_FAR;
    }
}

const examiner examiner_equal = {
    .patterns = {{"pair", pair_relations, 0}},
    .domain = DOMAIN_MOVE,
    .takes_pair = true,
    .staple = SEAM_F32,
    .sweeps = 3,
    .expense = 1,
    .shape_other = pair_shape,
    .objection = pair_objection,
    .choose = choose,
    .finish = pair_finish,
};

#include "conformance/ops/fold.h"

/* A second mark at the end makes a tie that reaches across blocks. */
static void choose(test_case *of, const theme *wanted, dice *random) {
    fold_choose(of, wanted, random);
    const bool is_tied = wanted->aim == AIM_END ? wanted->round == 2 : dice_chance(random, 30);
    if (is_tied) of->settings[SET_WHERE] = WHERE_TWICE;
    if (wanted->aim != AIM_DEPTH || !request_is(&of->request, "ties", "first")) return;
    /* Ties all along each line, so that every thread and every block meets some. */
    if (case_main(of)->rank > 1) {
        of->settings[SET_FILL] = FILL_POSITIVE;
        of->settings[SET_MARK] = MARK_NONE;
    } else if (dice_chance(random, 70)) {
        of->settings[SET_WHERE] = dice_chance(random, 50) ? WHERE_TAIL : WHERE_PERIOD;
    }
}

/* With nan=skip, no slice may be all NaN. */
static void finish(const test_case *of, const tensor *inputs) {
    if (!request_is(&of->request, "nan", "skip")) return;
    for (int64_t l = 0; l < tensor_line_count(&inputs[0], case_axis(of)); l++) {
        const line along = tensor_line(&inputs[0], case_axis(of), l);
        int64_t i = 0;
        while (i < along.length && number_is_nan(line_get(along, i))) i++;
        if (i == along.length) line_set(along, i - 1, number_from_real(along.type, 1));
    }
}

/* With ties=any, an index is right if it points at a value like the expected one. */
static void excuse(const experiment *of, const tensor *observed, const tensor *expected) {
    if (!request_is(&of->request, "ties", "any")) return;
    const line got = tensor_flat(&observed[1]), wanted = tensor_flat(&expected[1]);
    for (int64_t l = 0; l < got.length; l++) {
        const line along =
            tensor_line(&of->inputs[0], (int)request_number(&of->request, "axis"), l);
        const uint64_t index = line_get(got, l).integer;
        if (index < (uint64_t)along.length &&
            number_is_same(line_get(along, index), line_get(tensor_flat(&expected[0]), l))) {
            line_move(wanted, l, got, l);
        }
    }
}

const examiner examiner_arg_reduce = {
    .domain = DOMAIN_ORDER,
    .staple = SEAM_F32,
    .sweeps = 3,
    .expense = 1,
    .choose = choose,
    .finish = finish,
    .excuse = excuse,
};

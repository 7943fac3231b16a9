#include "harness/cases/generate/declared.h"
#include "harness/cases/judge/allowance.h"

typedef enum direction { EVENLY, TO_CORNER, BY_ROWS, TOWARDS_ZERO } direction;

static double share_of(direction way, uint64_t bits) {
    if (way == EVENLY) return ((int16_t)bits + 0.5) * 0x1p-15;
    return way != TOWARDS_ZERO && bits & 1 ? 1 : -1;
}

/* Declared special values and the ends of a range keep their meaning. */
static void move_input(const perturber *draws, int input, uint64_t seed, double amplitude,
                       direction way) {
    const request *call = draws->call;
    const value_spec *values = &operation_input(call->op, input)->values;
    const value_range range = input_range(call, input);
    const double *from = (const double *)draws->truth->inputs[input].data;
    double *to = (double *)draws->moved.inputs[input].data;
    const int64_t count = tensor_parts(&draws->truth->inputs[input]).length;
    const tensor_desc *desc = &draws->truth->inputs[input].desc;
    const int64_t row = desc->rank ? desc->shape[desc->rank - 1] * part_count(desc->type) : 1;
    uint64_t bits = 0;
    for (int64_t i = 0; i < count; i++, bits >>= 16) {
        if (way == BY_ROWS || i % 4 == 0)
            bits = random_at(seed, (uint64_t)(way == BY_ROWS ? i / row : i));
        to[i] = from[i] * (1 + amplitude * share_of(way, bits));
    }
    for (int64_t i = 0; (!range.is_default || values->special_count) && i < count; i++) {
        const bool leaves = !range.is_default && (to[i] < range.low || to[i] > range.high);
        if (leaves || is_special_value(values, range.type, from[i])) to[i] = from[i];
    }
}

static bool perturb(perturber *draws, uint64_t seed, double amplitude, direction way,
                    verdict *outcome) {
    const request *call = draws->call;
    if (draws->moved.inputs[0].data == NULL &&
        !wide_call_init(&draws->moved, call, draws->truth->inputs, outcome)) {
        return false;
    }
    for (int i = 0; i < call->input_count; i++) {
        if (seam_is_integer(call->inputs[i].type) ||
            operation_input(call->op, i)->values.kind == VALUES_FLAGS) {
            continue;
        }
        move_input(draws, i, random_at(seed, (uint64_t)i), amplitude, way);
    }
    return reference_evaluate(call, &draws->moved, outcome);
}

bool perturb_evenly(perturber *draws, int draw, double amplitude, verdict *outcome) {
    return perturb(draws, random_at(draws->seed, (uint64_t)draw), amplitude, EVENLY, outcome);
}

bool perturb_to_corner(perturber *draws, int draw, double amplitude, verdict *outcome) {
    return perturb(draws, random_at(~draws->seed, (uint64_t)draw / 2),
                   draw % 2 ? -amplitude : amplitude, TO_CORNER, outcome);
}

bool perturb_by_rows(perturber *draws, int draw, double amplitude, verdict *outcome) {
    return perturb(draws, random_at(draws->seed, ~(uint64_t)draw), amplitude, BY_ROWS, outcome);
}

bool perturb_towards_zero(perturber *draws, verdict *outcome) {
    return perturb(draws, 0, 1 - 0x1p-20, TOWARDS_ZERO, outcome);
}

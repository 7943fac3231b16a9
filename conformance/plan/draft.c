#include "conformance/plan/draft.h"

#include "harness/cases/dimension.h"
#include "harness/cases/generate/generate.h"

enum { LAUNCHES = 256, DRAWS = 6 };

void draft_pin(case_draft *draft, const operation *op, setting which, int64_t value) {
    g_assert(draft->pin_count < MOST_PINS);
    draft->pins[draft->pin_count].which =
        which < SETTINGS_PER_INPUT ? input_setting(op, draft->input, which) : which;
    draft->pins[draft->pin_count++].value = value;
}

void draw_word(test_case *test, setting which, int least, int most, rng *random) {
    for (int draw = 0; draw < DRAWS; draw++) {
        test->settings[which] = rng_between(random, least, most);
        if (case_why_invalid(test, which) == NULL) return;
    }
    test->settings[which] = 0;
}

int64_t draw_position(int64_t length, aim purpose, rng *random) {
    if (length < 2 || (purpose == AIM_FREE && rng_chance(random, 12))) return 0;
    if (purpose != AIM_FREE || rng_chance(random, 40)) return rng_below(random, length);
    if (rng_chance(random, 50)) return rng_spread(random, 1, length - 1);
    const int64_t edge = INT64_C(1) << g_bit_storage(rng_spread(random, 1, length - 1)) >> 1;
    return edge + rng_between(random, -1, 1);
}

where draw_spread(rng *random) {
    static const where spreads[] = {WHERE_AT,     WHERE_AT,   WHERE_LAST,  WHERE_ALL,    WHERE_ALL,
                                    WHERE_HEAD,   WHERE_TAIL, WHERE_TWICE, WHERE_PERIOD, WHERE_ONCE,
                                    WHERE_SPARSE, WHERE_HALF, WHERE_HALF};
    return RNG_PICK(random, spreads);
}

static void draw_strides(test_case *test, int input, const case_draft *draft, rng *random) {
    const setting which = input_setting(test->request.op, input, SET_LAYOUT);
    const bool is_flat = test->request.inputs[input].rank == 1;
    draw_word(test, which, LAYOUT_STEPPED, is_flat ? LAYOUT_MIXED : LAYOUT_REPEATED, random);
    /* Repeated elements would hide what a sweep is looking for. */
    if (draft->goal.aim != AIM_FREE && broadcast_axis(test, input) >= 0)
        test->settings[which] = LAYOUT_STEPPED;
}

static void draw_offsets(test_case *test, const case_draft *draft, int percent, rng *random) {
    static const int offsets[] = {1, 1, 2, 3, 4, 5, 7, 8, 16, 33};
    const operation *op = test->request.op;
    for (int i = 0; i < test->request.input_count + MAX_OUTPUTS; i++) {
        const bool is_input = i < test->request.input_count;
        const setting which = is_input ? input_setting(op, i, SET_OFFSET)
                                       : (setting)(SET_OUT_OFFSET + i - test->request.input_count);
        if (op->settings[which].name == NULL) continue;
        if (draft->shifted != DRAWN) {
            test->settings[which] = percent > 0 && (int)which == draft->shifted;
        } else if (rng_chance(random, percent)) {
            test->settings[which] = RNG_PICK(random, offsets);
        }
    }
}

static void draw_memory(test_case *test, const case_draft *draft, const acceptance *allowed,
                        rng *random) {
    const operation *op = test->request.op;
    const bool is_free = draft->goal.aim == AIM_FREE && !draft->is_plain;
    const int strided = !allowed->strides ? 0 : draft->is_strided ? 100 : is_free ? 35 : 0;
    const int shifted = !allowed->offsets || draft->is_plain ? 0 : is_free ? 25 : 12;
    const int first =
        op->classic ? op->main_input : (int)rng_below(random, test->request.input_count);
    for (int i = 0; i < test->request.input_count; i++) {
        if (rng_chance(random, i == first ? strided : strided / 2))
            draw_strides(test, i, draft, random);
    }
    draw_offsets(test, draft, shifted, random);
    test->settings[SET_GUARD] = rng_between(random, GUARD_GARBAGE, GUARD_ECHO);
    /* Only a NaN is sure to show through an allowance. */
    if (!op->hooks && rng_chance(random, 70)) test->settings[SET_GUARD] = GUARD_ONES;
    if (draft->shifted != DRAWN) return;
    if (rng_chance(random, shifted ? 15 : 0)) test->settings[SET_GUARD] = GUARD_PAGE;
    if (rng_chance(random, 5)) test->settings[SET_GUARD] = GUARD_PAGE_BEFORE;
}

static void draw_launch(test_case *test, const case_draft *draft, rng *random) {
    const bool is_free = draft->goal.aim == AIM_FREE && !draft->is_plain;
    if (!draft->is_plain && rng_chance(random, is_free ? 70 : 50)) {
        test->settings[SET_LAUNCH] = rng_below(random, LAUNCHES);
    }
    if (is_free && rng_chance(random, 15)) {
        test->settings[SET_STATE] = rng_between(random, STATE_TWICE, STATE_AFTER_LARGE);
    } else if (is_free && rng_chance(random, 15)) {
        test->settings[SET_STATE] = STATE_AFTER_SIBLING;
    }
}

static bool apply_pins(test_case *test, const case_draft *draft, const acceptance *allowed) {
    for (int i = 0; i < draft->pin_count; i++) {
        const setting which = draft->pins[i].which;
        const bool is_far = setting_is_layout(which) && layout_is_far(draft->pins[i].value);
        if (setting_is_layout(which) && !allowed->strides && !is_far) continue;
        test->settings[which] = draft->pins[i].value;
    }
    for (int i = 0; i < draft->pin_count && draft->needs_pins; i++) {
        if (case_why_invalid(test, draft->pins[i].which)) return false;
    }
    return draft->shifted == DRAWN || case_why_invalid(test, draft->shifted) == NULL;
}

/* A size parameter is mostly small, and sometimes anywhere in its range. */
static int64_t draw_param_size(const test_case *test, int dimension, rng *random) {
    const param_spec *spec = &test->request.op->params[dimension - FIRST_PARAM_DIMENSION];
    const double least = expression_value(spec->least, &test->request),
                 room = expression_value(spec->most, &test->request) - least;
    if (!(room >= 0 && fabs(least) < 0x1p40)) return 1;
    const int64_t most = (int64_t)MIN(room, rng_chance(random, 35) ? 0x1p20 : 8);
    return (int64_t)least + (rng_chance(random, 10) ? most : rng_spread(random, 1, most + 1) - 1);
}

/* The axis of the values and a size that stands in its place, such as a number of indices, are
 * often of one order. Whichever of the two the draft leaves open follows the other. */
static void follow_axis(test_case *test, const case_draft *draft, rng *random) {
    const operation *op = test->request.op;
    const expression *on_axis = op->signature.outputs[0].on_axis;
    for (int i = 0; on_axis == NULL && i < op->signature.input_count; i++)
        on_axis = operation_input(op, i)->on_axis;
    if (on_axis == NULL) return;
    const int other = expression_as_dimension(on_axis), axis = request_axis(&test->request);
    const int64_t length = dimension_get(test, axis), size = dimension_get(test, other);
    const bool is_part = other >= FIRST_PARAM_DIMENSION; /* and so is at most the length */
    if (draft->sizes[other] == DRAWN && length > 0 && rng_chance(random, 70)) {
        const int64_t sizes[] = {rng_spread(random, 1, length), rng_between(random, 1, length),
                                 length + (is_part ? 0 : rng_below(random, length))};
        dimension_set(test, other, RNG_PICK(random, sizes));
    } else if (draft->sizes[axis] == DRAWN && size > 0 && (is_part || rng_chance(random, 70))) {
        const int64_t drawn = rng_spread(random, 1, 3 * size);
        dimension_set(test, axis, is_part ? size + drawn - 1 : drawn);
    }
}

static bool settle_sizes(test_case *test, const case_draft *draft, rng *random) {
    static const int64_t small_sizes[] = {1, 1, 2, 2, 2, 3, 3, 5};
    static const int64_t smaller_sizes[] = {1, 1, 1, 2, 2, 3}; /* where many are multiplied */
    request *call = &test->request;
    call->batch_rank = draft->batch_rank;
    if (call->op->axis_index >= 0) call->params[call->op->axis_index] = draft->axis;
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        if (!request_has_dimension(call, each)) continue;
        const bool is_param = each >= FIRST_PARAM_DIMENSION;
        if (draft->sizes[each] != DRAWN) {
            dimension_set(test, each, draft->sizes[each]);
        } else if (call->op->classic) {
            if (!is_param) dimension_set(test, each, 1);
        } else if (call->op->signature.tiled && !(call->op->signature.tiled >> each & 1)) {
            dimension_set(test, each, RNG_PICK(random, smaller_sizes));
        } else {
            dimension_set(test, each,
                          is_param ? draw_param_size(test, each, random)
                                   : RNG_PICK(random, small_sizes));
        }
    }
    follow_axis(test, draft, random);
    return call->op->classic || dimensions_reconcile(test, draft->line);
}

bool draft_complete(const case_draft *draft, const config *chosen, const acceptance *allowed,
                    int64_t seed, test_case *made) {
    *made = (test_case){.request = *chosen->call};
    const operation *op = made->request.op;
    rng random = {random_at((uint64_t)seed, 99), 0};
    if (draft->is_strided && allowed->strides &&
        request_overwrites(&made->request, op->main_input)) {
        made->request.params[op->in_place_index] = 0; /* what is written over must be dense */
    }
    if (draft->input >= made->request.input_count || !settle_sizes(made, draft, &random) ||
        !case_repair(made)) {
        return false;
    }
    made->settings[SET_SEED] = seed;
    draw_memory(made, draft, allowed, &random);
    draw_launch(made, draft, &random);
    if (!op->classic) draw_declared_values(made, draft, &random);
    if (op->hooks) draw_exact_values(made, draft, &random);
    return apply_pins(made, draft, allowed) && case_repair(made);
}

#include "harness/ops/builtin/pair.h"

const char *const pair_relations[] = {"same",       "twin",    "differ", "last",     "sign",
                                      "bit",        "nan",     "inf",    "swap",     "swap_first",
                                      "swap_parts", "balance", "both",   "rotate",   "near",
                                      "far",        "longer",  "deeper", "reshaped", NULL};

void pair_shape(test_case *test) {
    tensor_desc *other = &test->request.inputs[1];
    tensor_desc first = {other->type, test->request.batch_rank, {0}};
    memcpy(first.shape, test->request.batch, sizeof first.shape);
    *other = first;
    const relation chosen = test->settings[SET_PATTERN];
    if (chosen == PAIR_LONGER) other->shape[0]++;
    if (chosen == PAIR_DEEPER && first.rank < SEAM_MAX_RANK) other->shape[other->rank++] = 1;
    for (int axis = 0; chosen == PAIR_RESHAPED && axis < first.rank; axis++) {
        other->shape[axis] = first.shape[(axis + 1) % first.rank];
    }
}

const char *pair_why_invalid(const test_case *test, int which) {
    const relation chosen = test->settings[SET_PATTERN];
    const tensor_desc *first = &test->request.inputs[0];
    if (which != SET_PATTERN) return NULL;
    if (test->request.input_count == 1) return "needs a second input";
    if ((chosen == PAIR_TWIN || chosen == PAIR_NAN || chosen == PAIR_INF) &&
        seam_is_integer(first->type)) {
        return "is for floats";
    }
    if (chosen == PAIR_SWAP_PARTS && !seam_is_complex(first->type)) return "is for complex types";
    if ((chosen == PAIR_NEAR || chosen == PAIR_FAR) &&
        request_number(&test->request, "atol") == 0) {
        return "needs an atol";
    }
    return chosen == PAIR_RESHAPED && first->rank == 1 ? "needs rank 2" : NULL;
}

void pair_choose(test_case *test, const case_goal *wanted, rng *random) {
    static const relation at_place[] = {PAIR_DIFFER, PAIR_SWAP_FIRST, PAIR_SWAP};
    static const relation in_depth[] = {PAIR_LAST, PAIR_SAME, PAIR_DIFFER, PAIR_SWAP_FIRST};
    int64_t *settings = test->settings;
    const bool is_float = !seam_is_integer(test->request.inputs[0].type);
    do {
        settings[SET_PATTERN] =
            rng_chance(random, 35) ? PAIR_SAME : rng_below(random, word_count(pair_relations));
    } while (case_why_invalid(test, SET_PATTERN));
    if (wanted->aim == AIM_END)
        settings[SET_PATTERN] = wanted->pattern % 3 < 2 ? PAIR_LAST : PAIR_SAME;
    if (wanted->aim == AIM_PLACE) settings[SET_PATTERN] = at_place[wanted->pattern % 3];
    if (wanted->aim == AIM_DEPTH) settings[SET_PATTERN] = in_depth[wanted->pattern % 4];
    /* Nearly every element differs, so that a count of differences is swept too. */
    if (wanted->aim == AIM_END && wanted->pattern == 1 && rng_chance(random, 50)) {
        settings[SET_PATTERN] = PAIR_ROTATE;
    }
    const relation chosen = settings[SET_PATTERN];
    const bool reorders = chosen == PAIR_SWAP || chosen == PAIR_SWAP_FIRST || chosen == PAIR_ROTATE;
    if (reorders && wanted->aim != AIM_FREE) settings[SET_FILL] = FILL_WIDE; /* few values repeat */
    if (settings[SET_PATTERN] != PAIR_SAME || !is_float || rng_chance(random, 40)) return;
    static const mark respelt[] = {MARK_MIXED, MARK_NANS, MARK_ZEROS};
    settings[SET_PATTERN] = PAIR_TWIN;
    settings[SET_MARK] = RNG_PICK(random, respelt);
    if (wanted->aim != AIM_FREE) settings[SET_WHERE] = WHERE_HALF;
}

/* The same bits if the sizes agree, and otherwise the same small values. Zeros fill the rest. */
static void copy_first(const tensor *inputs) {
    const line from = tensor_parts(&inputs[0]), to = tensor_parts(&inputs[1]);
    const int64_t count = MIN(from.length, to.length);
    if (from.step == to.step) {
        memcpy(to.start, from.start, (size_t)(count * to.step));
        return;
    }
    for (int64_t i = 0; i < count; i++) {
        const long double value = number_to_wide(from.type, line_get(from, i));
        line_set_integer(to, i, bits_of(to.type, value >= 0 && value < 128 ? (int)value : 1));
    }
}

static void flip(line along, int64_t i, uint64_t bits) {
    line_set_integer(along, i, bits_load(along.type, line_at(along, i)) ^ bits);
}

static void nudge(line along, int64_t i, double by) {
    const number step = number_from_real(along.type, by);
    number x = line_get(along, i);
    x.integer += step.integer;
    x.real += step.real;
    line_set(along, i, x);
}

static void swap(line along, int64_t i, int64_t j) {
    char held[16];
    const line spare = {along.type, held, 0, 1};
    line_move(spare, 0, along, i);
    line_move(along, i, along, j);
    line_move(along, j, spare, 0);
}

void pair_respell(line parts, uint64_t seed) {
    for (int64_t i = 0; i < parts.length; i++) {
        const number x = line_get(parts, i);
        if (number_is_zero(x)) flip(parts, i, sign_bit(parts.type));
        if (number_is_nan(x))
            line_set_integer(parts, i, random_nan(parts.type, random_at(seed, i), true));
    }
}

static void change(const test_case *test, const tensor *second) {
    const line elements = tensor_flat(second), parts = tensor_parts(second);
    const uint64_t seed = case_stream(test, STREAM_PATTERN);
    const int64_t width = part_count(second->desc.type), at = case_at(test),
                  last = elements.length - 1;
    const int64_t part = at * width + (int64_t)(seed >> 8) % width;
    const double atol = request_number(&test->request, "atol");
    switch (test->settings[SET_PATTERN]) {
    case PAIR_TWIN: pair_respell(parts, seed); break;
    case PAIR_DIFFER: flip(parts, part, 1); break;
    case PAIR_LAST: flip(parts, parts.length - 1, 1); break;
    case PAIR_SIGN: flip(parts, part, sign_bit(parts.type)); break;
    case PAIR_BIT:
        flip(parts, part, UINT64_C(1) << random_scale(seed, type_bits(parts.type)));
        break;
    case PAIR_NAN:
        line_set_integer(
            parts, part,
            bits_of(parts.type, number_is_nan(line_get(parts, part)) ? INFINITY : NAN));
        break;
    case PAIR_INF: {
        const double infinity = seed & 1 ? INFINITY : -INFINITY;
        line_set_integer(
            parts, part,
            bits_of(parts.type, line_get(parts, part).real == infinity ? 1 : infinity));
        break;
    }
    case PAIR_SWAP: swap(elements, at, at > 0 ? at - 1 : MIN(1, last)); break;
    case PAIR_SWAP_FIRST: swap(elements, 0, at); break;
    case PAIR_SWAP_PARTS: swap(parts, at * width, at * width + 1); break;
    case PAIR_BALANCE:
        nudge(parts, 0, 1);
        nudge(parts, part, -1);
        break;
    case PAIR_BOTH:
        flip(parts, 0, sign_bit(parts.type));
        flip(parts, part, sign_bit(parts.type));
        break;
    case PAIR_ROTATE:
        for (int64_t i = 0; i < last; i++) swap(elements, i, i + 1);
        break;
    case PAIR_NEAR:
        for (int64_t i = 0; i < parts.length; i++) nudge(parts, i, (i & 1 ? 0.75 : -0.75) * atol);
        break;
    case PAIR_FAR: nudge(parts, part, (seed & 1 ? 1.25 : -1.25) * atol); break;
    default: break;
    }
}

/* No difference may overflow, underflow, or lie within rounding of atol. */
static void settle(const test_case *test, const tensor *inputs) {
    const line a = tensor_parts(&inputs[0]), b = tensor_parts(&inputs[1]);
    const double atol = request_number(&test->request, "atol"),
                 highest = number_highest(a.type).real;
    const double least =
        test->settings[SET_FILL] == FILL_SUBNORMAL ? 0 : ldexp(1, 1 - type_max_exponent(a.type));
    for (int64_t i = 0; i < a.length; i++) {
        const double x = line_get(a, i).real, y = line_get(b, i).real, gap = fabs(x - y);
        if (gap == 0 || !isfinite(y)) continue;
        const bool is_tiny = gap < least || (y != 0 && fabs(y) < least);
        if (is_tiny) line_set_integer(b, i, bits_of(b.type, x == 64 ? 32 : 64));
        const bool overflows = isfinite(x) && gap > highest;
        if (overflows || fabs(fabs(x - line_get(b, i).real) - atol) < atol / 8)
            line_move(b, i, a, i);
    }
}

void pair_finish(const test_case *test, const tensor *inputs) {
    if (test->request.input_count == 1 || desc_count(&inputs[0].desc) == 0) return;
    const bool is_alike = desc_is_same(&inputs[0].desc, &inputs[1].desc);
    if (is_alike) broadcast_input(test, 1, &inputs[0]);
    copy_first(inputs);
    if (!is_alike) return;
    change(test, &inputs[1]);
    broadcast_input(test, 1, &inputs[1]);
    if (!seam_is_integer(inputs[0].desc.type)) settle(test, inputs);
}

/* The inputs of an operation that declares their values: each has its own fill and its own mark. */
#include "harness/cases/generate/declared.h"

/* A sum of equal terms rounds the same way at every step, so its error outgrows the allowance. */
enum { LONGEST_CONSTANT_FILL = 1 << 14 };

static bool has_output_of_kind(const request *call, bool is_integer) {
    output_spec outputs[MAX_OUTPUTS];
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--) {
        if (seam_is_integer(outputs[i].desc.type) == is_integer) return true;
    }
    return false;
}

static const char *why_fill_is_invalid(const test_case *test, int input, declared_fill chosen) {
    const request *call = &test->request;
    const exactness exact = call->op->signature.exact;
    const value_range range = input_range(call, input);
    const bool is_integer = seam_is_integer(range.type);
    if (chosen == DECLARED_WIDE) {
        return is_integer && range.is_default && exact == EXACT_BITS
                   ? NULL
                   : "is for integers with no declared values that are only moved";
    }
    const value_spec *values = &operation_input(call->op, input)->values;
    if (chosen == DECLARED_DISTINCT) return values->kind == VALUES_INDEX ? NULL : "is for indices";
    if (chosen >= DECLARED_FAR_HIGH) {
        return values->goes_far && range.is_default && !is_integer
                   ? NULL
                   : "is for floats that are declared `far`";
    }
    if (is_integer) return chosen == DECLARED_HALVES ? "is for floats" : NULL;
    if ((chosen == DECLARED_ZEROS || chosen == DECLARED_SPARSE) && range.is_default) {
        return "needs declared values that include 0";
    }
    if (exact == EXACT_BITS) return NULL;
    const bool repeats = chosen == DECLARED_CONSTANT || chosen == DECLARED_TIES ||
                         (chosen == DECLARED_ONES && exact != EXACT_INTEGERS);
    if (repeats && desc_count(&call->inputs[input]) > LONGEST_CONSTANT_FILL &&
        has_output_of_kind(call, false)) {
        return "is too long for the allowance";
    }
    const bool makes_ties =
        chosen == DECLARED_TIES || chosen == DECLARED_SMALL || chosen == DECLARED_HALVES;
    return makes_ties && !call->op->has_accept && has_output_of_kind(call, true)
               ? "would leave integer results to rounding"
               : NULL;
}

static bool declares(const value_spec *values, double special) {
    for (int i = 0; i < values->special_count; i++) {
        if (real_is_same(values->specials[i], special)) return true;
    }
    return false;
}

static bool has_structure(const value_spec *values) {
    return values->kind == VALUES_PERMUTATION || values->kind == VALUES_PARTITION;
}

static const char *why_mark_is_invalid(const test_case *test, int input, mark chosen) {
    const value_spec *values = &operation_input(test->request.op, input)->values;
    const value_range range = input_range(&test->request, input);
    const bool is_integer = seam_is_integer(range.type);
    bool is_declared = false;
    switch (chosen) {
    case MARK_HIGH:
    case MARK_LOW:
    case MARK_HIGHEST:
    case MARK_LOWEST:
    case MARK_EXTREMES: is_declared = true; break;
    case MARK_ZERO:
        is_declared = range.low <= 0 && range.high >= 0 && (is_integer || !range.is_default);
        break;
    case MARK_INF: is_declared = !is_integer && declares(values, INFINITY); break;
    case MARK_NINF: is_declared = !is_integer && declares(values, -INFINITY); break;
    case MARK_NAN: is_declared = !is_integer && declares(values, NAN); break;
    case MARK_SPECIAL: is_declared = values->special_count > 0; break;
    default: break;
    }
    return is_declared && values->kind != VALUES_PERMUTATION ? NULL
                                                             : "is not among the input's values";
}

const char *declared_why_invalid(const test_case *test, setting which) {
    const int input = setting_input(test->request.op, which);
    g_assert(input >= 0);
    const bool repeats_last = broadcast_axis(test, input) == test->request.inputs[input].rank - 1;
    switch (setting_kind(which)) {
    case SET_FILL:
    case SET_THEN: return why_fill_is_invalid(test, input, test->settings[which]);
    case SET_MARK: return why_mark_is_invalid(test, input, test->settings[which]);
    case SET_LAYOUT:
        return repeats_last && has_structure(&operation_input(test->request.op, input)->values)
                   ? "would repeat values that must differ"
                   : NULL;
    default: return NULL;
    }
}

typedef struct marker {
    mark kind;
    const value_spec *values;
    value_range range;
    double least, most; /* among the fill's values */
    double margin;      /* by which `high` and `low` pass them */
    bool is_whole, uses_every_bit;
    uint64_t seed;
    line parts;
    int width;
} marker;

/* A spike stands out from the fill, but not so far that nothing else counts. */
static void measure_fill(marker *pen) {
    double sum = 0;
    pen->least = INFINITY;
    pen->most = -INFINITY;
    for (int64_t i = 0; i < pen->parts.length; i++) {
        const double value = (double)number_to_wide(pen->parts.type, line_get(pen->parts, i));
        pen->least = MIN(pen->least, value);
        pen->most = MAX(pen->most, value);
        sum += fabs(value);
    }
    pen->margin = 12 * pow(sum / (double)pen->parts.length + LEAST_MAGNITUDE, 0.3);
}

static number special_value(const marker *pen, uint64_t bits) {
    const seam_type type = pen->range.type;
    const double value = pen->values->specials[random_scale(bits, pen->values->special_count)];
    if (!seam_is_integer(type)) return (number){.real = value};
    return type_holds(type, value) ? number_from_real(type, value) : range_nearest(&pen->range, 0);
}

/* Spikes differ a little from line to line, so that lines cannot be mixed up unseen. */
static number mark_value(const marker *pen, uint64_t bits) {
    const double margin = pen->margin * (1 - random_unit(bits) / 4);
    const mark kind = pen->kind != MARK_EXTREMES ? pen->kind
                      : bits & 1                 ? MARK_HIGHEST
                                                 : MARK_LOWEST;
    double value = kind == MARK_HIGH ? pen->most + margin : pen->least - margin;
    switch (kind) {
    case MARK_ZERO: return (number){0};
    case MARK_INF: return (number){.real = INFINITY};
    case MARK_NINF: return (number){.real = -INFINITY};
    case MARK_NAN: return (number){.real = NAN};
    case MARK_SPECIAL: return special_value(pen, bits);
    case MARK_HIGHEST:
        if (pen->uses_every_bit) return number_highest(pen->range.type);
        return range_nearest(&pen->range, pen->range.high);
    case MARK_LOWEST:
        if (pen->uses_every_bit) return number_lowest(pen->range.type);
        return range_nearest(&pen->range, pen->range.low);
    default:
        if (pen->is_whole) value = nearbyint(value);
        if (pen->range.is_default && fabs(value) < LEAST_MAGNITUDE) value = 1;
        return range_nearest(&pen->range, value);
    }
}

static void plant(const void *context, int64_t index) {
    const marker *pen = context;
    line_set(pen->parts, index * pen->width, mark_value(pen, random_at(pen->seed, index)));
}

static void mark_input(const test_case *test, int input, const tensor *values) {
    const declared_fill chosen = case_input_setting(test, input, SET_FILL);
    marker pen = {
        .kind = case_input_setting(test, input, SET_MARK),
        .values = &operation_input(test->request.op, input)->values,
        .range = input_range(&test->request, input),
        .is_whole = chosen == DECLARED_SMALL || chosen == DECLARED_ONES,
        .uses_every_bit = why_fill_is_invalid(test, input, DECLARED_WIDE) == NULL,
        .seed = input_stream(test, input, STREAM_MARK),
        .parts = tensor_parts(values),
        .width = part_count(values->desc.type),
    };
    if (pen.kind == MARK_HIGH || pen.kind == MARK_LOW) measure_fill(&pen);
    for_each_marked(test, input, pen.seed, plant, &pen);
}

bool declared_generate(const test_case *test, const tensor *inputs) {
    for (int i = 0; i < test->request.input_count; i++) {
        if (operation_input_is_exact(test->request.op, i)) continue;
        const uint64_t seed = input_stream(test, i, STREAM_FILL);
        declared_fill_tensor(test, i, case_input_setting(test, i, SET_FILL), seed, &inputs[i]);
        if (case_input_setting(test, i, SET_SPLIT)) {
            g_auto(tensor) after = {0};
            if (!tensor_allocate(&after, &inputs[i].desc)) return false;
            declared_fill_tensor(test, i, case_input_setting(test, i, SET_THEN), seed + 1, &after);
            splice_regimes(test, i, &inputs[i], &after);
        }
        if (case_input_setting(test, i, SET_MARK)) mark_input(test, i, &inputs[i]);
        if (!declared_order_rows(test, i, &inputs[i])) return false;
        broadcast_input(test, i, &inputs[i]);
    }
    return true;
}

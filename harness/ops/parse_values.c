/* What each input may hold: "ids: index(V); x: sorted range(-9,9) or -inf". */
#include "harness/ops/operation.h"

#define INTEGER_TYPES (TYPE_BIT(SEAM_U64 + 1) - 1)

static bool scan_special(scanner *in, double *value) {
    const char *start = in->at;
    const bool is_negative = scan_symbol(in, "-");
    if (!is_negative) scan_symbol(in, "+");
    if (scan_keyword(in, "inf")) {
        *value = INFINITY;
    } else if (scan_keyword(in, "nan")) {
        *value = NAN;
    } else if (!scan_number(in, value)) {
        in->at = start;
        return false;
    }
    if (is_negative) *value = -*value;
    return true;
}

static bool parse_arguments(scanner *in, operation *op, value_spec *made) {
    if (!scan_require(in, "(")) return false;
    if (made->kind == VALUES_RANGE) {
        made->low = expression_parse(in, op, false);
        if (made->low == NULL || !scan_require(in, ",")) return false;
    }
    made->high = expression_parse(in, op, false);
    return made->high && scan_require(in, ")");
}

static bool parse_kind(scanner *in, operation *op, tensor_pattern *input) {
    static const char *const names[] = {
        [VALUES_RANGE] = "range",     [VALUES_INDEX] = "index",
        [VALUES_FLAGS] = "flags",     [VALUES_PERMUTATION] = "permutation",
        [VALUES_OFFSETS] = "offsets", [VALUES_PARTITION] = "partition"};
    value_spec *made = &input->values;
    for (value_kind kind = VALUES_RANGE; kind < G_N_ELEMENTS(names); kind++) {
        if (!scan_keyword(in, names[kind])) continue;
        if (made->kind != VALUES_ANY) return scan_fail(in, "only a special value can follow `or`");
        made->kind = kind;
        if (kind == VALUES_FLAGS) return true;
        if (kind != VALUES_RANGE && input->types & ~INTEGER_TYPES) {
            return scan_fail(in, "%s is for integers, and %s can be a float", names[kind],
                             input->name);
        }
        return parse_arguments(in, op, made);
    }
    return scan_expected(in, "range, index, permutation, offsets, partition, sorted, far, flags "
                             "or a special value");
}

static bool parse_choice(scanner *in, operation *op, tensor_pattern *input) {
    value_spec *made = &input->values;
    double special = 0;
    if (scan_keyword(in, "sorted")) return made->is_sorted = true;
    if (scan_keyword(in, "far")) return made->goes_far = true;
    if (!scan_special(in, &special)) return parse_kind(in, op, input);
    if (made->special_count == MAX_SPECIAL_VALUES) {
        return scan_fail(in, "there can be only %d special values", MAX_SPECIAL_VALUES);
    }
    if (!isfinite(special) && !(input->types & ~INTEGER_TYPES)) {
        return scan_fail(in, "%s holds integers, which are finite", input->name);
    }
    made->specials[made->special_count++] = special;
    return true;
}

bool parse_values(operation *op, GError **error) {
    signature *known = &op->signature;
    scanner in = scanner_new("values", op->declared.values, error);
    while (!scan_is_at_end(&in)) {
        const char *name = scan_name(&in);
        if (name == NULL) return scan_expected(&in, "an input");
        tensor_pattern *input = known->inputs;
        while (input < known->inputs + known->input_count && input->name != name) input++;
        if (input == known->inputs + known->input_count) {
            return scan_fail_at_name(&in, name, "there is no input %s", name);
        }
        if (!scan_require(&in, ":")) return false;
        do {
            if (!scan_keyword(&in, "or") && !scan_keyword(&in, "and")) scan_symbol(&in, ",");
            if (!parse_choice(&in, op, input)) return false;
        } while (!scan_is_at_end(&in) && !scan_symbol(&in, ";"));
    }
    return true;
}

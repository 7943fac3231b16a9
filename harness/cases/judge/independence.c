#include "harness/cases/judge/independence.h"

#include "harness/cases/dimension.h"
#include "harness/cases/experiment.h"

enum { MOST_PROBE_LOAD = 1 << 20, PROBED_SLICE = 2 };

/* The tensor's one axis that is exactly this dimension; -1 if none is; -2 if it is more tangled. */
static int plain_axis(const request *call, const tensor_pattern *pattern, int dimension) {
    const int axis = dimension_axis(call, pattern, dimension);
    const int first = pattern->has_batch ? call->batch_rank : 0;
    for (int each = 0; each < pattern->axis_count; each++) {
        if (!(expression_dimensions(pattern->axes[each]) >> dimension & 1)) continue;
        const bool is_ordered = pattern->values.is_sorted || pattern->values.kind > VALUES_FLAGS;
        if (first + each != axis || expression_as_dimension(pattern->axes[each]) < 0 ||
            each == pattern->cut_axis || (is_ordered && each == pattern->axis_count - 1)) {
            return -2;
        }
    }
    return axis;
}

static bool may_be_independent(const request *call, int dimension) {
    const signature *known = &call->op->signature;
    bool may = request_dimension(call, dimension) > PROBED_SLICE + 1 && !known->has_count;
    for (int i = 0; i < call->input_count; i++)
        may &= plain_axis(call, &known->inputs[i], dimension) != -2;
    for (int i = 0; i < known->output_count; i++)
        may &= plain_axis(call, &known->outputs[i], dimension) >= 0;
    return may;
}

static void copy_slice(const tensor *to, const tensor *from, int axis) {
    for (int64_t l = 0; axis >= 0 && l < tensor_line_count(to, axis); l++)
        line_move(tensor_line(to, axis, l), PROBED_SLICE, tensor_line(from, axis, l), PROBED_SLICE);
}

/* A library may sum in another order when the data change. */
static bool agree(const tensor *a, const tensor *b) {
    const line left = tensor_parts(a), right = tensor_parts(b);
    for (int64_t i = 0; i < left.length; i++) {
        const number x = line_get(left, i), y = line_get(right, i);
        if (!number_is_same(x, y) && !(fabs(x.real - y.real) < 0x1p-44 * fabs(x.real)))
            return false;
    }
    return true;
}

/* Gives one slice of the inputs other values, and sees whether any other slice changes. */
static bool is_independent(const experiment *base, const experiment *other, int dimension) {
    const request *call = &base->request;
    const signature *known = &call->op->signature;
    g_auto(wide_call) mixed = {0};
    g_auto(verdict) ignored = {0};
    if (!wide_call_init(&mixed, call, base->inputs, &ignored)) return false;
    for (int i = 0; i < call->input_count; i++) {
        copy_slice(&mixed.inputs[i], &other->wide.inputs[i],
                   plain_axis(call, &known->inputs[i], dimension));
    }
    if (!reference_evaluate(call, &mixed, &ignored)) return false;
    for (int i = 0; i < known->output_count; i++) {
        copy_slice(&mixed.outputs[i], &base->wide.outputs[i],
                   plain_axis(call, &known->outputs[i], dimension));
        if (!agree(&mixed.outputs[i], &base->wide.outputs[i])) return false;
    }
    return true;
}

static void set_every_size(test_case *test, int64_t size) {
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        if (request_has_dimension(&test->request, each)) dimension_set(test, each, size);
    }
}

static bool find_probe(test_case *probe) {
    static const int64_t sizes[] = {5, 4, 8, 16, 32, 64, 128, 256, 1024};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        set_every_size(probe, sizes[i]);
        if (dimensions_reconcile(probe, -1) && case_repair(probe) &&
            case_load(probe) <= MOST_PROBE_LOAD && reference_is_defined_for(&probe->request)) {
            return true;
        }
    }
    return false;
}

static uint64_t probe_dimensions(test_case probe) {
    g_auto(experiment) base = {0}, other = {0};
    g_auto(verdict) ignored = {0};
    if (!find_probe(&probe) || !experiment_generate(&probe, &base) ||
        !experiment_expect(&base, &ignored)) {
        return 0;
    }
    probe.settings[SET_SEED] = 1;
    if (!experiment_generate(&probe, &other) ||
        !wide_call_init(&other.wide, &other.request, other.inputs, &ignored)) {
        return 0;
    }
    uint64_t independent = 0;
    for (int each = 0; each < FIRST_PARAM_DIMENSION; each++) {
        if (may_be_independent(&probe.request, each) && is_independent(&base, &other, each))
            independent |= DIMENSION_BIT(each);
    }
    return independent;
}

uint64_t independent_dimensions(const request *call) {
    static GHashTable *known;
    if (known == NULL) known = g_hash_table_new(g_str_hash, g_str_equal);
    test_case probe = {.request = *call};
    set_every_size(&probe, 0);
    g_autofree char *key = case_id(&probe);
    gpointer found = NULL;
    if (!g_hash_table_lookup_extended(known, key, NULL, &found)) {
        found = GSIZE_TO_POINTER(probe_dimensions(probe));
        g_hash_table_insert(known, g_steal_pointer(&key), found);
    }
    return GPOINTER_TO_SIZE(found);
}

double terms_per_output(const request *call) {
    const expression *declared = call->op->signature.terms;
    if (declared) return MAX(expression_value(declared, call), 1);
    const uint64_t independent = independent_dimensions(call);
    double most = 1;
    for (int i = 0; i < call->input_count; i++) {
        double terms = (double)desc_count(&call->inputs[i]);
        for (int each = 0; each < FIRST_PARAM_DIMENSION; each++) {
            if (independent >> each & 1 &&
                dimension_axis(call, operation_input(call->op, i), each) >= 0) {
                terms /= (double)MAX(request_dimension(call, each), 1);
            }
        }
        most = MAX(most, terms);
    }
    return most;
}

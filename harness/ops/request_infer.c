/* From given tensors back to a request's types and dimensions. */
#include "harness/ops/request.h"

#include <inttypes.h>

static bool check_count(const operation *op, int count, GError **error) {
    const int least = op->signature.least_input_count, most = op->signature.input_count;
    if (count >= least && count <= most) return true;
    g_autofree char *fewest = g_strdup_printf(most - least > 1 ? "%d to " : "%d or ", least);
    return set_error(error, "%s takes %s%d input%s, not %d", op->name, least < most ? fewest : "",
                     most, most > 1 ? "s" : "", count);
}

static uint64_t unknown_dimensions(const request *call) {
    uint64_t unknown = 0;
    for (int i = 0; i < call->op->signature.extent_count; i++) {
        if (call->extents[i] < 0) unknown |= DIMENSION_BIT(FIRST_EXTENT_DIMENSION + i);
    }
    for (int i = 0; i < call->op->param_count; i++) {
        if (call->op->params[i].is_size && !(call->given >> i & 1))
            unknown |= DIMENSION_BIT(FIRST_PARAM_DIMENSION + i);
    }
    return unknown;
}

/* If the formula has one unknown, finds by bisection the least value that gives `size`. */
static void solve(request *call, const expression *formula, int64_t size) {
    const uint64_t unknown = expression_dimensions(formula) & unknown_dimensions(call);
    if (__builtin_popcountll(unknown) != 1) return;
    const int dimension = __builtin_ctzll(unknown);
    int64_t low = 0;
    for (int64_t high = INT64_C(1) << 40; low < high;) {
        const int64_t middle = (low + high) / 2;
        request_set_dimension(call, dimension, middle);
        if (expression_value(formula, call) >= (double)size) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    request_set_dimension(call, dimension, low);
}

static bool take_input(request *call, int input, tensor_desc *given, GError **error) {
    const tensor_pattern *pattern = request_input(call, input);
    if (pattern->type_variable >= 0 && call->types[pattern->type_variable] == DEFAULT_TYPE) {
        call->types[pattern->type_variable] = given->type;
    }
    if (!pattern->has_batch && !pattern->is_free && pattern->axis_count == 0 &&
        desc_count(given) == 1) {
        given->rank = 0;
    }
    call->inputs[input] = *given;
    const int batch_rank = given->rank - pattern->axis_count;
    const int most = call->op->most_batch_rank;
    if (pattern->is_free ? given->rank > most : pattern->has_batch ? batch_rank < 0 : batch_rank) {
        const int rank = pattern->is_free ? 1 : pattern->axis_count;
        return set_error(
            error, "%s takes %s of rank %d to %d, not %d", call->op->name, pattern->name, rank,
            pattern->is_free ? most : rank + (pattern->has_batch ? most : 0), given->rank);
    }
    if (pattern->has_batch && call->batch_rank < 0) {
        call->batch_rank = batch_rank;
        memcpy(call->batch, given->shape, sizeof call->batch);
    }
    return true;
}

static bool check_agreement(const request *call, int input, const tensor_desc *given,
                            GError **error) {
    const tensor_desc *wanted = &call->inputs[input];
    if (desc_is_same(wanted, given)) return true;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s ", seam_type_name(wanted->type));
    desc_append_shape(text, wanted);
    g_string_append_printf(text, ", not %s ", seam_type_name(given->type));
    desc_append_shape(text, given);
    return set_error(error, "%s: in \"%s\", %s must be %s", call->op->name,
                     call->op->declared.signature, operation_input(call->op, input)->name,
                     text->str);
}

/* A kernel may follow an index anywhere, so one that is out of range never reaches it. */
static bool check_positions(const request *call, int input, const tensor *given, GError **error) {
    const tensor_pattern *pattern = request_input(call, input);
    const value_kind kind = pattern->values.kind;
    if (given->data == NULL || (kind != VALUES_INDEX && kind != VALUES_OFFSETS)) return true;
    const int64_t most =
        (int64_t)expression_value(pattern->values.high, call) - (kind == VALUES_INDEX);
    const line all = tensor_flat(given);
    for (int64_t i = 0, least = 0; i < all.length; i++) {
        const int64_t value = (int64_t)line_get(all, i).integer;
        if (value < least || value > most) {
            g_autoptr(GString) place = g_string_new(pattern->name);
            desc_append_position(place, &given->desc, i);
            return set_error(error,
                             "%s: %s is %" PRId64 ", and must be from %" PRId64 " to %" PRId64,
                             call->op->name, place->str, value, least, most);
        }
        if (kind == VALUES_OFFSETS) least = value;
    }
    return true;
}

bool request_complete_for(request *call, tensor *inputs, int count, GError **error) {
    const operation *op = call->op;
    if (!check_count(op, count, error)) return false;
    call->input_count = count;
    call->batch_rank = -1;
    for (int step = 0; step < count; step++) {
        const int i = (step + op->main_input) % count;
        if (!take_input(call, i, &inputs[i].desc, error)) return false;
    }
    call->batch_rank = MAX(call->batch_rank, 0);
    for (int i = 0; i < op->param_count; i++) {
        if (!(call->given >> i & 1) && !op->params[i].rule)
            call->params[i] = request_default(call, i);
    }
    /* Bare names first, since a formula such as N // 2 has more than one solution. */
    for (int pass = 0; pass <= op->signature.extent_count; pass++) {
        for (int i = 0; i < count; i++) {
            const tensor_pattern *pattern = request_input(call, i);
            if (pattern->on_axis)
                solve(call, pattern->on_axis,
                      inputs[i].desc.shape[MIN(request_axis(call), MAX_RANK - 1)]);
            const int64_t *sizes = inputs[i].desc.shape + inputs[i].desc.rank - pattern->axis_count;
            for (int axis = 0; axis < pattern->axis_count; axis++) {
                if (pass > 0 || expression_as_dimension(pattern->axes[axis]) >= 0)
                    solve(call, pattern->axes[axis], sizes[axis]);
            }
        }
    }
    if (!request_complete(call, error)) return false;
    for (int i = 0; i < count; i++) {
        if (!check_agreement(call, i, &inputs[i].desc, error)) return false;
        if (op->is_builtin && !check_positions(call, i, &inputs[i], error)) return false;
    }
    return true;
}

/* From a request's types and dimensions to the shapes of its tensors. */
#include "harness/ops/request.h"

#include <inttypes.h>

#define LONGEST_AXIS 0x1p40

bool request_has_dimension(const request *call, int dimension) {
    if (dimension < FIRST_EXTENT_DIMENSION) return dimension < call->batch_rank;
    if (dimension >= FIRST_PARAM_DIMENSION)
        return call->op->params[dimension - FIRST_PARAM_DIMENSION].is_size;
    return dimension - FIRST_EXTENT_DIMENSION < call->op->signature.extent_count;
}

int64_t request_dimension(const request *call, int dimension) {
    if (!request_has_dimension(call, dimension)) return -1;
    if (dimension < FIRST_EXTENT_DIMENSION) return call->batch[dimension];
    if (dimension < FIRST_PARAM_DIMENSION) return call->extents[dimension - FIRST_EXTENT_DIMENSION];
    return (int64_t)call->params[dimension - FIRST_PARAM_DIMENSION];
}

void request_set_dimension(request *call, int dimension, int64_t value) {
    if (dimension < FIRST_EXTENT_DIMENSION) {
        call->batch[dimension] = value;
    } else if (dimension < FIRST_PARAM_DIMENSION) {
        call->extents[dimension - FIRST_EXTENT_DIMENSION] = value;
    } else {
        call->params[dimension - FIRST_PARAM_DIMENSION] = (double)value;
        call->given |= 1u << (dimension - FIRST_PARAM_DIMENSION);
    }
}

int request_axis(const request *call) {
    if (call->op->works_on_rows) return call->batch_rank - 1;
    return call->op->axis_index < 0 ? -1 : (int)call->params[call->op->axis_index];
}

int64_t request_length(const request *call) {
    const int axis = request_axis(call);
    return axis >= 0 && axis < call->batch_rank ? call->batch[axis]
                                                : desc_count(request_main(call));
}

static double for_every_batch(const request *call, double amount) {
    for (int axis = 0; axis < call->batch_rank; axis++) amount *= (double)call->batch[axis];
    return isfinite(amount) ? MAX(amount, 0) : 0;
}

double request_work(const request *call) {
    const signature *known = &call->op->signature;
    double work = known->work ? expression_value(known->work, call) : 1;
    for (int i = 0; !known->work && call->op->axis_index < 0 && i < known->extent_count; i++)
        work *= (double)call->extents[i];
    return for_every_batch(call, work);
}

double request_overhead(const request *call) {
    const expression *overhead = call->op->signature.overhead;
    return overhead ? for_every_batch(call, expression_value(overhead, call)) : 0;
}

const tensor_pattern *request_input(const request *call, int input) {
    const operation *op = call->op;
    const bool varies = op->signature.variant.name == operation_input(op, input)->name &&
                        request_is(call, op->variant.param, op->variant.word);
    return varies ? &op->signature.variant : operation_input(op, input);
}

/* -1 if it is out of its range. */
static int64_t extent_of(const request *call, const expression *formula) {
    const double size = expression_value(formula, call);
    const bool is_legal = size == 0
                              ? expression_dimensions(formula) & call->op->signature.may_be_empty ||
                                    expression_as_dimension(formula) >= FIRST_PARAM_DIMENSION
                              : size > 0 && size <= LONGEST_AXIS && size == floor(size);
    return is_legal ? (int64_t)size : -1;
}

static void shape_tensor(const request *call, const tensor_pattern *pattern, tensor_desc *made) {
    made->type = pattern->type_variable < 0 ? pattern->type : call->types[pattern->type_variable];
    if (pattern->is_free) return;
    made->rank = pattern->has_batch ? call->batch_rank : 0;
    memcpy(made->shape, call->batch, sizeof made->shape);
    if (pattern->on_axis && request_axis(call) < made->rank)
        made->shape[request_axis(call)] = extent_of(call, pattern->on_axis);
    for (int axis = 0; axis < pattern->axis_count; axis++)
        made->shape[made->rank++] = extent_of(call, pattern->axes[axis]);
}

typedef struct faults {
    int count;
    GError **error; /* only the first is told */
} faults;

static GError **add_fault(faults *found) { return found->count++ ? NULL : found->error; }

static void check_dimensions(const request *call, faults *found) {
    const operation *op = call->op;
    for (int axis = 0; axis < call->batch_rank && !(op->signature.may_be_empty & 1); axis++) {
        if (call->batch[axis] > 0) continue;
        set_error(add_fault(found), "%s: a batch axis must not be empty", op->name);
    }
    for (int i = 0; i < op->signature.extent_count; i++) {
        const int least = !(op->signature.may_be_empty >> (FIRST_EXTENT_DIMENSION + i) & 1);
        if (call->extents[i] >= least) continue;
        set_error(add_fault(found),
                  call->extents[i] < 0 ? "%s needs %s=" : "%s: %s must be at least 1", op->name,
                  op->signature.extents[i]);
    }
    for (int i = 0; i < op->param_count; i++) {
        const param_spec *spec = &op->params[i];
        if (spec->least == NULL) continue;
        const double least = expression_value(spec->least, call),
                     most = expression_value(spec->most, call);
        if (call->params[i] >= least && call->params[i] <= most) continue;
        set_error(add_fault(found), "%s: %s must be from %.0f to %.0f", op->name, spec->name, least,
                  most);
    }
}

static bool check_tensor(const request *call, const char *name, const tensor_desc *desc,
                         faults *found) {
    const int before = found->count;
    for (int axis = 0; axis < desc->rank; axis++) {
        if (desc->shape[axis] >= 0) continue;
        set_error(add_fault(found), "%s: these sizes leave nothing along axis %d of %s",
                  call->op->name, axis, name);
    }
    if (found->count == before && !desc_check_size(desc, NULL))
        desc_check_size(desc, add_fault(found));
    return found->count == before;
}

static bool has_room_for_values(const request *call, const value_spec *values,
                                const tensor_desc *desc) {
    if (values->high == NULL || desc_count(desc) == 0) return true;
    const double high = expression_value(values->high, call);
    const double highest = (double)number_to_wide(desc->type, number_highest(desc->type));
    const double lowest = (double)number_to_wide(desc->type, number_lowest(desc->type));
    const double row = desc->rank ? (double)desc->shape[desc->rank - 1] : 1;
    switch (values->kind) {
    case VALUES_INDEX: return high >= 1;
    case VALUES_PERMUTATION: return row <= high && high - 1 <= highest;
    case VALUES_OFFSETS: return high >= 0 && high <= highest;
    case VALUES_PARTITION: return high >= 0 && high <= highest && (row > 1 || high == 0);
    default: {
        const double low = MAX(expression_value(values->low, call), lowest);
        return (seam_is_integer(desc->type) ? ceil(low) : low) <= MIN(high, highest);
    }
    }
}

int request_shape_inputs(request *call, GError **error) {
    const signature *known = &call->op->signature;
    faults found = {0, error};
    check_dimensions(call, &found);
    for (int step = 0; step < call->input_count; step++) { /* others may use the main's length */
        const int i = (step + call->op->main_input) % call->input_count;
        const tensor_pattern *input = request_input(call, i);
        shape_tensor(call, input, &call->inputs[i]);
        if (!check_tensor(call, input->name, &call->inputs[i], &found)) {
            if (call->op->axis_index >= 0) return found.count; /* its length may not exist */
        } else if (!has_room_for_values(call, &input->values, &call->inputs[i])) {
            set_error(add_fault(&found), "%s: at these sizes, %s cannot hold its `values`",
                      call->op->name, input->name);
        }
    }
    for (int i = 0; i < known->output_count && !call->op->adjust_outputs; i++) {
        tensor_desc output = {0};
        shape_tensor(call, &known->outputs[i], &output);
        check_tensor(call, known->outputs[i].name, &output, &found);
    }
    return found.count;
}

/* The input that this output lies over, or -1. */
static int input_under(const request *call, int output) {
    const operation *op = call->op;
    if (op->in_place_index < 0 || call->params[op->in_place_index] == 0) return -1;
    const char *word = op->params[op->in_place_index].words[(int)call->params[op->in_place_index]];
    for (int i = 0; i < call->input_count; i++) {
        if (strcmp(operation_input(op, i)->name, word) == 0) return output == 0 ? i : -1;
    }
    return output < call->input_count ? output : -1;
}

int request_outputs(const request *call, output_spec outputs[MAX_OUTPUTS]) {
    const signature *known = &call->op->signature;
    int count = known->output_count;
    for (int i = 0; i < count; i++) {
        const tensor_pattern *pattern = &known->outputs[i];
        const int under = input_under(call, i);
        outputs[i] = (output_spec){
            .name = pattern->name,
            .is_cut = pattern->cut_axis >= 0,
            .cut_axis = MAX(pattern->cut_axis, 0) + (pattern->has_batch ? call->batch_rank : 0),
            .keeps_bits = known->exact == EXACT_BITS,
            .is_in_place = under >= 0,
            .over_input = MAX(under, 0),
        };
        shape_tensor(call, pattern, &outputs[i].desc);
    }
    if (known->has_count) {
        outputs[count++] = (output_spec){"count", desc_vector(SEAM_I64, 1), .is_count = true};
    }
    return call->op->adjust_outputs ? call->op->adjust_outputs(call, outputs, count) : count;
}

bool request_overwrites(const request *call, int input) {
    for (int i = 0; i < call->op->signature.output_count; i++) {
        if (input_under(call, i) == input) return true;
    }
    return false;
}

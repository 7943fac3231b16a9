#include "conformance/huge/rows.h"

#include "harness/cases/dimension.h"

enum { MOST_ROW_WIDTH = 1 << 14, ROW_MULTIPLE = 64 };

static bool hangs_on(const expression *size, int dimension) {
    return size && expression_dimensions(size) >> dimension & 1;
}

static int leading_dimension(const request *call, const tensor_pattern *pattern) {
    if (pattern->has_batch && call->batch_rank > 0) return 0;
    return pattern->axis_count > 0 ? expression_as_dimension(pattern->axes[0]) : -1;
}

bool input_has_rows(const request *call, int input, int dimension) {
    return leading_dimension(call, request_input(call, input)) == dimension;
}

/* Whether only the number of its rows depends on the dimension, if anything does. */
static bool can_repeat(const request *call, const tensor_pattern *pattern, int dimension) {
    const bool has_rows = leading_dimension(call, pattern) == dimension;
    const int batch_rank = pattern->has_batch ? call->batch_rank : 0;
    for (int axis = has_rows && batch_rank == 0; axis < pattern->axis_count; axis++) {
        if (hangs_on(pattern->axes[axis], dimension)) return false;
    }
    if (request_axis(call) >= 0) return dimension != request_axis(call);
    const value_spec *values = &pattern->values;
    const bool is_ordered = values->is_sorted || values->kind > VALUES_FLAGS;
    return !(has_rows && is_ordered && batch_rank + pattern->axis_count == 1) &&
           !hangs_on(values->low, dimension) && !hangs_on(values->high, dimension);
}

int row_dimension(const request *call) {
    const signature *known = &call->op->signature;
    const int dimension = leading_dimension(call, &known->outputs[0]);
    bool can = dimension >= 0 && dimension < FIRST_PARAM_DIMENSION && !known->has_count;
    for (int i = 0; can && i < call->input_count; i++)
        can = can_repeat(call, request_input(call, i), dimension) && !request_overwrites(call, i);
    for (int i = 0; can && i < known->output_count; i++) {
        can = leading_dimension(call, &known->outputs[i]) == dimension &&
              can_repeat(call, &known->outputs[i], dimension);
    }
    return can ? dimension : -1;
}

int64_t row_width(const request *call, int dimension) {
    output_spec outputs[MAX_OUTPUTS];
    int64_t most = 0;
    for (int i = 0; i < call->input_count; i++) {
        if (input_has_rows(call, i, dimension)) most = MAX(most, desc_count(&call->inputs[i]));
    }
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--)
        most = MAX(most, desc_count(&outputs[i].desc));
    return most / request_dimension(call, dimension);
}

static void choose_narrowest_type(request *call) {
    const int variable = operation_input(call->op, call->op->main_input)->type_variable;
    seam_type best = DEFAULT_TYPE;
    for (seam_type type = 0; variable >= 0 && type < SEAM_TYPE_COUNT; type++) {
        if (call->op->signature.variable_types[variable] & TYPE_BIT(type) &&
            (best == DEFAULT_TYPE || seam_type_size(type) < seam_type_size(best))) {
            best = type;
        }
    }
    if (best != DEFAULT_TYPE) request_set_type(call, variable, best);
}

/* The plain call with every extent of this size, and enough rows to pass so many elements. */
static bool make_case(const operation *op, int64_t size, int64_t elements, test_case *made) {
    *made = (test_case){.request = request_of(op)};
    request *call = &made->request;
    const signature *known = &op->signature;
    if (known->has_batch) call->batch_rank = MAX(op->least_batch_rank, known->extent_count ? 1 : 2);
    for (int axis = 0; axis < call->batch_rank; axis++) call->batch[axis] = size;
    for (int i = 0; i < known->extent_count; i++) call->extents[i] = size;
    choose_narrowest_type(call);
    if (!request_complete(call, NULL)) return false;
    const int dimension = row_dimension(call);
    const int64_t width = dimension < 0 ? 0 : row_width(call, dimension);
    if (width < 1 || width > MOST_ROW_WIDTH || request_work(call) / (double)size > 1 << 24)
        return false;
    const int64_t rows = (elements + elements / 4096) / width;
    dimension_set(made, dimension, (rows / ROW_MULTIPLE + 1) * ROW_MULTIPLE + size % 2);
    return request_complete(call, NULL);
}

/* Past 2^31 elements with odd extents, and past 2^32 with round ones. */
static const char *const builtin_ids[] = {
    "transpose/u8/124769x67x257/first=1,second=2/values.fill=wide",
    "transpose/u8/262208x64x256/first=1,second=2/values.fill=wide",
    "gather/u8+i32/524097x4099,J=4101/axis=1/values.fill=wide",
    "gather/u8+i64/1048896x4096,J=4096/axis=1/values.fill=wide",
    "scatter/u8+i32/524097x4099,J=4099/combine=sum,axis=1/values.fill=wide,updates.fill=wide",
    "scatter/u8+i64/1048896x4096,J=64/combine=set,axis=1/values.fill=wide,updates.fill=wide",
    "top_k/f16/524097x4099/axis=1,k=20/values.fill=wide",
    "top_k/u8/1048896x4096/axis=1,ties=any,k=16/values.fill=wide",
    "segmented_reduce/f16+i32/524097x4099,S=67/combine=max,axis=1/values.fill=wide",
    "segmented_reduce/u8+i64/1048896x4096,S=64/combine=sum,axis=1/values.fill=wide",
    "softmax/f16/524097x4099/axis=1",
    "softmax/f16/1048896x4096/axis=1",
    "normalize/f16/524097,N=4099/kind=layer,eps=1e-5",
    "normalize/f16/1048896,N=4096/kind=rms,eps=1e-5,bias=none",
    "matmul/f16/478529,M=67,K=3,N=67",
    "matmul/f16/1048896,M=64,K=8,N=64",
    "attention/f16/B=1603010,G=2,R=2,L=5,D=3,S=3,E=67/causal=top_left",
    "attention/f16/B=2097664,G=2,R=2,L=8,D=8,S=4,E=64",
};

static void plan_builtin(const operation *op, GArray *cases) {
    for (size_t i = 0; i < G_N_ELEMENTS(builtin_ids); i++) {
        const char *id = builtin_ids[i];
        if (!g_str_has_prefix(id, op->name) || id[strlen(op->name)] != '/') continue;
        test_case planned;
        g_autoptr(GError) error = NULL;
        if (!case_parse(id, &planned, &error)) g_error("%s: %s", id, error->message);
        g_array_append_val(cases, planned);
    }
}

/* The larger case has round extents, which a kernel with preconditions takes too. */
void rows_plan(const operation *op, GArray *cases) {
    if (op->is_builtin) {
        plan_builtin(op, cases);
        return;
    }
    static const int64_t sizes[][4] = {{4099, 67, 17, 5}, {4096, 64, 16, 4}};
    for (size_t kind = 0; kind < G_N_ELEMENTS(sizes); kind++) {
        for (size_t i = 0; i < G_N_ELEMENTS(*sizes); i++) {
            test_case made;
            if (!make_case(op, sizes[kind][i], INT64_C(1) << (31 + kind), &made)) continue;
            g_array_append_val(cases, made);
            break;
        }
    }
}

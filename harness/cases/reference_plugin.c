/* The built-in `reference`, extended to users' operations. */
#include "harness/cases/reference.h"

static seam_plugin builtin_plugin;
static verdict latest;

static bool gather(tensor *dense, const DLTensor *strided) {
    tensor_desc desc = {seam_type_of(strided), strided->ndim, {0}};
    memcpy(desc.shape, strided->shape, (size_t)desc.rank * sizeof *desc.shape);
    if (!tensor_allocate(dense, &desc)) return false;
    const line all = tensor_flat(dense);
    for (int64_t i = 0; i < all.length; i++) {
        const char *from = (char *)seam_data(strided) + seam_element_offset(strided, i) * all.step;
        memcpy(line_at(all, i), from, (size_t)all.step);
    }
    return true;
}

static bool rebuild_request(const seam_call *given, request *call, tensor *inputs) {
    const operation *op = call->op;
    for (int i = 0; i < op->param_count; i++) {
        const seam_param *param = &given->params[i];
        request_set(call, param->name,
                    *param->text ? word_find(op->params[i].words, param->text) : param->real);
    }
    for (int i = 0; i < op->signature.extent_count; i++)
        call->extents[i] = given->params[op->param_count + i].integer;
    for (int i = 0; i < op->signature.output_count; i++) {
        const int variable = op->signature.outputs[i].type_variable;
        if (variable >= 0) call->types[variable] = seam_type_of(&given->outputs[i]);
    }
    for (int i = 0; i < given->input_count; i++) {
        if (!gather(&inputs[i], &given->inputs[i])) return false;
    }
    return request_complete_for(call, inputs, given->input_count, NULL);
}

static seam_status run(void *state, const seam_call *given) {
    const operation *op = operation_named(given->op);
    verdict_clear(&latest);
    if (op == NULL || op->is_builtin) return builtin_plugin.run(state, given);
    request call = request_of(op);
    g_auto(wide_call) dense = {0}, wide = {0};
    if (!rebuild_request(given, &call, dense.inputs) ||
        !wide_call_init(&wide, &call, dense.inputs, &latest)) {
        return SEAM_OUT_OF_MEMORY;
    }
    if (!reference_evaluate(&call, &wide, &latest)) return SEAM_ERROR;
    for (int i = 0; i < given->output_count; i++) {
        tensor output = {wide.outputs[i].desc, seam_data(&given->outputs[i])};
        output.desc.type = seam_type_of(&given->outputs[i]);
        tensor_convert(&output, &wide.outputs[i]);
    }
    return SEAM_OK;
}

static bool supports(void *state, const seam_call *given) {
    const operation *op = operation_named(given->op);
    return (op && !op->is_builtin) || builtin_plugin.supports(state, given);
}

static const char *message(G_GNUC_UNUSED void *state) { return latest.message; }

const seam_plugin *reference_plugin(const seam_plugin *builtin) {
    static seam_plugin extended;
    extended = builtin_plugin = *builtin;
    extended.supports = supports;
    extended.run = run;
    extended.message = message;
    return &extended;
}

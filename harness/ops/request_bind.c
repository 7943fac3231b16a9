/* A request as the call that a plug-in sees. */
#include "harness/ops/request.h"

static DLTensor describe(const tensor_desc *desc, DLDevice device, bound_call *bound, int slot) {
    memcpy(bound->geometry[slot].shape, desc->shape, sizeof desc->shape);
    desc_dense_strides(desc, bound->geometry[slot].strides);
    return (DLTensor){
        .device = device,
        .ndim = desc->rank,
        .dtype = seam_type_info(desc->type)->dtype,
        .shape = bound->geometry[slot].shape,
        .strides = bound->geometry[slot].strides,
    };
}

static int bind_params(const request *call, seam_param *params) {
    const int count = operation_param_count(call->op);
    for (int i = 0; i < count; i++) {
        const param_spec *spec = &call->op->params[i];
        params[i] = (seam_param){.name = spec->name, .text = ""};
        if (spec->kind == PARAM_WORD) {
            params[i].text = spec->words[(int)call->params[i]];
        } else {
            params[i].real = request_number(call, spec->name);
            if (spec->kind != PARAM_REAL) params[i].integer = (int64_t)params[i].real;
        }
    }
    return count;
}

seam_fold request_fold(const request *asked) {
    seam_param params[MAX_PARAMS];
    const seam_call call = {.params = params, .param_count = bind_params(asked, params)};
    return seam_fold_of(&call);
}

void request_bind(const request *call, DLDevice device, bound_call *bound) {
    output_spec outputs[MAX_OUTPUTS];
    const tensor_desc no_scratch = desc_vector(SEAM_U8, 0);
    bound->call = (seam_call){
        .op = call->op->name,
        .inputs = bound->inputs,
        .outputs = bound->outputs,
        .params = bound->params,
        .input_count = call->input_count,
        .output_count = request_outputs(call, outputs),
        .param_count = bind_params(call, bound->params),
        .scratch = describe(&no_scratch, device, bound, MAX_INPUTS + MAX_OUTPUTS),
    };
    for (int i = 0; i < call->input_count; i++) {
        bound->inputs[i] = describe(&call->inputs[i], device, bound, i);
    }
    for (int i = 0; i < bound->call.output_count; i++) {
        bound->outputs[i] = describe(&outputs[i].desc, device, bound, MAX_INPUTS + i);
    }
}

void request_bind_host(const request *call, const tensor *inputs, const tensor *outputs,
                       bound_call *bound) {
    request_bind(call, (DLDevice){kDLCPU, 0}, bound);
    for (int i = 0; i < bound->call.input_count; i++) bound->inputs[i].data = inputs[i].data;
    for (int i = 0; i < bound->call.output_count; i++) bound->outputs[i].data = outputs[i].data;
}

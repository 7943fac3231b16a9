/* A request as the call that a plug-in sees. */
#include "core/request.h"

static DLTensor describe(const form *of, DLDevice device, bound_call *bound, int slot) {
    memcpy(bound->geometry[slot].shape, of->shape, sizeof of->shape);
    form_dense_strides(of, bound->geometry[slot].strides);
    return (DLTensor){
        .device = device,
        .ndim = of->rank,
        .dtype = seam_type_info(of->type)->dtype,
        .shape = bound->geometry[slot].shape,
        .strides = bound->geometry[slot].strides,
    };
}

static int bind_params(const request *of, seam_param *params) {
    const int count = signature_param_count(of->op);
    for (int i = 0; i < count; i++) {
        const param_spec *spec = &of->op->params[i];
        params[i] = (seam_param){.name = spec->name, .text = ""};
        if (spec->kind == PARAM_WORD) {
            params[i].text = spec->words[(int)of->params[i]];
        } else {
            params[i].real = request_number(of, spec->name);
            if (spec->kind != PARAM_REAL) params[i].integer = (int64_t)params[i].real;
        }
    }
    return count;
}

seam_fold request_fold(const request *of) {
    seam_param params[MAX_PARAMS];
    const seam_call call = {.params = params, .param_count = bind_params(of, params)};
    return seam_fold_of(&call);
}

void request_bind(const request *of, DLDevice device, bound_call *bound) {
    output_spec outputs[MAX_OUTPUTS];
    const form no_scratch = form_vector(SEAM_U8, 0);
    bound->call = (seam_call){
        .op = of->op->name,
        .inputs = bound->inputs,
        .outputs = bound->outputs,
        .params = bound->params,
        .input_count = of->input_count,
        .output_count = request_outputs(of, outputs),
        .param_count = bind_params(of, bound->params),
        .scratch = describe(&no_scratch, device, bound, MAX_INPUTS + MAX_OUTPUTS),
    };
    for (int i = 0; i < of->input_count; i++) {
        bound->inputs[i] = describe(&of->inputs[i], device, bound, i);
    }
    for (int i = 0; i < bound->call.output_count; i++) {
        bound->outputs[i] = describe(&outputs[i].form, device, bound, MAX_INPUTS + i);
    }
}

void request_bind_host(const request *of, const tensor *inputs, const tensor *outputs,
                       bound_call *bound) {
    request_bind(of, (DLDevice){kDLCPU, 0}, bound);
    for (int i = 0; i < bound->call.input_count; i++) bound->inputs[i].data = inputs[i].data;
    for (int i = 0; i < bound->call.output_count; i++) bound->outputs[i].data = outputs[i].data;
}

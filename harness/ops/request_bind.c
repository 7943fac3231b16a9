/* A request as the call that a plug-in sees. */
#include "harness/ops/request.h"

/* A scalar has one element with a stride of 1 behind its rank of 0, for code that reads them. */
static DLTensor describe(const tensor_desc *desc, DLDevice device, bound_call *bound, int index) {
    memcpy(bound->geometry[index].shape, desc->shape, sizeof desc->shape);
    if (desc->rank == 0) bound->geometry[index].shape[0] = bound->geometry[index].strides[0] = 1;
    desc_dense_strides(desc, bound->geometry[index].strides);
    return (DLTensor){
        .device = device,
        .ndim = desc->rank,
        .dtype = seam_type_info(desc->type)->dtype,
        .shape = bound->geometry[index].shape,
        .strides = bound->geometry[index].strides,
    };
}

int request_bind_params(const request *call, seam_param params[MAX_PARAMS + MAX_EXTENTS]) {
    const operation *op = call->op;
    for (int i = 0; i < op->param_count; i++) {
        const param_spec *spec = &op->params[i];
        params[i] = (seam_param){.name = spec->name, .text = ""};
        if (spec->kind == PARAM_WORD) {
            params[i].text = spec->words[(int)call->params[i]];
        } else {
            params[i].real = call->params[i];
            if (spec->kind != PARAM_REAL) params[i].integer = (int64_t)params[i].real;
        }
    }
    for (int i = 0; i < op->signature.extent_count; i++) {
        params[op->param_count + i] =
            (seam_param){op->signature.extents[i], "", call->extents[i], (double)call->extents[i]};
    }
    return op->param_count + op->signature.extent_count;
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
        .param_count = request_bind_params(call, bound->params),
        .scratch = describe(&no_scratch, device, bound, MAX_INPUTS + MAX_OUTPUTS),
    };
    for (int i = 0; i < call->input_count; i++) {
        bound->inputs[i] = describe(&call->inputs[i], device, bound, i);
    }
    for (int i = 0; i < bound->call.output_count; i++) {
        bound->outputs[i] = describe(&outputs[i].desc, device, bound, MAX_INPUTS + i);
    }
}

static void point_at(DLTensor *described, const tensor *held) {
    described->data = held->data;
    if (held->data) described->dtype = seam_type_info(held->desc.type)->dtype;
}

void request_bind_host(const request *call, const tensor *inputs, const tensor *outputs,
                       bound_call *bound) {
    request_bind(call, (DLDevice){kDLCPU, 0}, bound);
    for (int i = 0; i < bound->call.input_count; i++) point_at(&bound->inputs[i], &inputs[i]);
    for (int i = 0; i < bound->call.output_count; i++) point_at(&bound->outputs[i], &outputs[i]);
}

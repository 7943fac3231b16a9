#include "harness/cases/reference.h"

#include "harness/worker/device.h"

#include <seam/reference.h>

static tensor_desc widened(tensor_desc desc) {
    if (!seam_is_integer(desc.type)) desc.type = seam_is_complex(desc.type) ? SEAM_C128 : SEAM_F64;
    return desc;
}

void tensor_convert(const tensor *to, const tensor *from) {
    const line target = tensor_parts(to), source = tensor_parts(from);
    if (target.type == source.type) {
        memcpy(to->data, from->data, desc_bytes(&from->desc));
        return;
    }
    for (int64_t i = 0; i < source.length; i++) line_set(target, i, line_get(source, i));
}

static bool allocate_wide(tensor *made, const tensor_desc *narrow, verdict *outcome) {
    const tensor_desc wide = widened(*narrow);
    return tensor_allocate(made, &wide) ||
           verdict_set(outcome, STATUS_SKIPPED, "no host memory for the reference's tensors");
}

bool wide_call_init(wide_call *wide, const request *call, const tensor *inputs, verdict *outcome) {
    output_spec outputs[MAX_OUTPUTS];
    for (int i = 0; i < call->input_count; i++) {
        if (!allocate_wide(&wide->inputs[i], &inputs[i].desc, outcome)) return false;
        tensor_convert(&wide->inputs[i], &inputs[i]);
    }
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--) {
        if (!allocate_wide(&wide->outputs[i], &outputs[i].desc, outcome)) return false;
    }
    return true;
}

void wide_call_clear(wide_call *wide) {
    for (int i = 0; i < MAX_INPUTS; i++) tensor_clear(&wide->inputs[i]);
    for (int i = 0; i < MAX_OUTPUTS; i++) tensor_clear(&wide->outputs[i]);
}

static bool blame(const request *call, const char *part, const char *why, verdict *outcome) {
    verdict_set(outcome, STATUS_SKIPPED, "the reference of %s%s: %s", call->op->name, part, why);
    outcome->blames_reference = true;
    return false;
}

bool reference_evaluate(const request *call, const wide_call *wide, verdict *outcome) {
    bound_call bound;
    request_bind_host(call, wide->inputs, wide->outputs, &bound);
    const int last = bound.call.output_count - 1;
    for (int i = 0; i <= last; i++)
        memset(wide->outputs[i].data, 0, desc_bytes(&wide->outputs[i].desc));
    device_enter_reference("the reference");
    const char *why = call->op->declared.reference(&bound.call);
    device_leave();
    if (why) return blame(call, "", why, outcome);
    output_spec specs[MAX_OUTPUTS];
    request_outputs(call, specs);
    for (int i = 0; i < last; i++) {
        const uint64_t count = specs[i].is_cut ? *(const uint64_t *)wide->outputs[last].data : 0;
        if (!specs[i].is_cut || count <= (uint64_t)specs[i].desc.shape[specs[i].cut_axis]) continue;
        return blame(call, "", "its count is more than the output holds", outcome);
    }
    return true;
}

const char *builtin_reference(const seam_call *call) {
    return seam_reference(call) == SEAM_OK ? NULL : "out of memory";
}

bool reference_is_defined_for(const request *call) {
    if (call->op->declared.where == NULL) return true;
    bound_call bound;
    request_bind(call, (DLDevice){kDLCPU, 0}, &bound);
    device_enter_reference("the reference's `where`");
    const bool is_defined = call->op->declared.where(&bound.call);
    device_leave();
    return is_defined;
}

bool reference_accepts(const request *call, const wide_call *wide, const tensor *observed,
                       verdict *outcome) {
    g_auto(wide_call) seen = {0};
    bound_call expected, got;
    request_bind_host(call, wide->inputs, wide->outputs, &expected);
    for (int i = 0; i < expected.call.output_count; i++) {
        if (!allocate_wide(&seen.outputs[i], &observed[i].desc, outcome)) return false;
        tensor_convert(&seen.outputs[i], &observed[i]);
    }
    request_bind_host(call, wide->inputs, seen.outputs, &got);
    device_enter_reference("the reference's `accept`");
    const char *why = call->op->declared.accept(&expected.call, got.outputs);
    device_leave();
    if (why && g_str_has_prefix(why, RAISED_PREFIX))
        return blame(call, ", in `accept`", why, outcome);
    return why == NULL ||
           verdict_set(outcome, STATUS_FAIL, "%s", *why ? why : "`accept` refuses the result");
}

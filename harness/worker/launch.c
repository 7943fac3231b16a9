#include "harness/worker/launch.h"

#include "harness/worker/definitions.h"

/* A call with its geometry worked out. */
typedef struct arrangement {
    const operation *op;
    bool is_far[MAX_INPUTS];
    bound_call bound;
    output_spec outputs[MAX_OUTPUTS];
    buffer_offsets input_offsets[MAX_INPUTS], output_offsets[MAX_OUTPUTS];
} arrangement;

staging staging_plain(const request *call) {
    staging plain = {0};
    for (int i = 0; i < call->input_count; i++) {
        desc_dense_strides(&call->inputs[i], plain.inputs[i].strides);
    }
    return plain;
}

void staging_bind(const staging *how, const request *call, const device *on, bound_call *bound) {
    request_bind(call, on->description.device, bound);
    bound->call.variant = on->variant_count ? how->launch % on->variant_count : 0;
    bound->call.seed = how->seed;
    for (int i = 0; i < call->input_count; i++) {
        size_t origin = 0;
        placement_span(&call->inputs[i], &how->inputs[i], &origin);
        memcpy(bound->inputs[i].strides, how->inputs[i].strides, sizeof how->inputs[i].strides);
        bound->inputs[i].byte_offset = origin;
    }
}

static void arrange(const device *on, const request *call, const staging *how, arrangement *made) {
    made->op = call->op;
    staging_bind(how, call, on, &made->bound);
    const fence side = guard_fence(how->guard);
    for (int i = 0; i < call->input_count; i++) {
        const size_t span = placement_span(&call->inputs[i], &how->inputs[i], &(size_t){0});
        const size_t offset = (size_t)how->inputs[i].offset * seam_type_size(call->inputs[i].type);
        const buffer_offsets at = made->input_offsets[i] =
            buffer_offsets_plan(on, span, offset, side);
        made->is_far[i] = placement_is_far(&call->inputs[i], &how->inputs[i]);
        made->bound.inputs[i].byte_offset += made->is_far[i] ? offset : at.first - at.base;
    }
    for (int i = request_outputs(call, made->outputs) - 1; i >= 0; i--) {
        const output_spec *output = &made->outputs[i];
        const size_t offset = (size_t)how->out_offsets[i] * seam_type_size(output->desc.type);
        const buffer_offsets at = made->output_offsets[i] =
            output->is_in_place ? made->input_offsets[output->over_input]
                                : buffer_offsets_plan(on, desc_bytes(&output->desc), offset, side);
        made->bound.outputs[i].byte_offset = at.first - at.base;
    }
}

bool launch_is_offered(const launcher *on, const operation *op, verdict *outcome) {
    const char *why = op->index < 0 ? NULL : on->why_not_offered[op->index];
    return why == NULL || (outcome && verdict_set(outcome, STATUS_UNSUPPORTED, "%s", why));
}

bool launch_is_supported(const launcher *on, const request *call, const staging *how,
                         verdict *outcome) {
    if (!launch_is_offered(on, call->op, outcome)) return false;
    arrangement arranged;
    arrange(&on->device, call, how, &arranged);
    offered_request = call;
    const bool is_supported = device_supports(&on->device, &arranged.bound.call, outcome);
    offered_request = NULL;
    return is_supported;
}

static bool send_scratch(launcher *on, seam_call *call, const staging *how, verdict *outcome) {
    buffer *scratch = &on->scratch;
    size_t size = 0;
    if (!device_scratch_size(&on->device, call, &size, outcome)) return false;
    const buffer_offsets old = scratch->offsets;
    if (!buffer_prepare(scratch, buffer_offsets_plan(&on->device, size, 0, FENCE_NONE), outcome)) {
        scratch->offsets = (buffer_offsets){0};
        return false;
    }
    char *inside = scratch->sent + scratch->offsets.first;
    guard_fill(scratch->sent, scratch->offsets.size, GUARD_GARBAGE, how->seed);
    if (guard_fence(how->guard) == FENCE_NONE) guard_fill(inside, size, how->guard, how->seed);
    if (how->keeps_scratch && old.end > old.first) {
        memcpy(inside, scratch->seen + old.first, MIN(size, old.end - old.first));
    }
    buffer_label(scratch, "the", "scratch bytes", 1);
    if (!buffer_send(scratch, &on->device, outcome)) {
        scratch->offsets = (buffer_offsets){0};
        return false;
    }
    call->scratch.data = scratch->data;
    call->scratch.byte_offset = scratch->offsets.first - scratch->offsets.base;
    call->scratch.shape[0] = (int64_t)size;
    return true;
}

static bool send_inputs(launcher *on, arrangement *call, const tensor *inputs, const staging *how,
                        verdict *outcome) {
    for (int i = 0; i < call->bound.call.input_count; i++) {
        if (call->is_far[i]) {
            if (!far_input_send(&on->far_inputs[i], &on->device, &inputs[i], &how->inputs[i],
                                outcome))
                return false;
            call->bound.inputs[i].data = on->far_inputs[i].data;
            continue;
        }
        buffer *input = &on->inputs[i];
        if (!buffer_prepare(input, call->input_offsets[i], outcome)) return false;
        guard_embed(input, &inputs[i], &how->inputs[i], how->guard, how->seed + (uint64_t)i);
        buffer_label(input, "input", operation_input(call->op, i)->name,
                     seam_type_size(inputs[i].desc.type));
        if (!buffer_send(input, &on->device, outcome)) return false;
        call->bound.inputs[i].data = input->data;
    }
    return true;
}

static buffer *output_buffer(launcher *on, const arrangement *call, int index) {
    const output_spec *output = &call->outputs[index];
    return output->is_in_place ? &on->inputs[output->over_input] : &on->outputs[index];
}

static bool send_outputs(launcher *on, arrangement *call, const tensor *expected, uint64_t seed,
                         verdict *outcome) {
    for (int i = 0; i < call->bound.call.output_count; i++) {
        buffer *output = output_buffer(on, call, i);
        const buffer_offsets at = call->output_offsets[i];
        if (!call->outputs[i].is_in_place) {
            if (!buffer_prepare(output, at, outcome)) return false;
            guard_fill(output->sent, at.size, GUARD_GARBAGE, seed + 7);
            if (expected) {
                guard_spoil(output->sent + at.first, expected[i].data, at.end - at.first, seed);
            }
            buffer_label(output, "output", call->outputs[i].name,
                         seam_type_size(call->outputs[i].desc.type));
            if (!buffer_send(output, &on->device, outcome)) return false;
        }
        call->bound.outputs[i].data = output->data;
    }
    return true;
}

static bool collect(launcher *on, const request *asked, const arrangement *call, launched *result,
                    verdict *outcome) {
    const device *from = &on->device;
    for (int i = 0; i < asked->input_count; i++) {
        if (call->is_far[i]) continue;
        if (!buffer_fetch(&on->inputs[i], from, outcome) ||
            !guard_check(&on->inputs[i], "input", operation_input(asked->op, i)->name,
                         seam_type_size(asked->inputs[i].type), request_overwrites(asked, i),
                         outcome)) {
            return false;
        }
    }
    for (int i = 0; i < call->bound.call.output_count; i++) {
        const output_spec *spec = &call->outputs[i];
        buffer *output = output_buffer(on, call, i);
        if (!spec->is_in_place && !(buffer_fetch(output, from, outcome) &&
                                    guard_check(output, "output", spec->name,
                                                seam_type_size(spec->desc.type), true, outcome))) {
            return false;
        }
        result->outputs[i] = (tensor){spec->desc, output->seen + output->offsets.first};
        result->before[i] = output->sent + output->offsets.first;
    }
    return buffer_fetch(&on->scratch, from, outcome) &&
           guard_check(&on->scratch, "the", "scratch bytes", 1, true, outcome);
}

static bool run_and_collect(launcher *on, const request *asked, const tensor *inputs,
                            const staging *how, const tensor *expected, launched *result,
                            verdict *outcome) {
    arrangement call;
    arrange(&on->device, asked, how, &call);
    if (!send_scratch(on, &call.bound.call, how, outcome) ||
        !send_inputs(on, &call, inputs, how, outcome) ||
        !send_outputs(on, &call, expected, how->seed, outcome)) {
        return false;
    }
    if (!device_run(&on->device, &call.bound.call, outcome)) {
        g_auto(verdict) drained = {0}; /* work that was queued must not land in the next case */
        outcome->spoils_worker |= !device_synchronize(&on->device, &drained);
        return false;
    }
    if (!device_synchronize(&on->device, outcome)) {
        outcome->spoils_worker = true;
        return false;
    }
    for (int i = 0; i < asked->input_count; i++) {
        if (call.is_far[i] && !far_input_check(&on->far_inputs[i], &inputs[i], &how->inputs[i],
                                               operation_input(asked->op, i)->name, outcome)) {
            return false;
        }
    }
    return collect(on, asked, &call, result, outcome);
}

bool launch(launcher *on, const request *asked, const tensor *inputs, const staging *how,
            const tensor *expected, launched *result, verdict *outcome) {
    const bool has_run = run_and_collect(on, asked, inputs, how, expected, result, outcome);
    for (int i = 0; i < asked->input_count && !outcome->spoils_worker; i++)
        far_input_clear(&on->far_inputs[i], &on->device);
    return has_run;
}

void launcher_release(launcher *on) {
    for (int i = 0; i < MAX_INPUTS; i++) buffer_clear(&on->inputs[i], &on->device);
    for (int i = 0; i < MAX_OUTPUTS; i++) buffer_clear(&on->outputs[i], &on->device);
    buffer_clear(&on->scratch, &on->device);
    on->scratch.offsets = (buffer_offsets){0};
}

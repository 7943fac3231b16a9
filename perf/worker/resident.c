#include "perf/worker/resident.h"

/* An input's bytes as the plug-in gets them. Those with gaps are laid out in `spare`. */
static const char *input_image(const resident_tensors *tensors, int index, const tensor *elements,
                               slab *spare, verdict *outcome) {
    if (seam_is_dense(&tensors->offer->bound.inputs[index])) return elements->data;
    const size_t size = tensors->inputs[index].size;
    if (!slab_allocate(spare, NULL, size, outcome)) return NULL;
    const buffer target = {.offsets = {.end = size, .size = size}, .sent = spare->data};
    guard_embed(&target, elements, &tensors->offer->work.staging.inputs[index], GUARD_GARBAGE, 0);
    return spare->data;
}

static bool write_input(const resident_tensors *tensors, int index, const tensor *elements,
                        double *seconds, verdict *outcome) {
    slab spare = {0};
    const char *image = input_image(tensors, index, elements, &spare, outcome);
    const bool is_written =
        image && slab_write(&tensors->inputs[index], tensors->device, image, seconds, outcome);
    slab_clear(&spare, NULL);
    return is_written;
}

bool resident_write_input(const resident_tensors *tensors, int index, const tensor *elements,
                          verdict *outcome) {
    return write_input(tensors, index, elements, &(double){0}, outcome);
}

bool resident_write_inputs(const resident_tensors *tensors, const tensor *inputs,
                           verdict *outcome) {
    for (int i = 0; i < tensors->offer->request.input_count; i++) {
        if (!resident_write_input(tensors, i, &inputs[i], outcome)) return false;
    }
    return true;
}

static bool place_input(resident_tensors *tensors, int index, const tensor *elements,
                        verdict *outcome) {
    const offer *offered = tensors->offer;
    const size_t span =
        placement_span(&elements->desc, &offered->work.staging.inputs[index], &(size_t){0});
    /* The first upload also pays for mapping the pages at both ends. */
    return slab_allocate_past(&tensors->inputs[index], tensors->device,
                              offer_input_skip(offered, index), span, outcome) &&
           resident_write_input(tensors, index, elements, outcome) &&
           (!device_has_memory(tensors->device) ||
            write_input(tensors, index, elements, &tensors->upload_seconds, outcome));
}

static const slab *output_slab(const resident_tensors *tensors, const output_spec *specs,
                               int index) {
    return specs[index].is_in_place ? &tensors->inputs[specs[index].over_input]
                                    : &tensors->outputs[index];
}

bool resident_place(resident_tensors *made, const device *on, offer *offered, const tensor *inputs,
                    verdict *outcome) {
    *made = (resident_tensors){.device = on, .offer = offered};
    bound_call *bound = &offered->bound;
    for (int i = 0; i < bound->call.input_count; i++) {
        if (!place_input(made, i, &inputs[i], outcome)) return false;
        bound->inputs[i].data = made->inputs[i].data;
    }
    output_spec specs[MAX_OUTPUTS];
    for (int i = request_outputs(&offered->request, specs) - 1; i >= 0; i--) {
        if (!specs[i].is_in_place &&
            !slab_allocate_past(&made->outputs[i], on, bound->outputs[i].byte_offset,
                                desc_bytes(&specs[i].desc), outcome)) {
            return false;
        }
        bound->outputs[i].data = output_slab(made, specs, i)->data;
    }
    if (!slab_allocate(&made->scratch, on, offered->scratch_size, outcome)) return false;
    bound->call.scratch.data = made->scratch.data;
    bound->call.scratch.shape[0] = (int64_t)made->scratch.size;
    return slab_spoil(&made->scratch, on, outcome) && resident_spoil_outputs(made, outcome);
}

void resident_clear(resident_tensors *tensors) {
    for (int i = 0; i < MAX_INPUTS; i++) slab_clear(&tensors->inputs[i], tensors->device);
    for (int i = 0; i < MAX_OUTPUTS; i++) slab_clear(&tensors->outputs[i], tensors->device);
    slab_clear(&tensors->scratch, tensors->device);
}

static bool input_is_intact(const resident_tensors *tensors, int index, const tensor *elements,
                            verdict *outcome) {
    const slab *input = &tensors->inputs[index];
    slab spare = {0}, landing = {0};
    const char *sent = input_image(tensors, index, elements, &spare, outcome);
    const char *seen =
        sent ? slab_read(input, tensors->device, &landing, &(double){0}, outcome) : NULL;
    const bool is_intact =
        seen && (memcmp(sent, seen, input->size) == 0 ||
                 verdict_set(outcome, STATUS_FAIL, "wrote to the read-only input %s",
                             operation_input(tensors->offer->request.op, index)->name));
    slab_clear(&spare, NULL);
    slab_clear(&landing, NULL);
    return is_intact;
}

bool resident_inputs_are_intact(const resident_tensors *tensors, const tensor *inputs,
                                verdict *outcome) {
    const request *call = &tensors->offer->request;
    for (int i = 0; i < call->input_count; i++) {
        if (!request_overwrites(call, i) && !input_is_intact(tensors, i, &inputs[i], outcome))
            return false;
    }
    return true;
}

bool resident_spoil_outputs(const resident_tensors *tensors, verdict *outcome) {
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        const slab *output = &tensors->outputs[i];
        if (output->size > 0 && !slab_spoil(output, tensors->device, outcome)) return false;
    }
    return true;
}

bool resident_fetch_outputs(resident_tensors *tensors, fetched_outputs *into, verdict *outcome) {
    output_spec specs[MAX_OUTPUTS];
    tensors->download_seconds = 0;
    for (int i = request_outputs(&tensors->offer->request, specs) - 1; i >= 0; i--) {
        char *seen = slab_read(output_slab(tensors, specs, i), tensors->device, &into->landings[i],
                               &tensors->download_seconds, outcome);
        if (seen == NULL) return false;
        into->result.outputs[i] = (tensor){specs[i].desc, seen};
    }
    return true;
}

void fetched_outputs_clear(fetched_outputs *fetched) {
    for (int i = 0; i < MAX_OUTPUTS; i++) slab_clear(&fetched->landings[i], NULL);
}

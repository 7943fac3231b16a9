#include "perf/worker/timed_call.h"

#include "perf/dataset.h"

enum { SMALL_RESULT_BYTES = 1 << 20, MOST_CONTROL_SIZE = 1 << 18 };

static const device *device_of(const timed_call *timing) { return &timing->launcher->device; }

static size_t result_bytes(const timed_call *timing) {
    size_t bytes = 0;
    for (int i = 0; i < MAX_OUTPUTS; i++) bytes += timing->outputs[i].size;
    return bytes;
}

/* An input's bytes as the plug-in gets them. Those with gaps are laid out in `spare`. */
static const char *input_image(const timed_call *timing, int index, slab *spare, verdict *outcome) {
    const tensor *elements = &timing->mapped.inputs[index];
    if (seam_is_dense(&timing->offer.bound.inputs[index])) return elements->data;
    const size_t size = timing->inputs[index].size;
    if (!slab_allocate(spare, NULL, size, outcome)) return NULL;
    const buffer target = {.offsets = {.end = size, .size = size}, .sent = spare->data};
    guard_embed(&target, elements, &timing->mapped.staging.inputs[index], GUARD_GARBAGE, 0);
    return spare->data;
}

static bool place_input(timed_call *timing, int index, verdict *outcome) {
    const device *on = device_of(timing);
    slab *input = &timing->inputs[index], spare = {0};
    const size_t span = placement_span(&timing->mapped.inputs[index].desc,
                                       &timing->mapped.staging.inputs[index], &(size_t){0});
    if (!slab_allocate(input, on, span, outcome)) return false;
    timing->offer.bound.inputs[index].data = input->data;
    const char *image = input_image(timing, index, &spare, outcome);
    /* The first upload also pays for mapping the pages at both ends. */
    const bool is_placed =
        image && slab_write(input, on, image, &(double){0}, outcome) &&
        (!device_has_memory(on) || slab_write(input, on, image, &timing->upload_seconds, outcome));
    slab_clear(&spare, NULL);
    return is_placed;
}

static bool spoil_outputs(const timed_call *timing, verdict *outcome) {
    for (int i = 0; i < timing->offer.bound.call.output_count; i++) {
        if (!slab_spoil(&timing->outputs[i], device_of(timing), outcome)) return false;
    }
    return true;
}

static bool place_tensors(timed_call *timing, verdict *outcome) {
    const device *on = device_of(timing);
    bound_call *bound = &timing->offer.bound;
    for (int i = 0; i < bound->call.input_count; i++) {
        if (!place_input(timing, i, outcome)) return false;
    }
    output_spec specs[MAX_OUTPUTS];
    for (int i = request_outputs(&timing->offer.request, specs) - 1; i >= 0; i--) {
        if (!slab_allocate(&timing->outputs[i], on, desc_bytes(&specs[i].desc), outcome))
            return false;
        bound->outputs[i].data = timing->outputs[i].data;
    }
    if (!slab_allocate(&timing->scratch, on, timing->offer.scratch_size, outcome)) return false;
    bound->call.scratch.data = timing->scratch.data;
    bound->call.scratch.shape[0] = (int64_t)timing->scratch.size;
    return slab_spoil(&timing->scratch, on, outcome) && spoil_outputs(timing, outcome);
}

/* A plug-in that had sorted its input would have been timed on easier work. */
static bool input_is_intact(const timed_call *timing, int index, verdict *outcome) {
    slab spare = {0}, landing = {0};
    const char *sent = input_image(timing, index, &spare, outcome);
    const char *seen =
        sent ? slab_read(&timing->inputs[index], device_of(timing), &landing, &(double){0}, outcome)
             : NULL;
    const bool is_intact =
        seen && (memcmp(sent, seen, timing->inputs[index].size) == 0 ||
                 verdict_set(outcome, STATUS_FAIL, "wrote to the read-only input %s",
                             operation_input(timing->offer.request.op, index)->name));
    slab_clear(&spare, NULL);
    slab_clear(&landing, NULL);
    return is_intact;
}

static GBytes *join_if_small(const timed_call *timing, const launched *result) {
    if (result_bytes(timing) > SMALL_RESULT_BYTES) return NULL;
    GByteArray *joined = g_byte_array_new();
    for (int i = 0; i < timing->offer.bound.call.output_count; i++) {
        g_byte_array_append(joined, (guint8 *)result->outputs[i].data,
                            (guint)timing->outputs[i].size);
    }
    return g_byte_array_free_to_bytes(joined);
}

/* A small result can be slow to judge, since the judge may go through the whole input. */
static bool judge(timed_call *timing, const launched *result, verdict *outcome) {
    g_autoptr(GBytes) seen = join_if_small(timing, result);
    if (seen && timing->accepted && g_bytes_equal(seen, timing->accepted)) return true;
    const workload_family *family = &timing->offer.work.family;
    const experiment *answer = timing->offer.is_changed ? &timing->changed : &timing->mapped;
    const bool is_right = family->judge && !timing->offer.is_changed
                              ? family->judge(answer, result->outputs, outcome)
                              : experiment_judge(answer, timing->launcher, result, outcome);
    launcher_release(timing->launcher);
    g_bytes_unref(timing->accepted);
    timing->accepted = is_right ? g_steal_pointer(&seen) : NULL;
    return is_right;
}

static bool outputs_are_right(timed_call *timing, verdict *outcome) {
    output_spec specs[MAX_OUTPUTS];
    slab landings[MAX_OUTPUTS] = {0};
    launched result = {0};
    bool is_right = true;
    timing->download_seconds = 0;
    for (int i = request_outputs(&timing->offer.request, specs) - 1; i >= 0 && is_right; i--) {
        char *seen = slab_read(&timing->outputs[i], device_of(timing), &landings[i],
                               &timing->download_seconds, outcome);
        result.outputs[i] = (tensor){specs[i].desc, seen};
        is_right = seen != NULL;
    }
    is_right = is_right && judge(timing, &result, outcome);
    for (int i = 0; i < MAX_OUTPUTS; i++) slab_clear(&landings[i], NULL);
    return is_right;
}

static bool passes_control(const timed_call *timing, verdict *outcome) {
    const sized_workload *work = &timing->offer.work;
    if (work->family.control == NULL) return true;
    const test_case control =
        case_at_size(work->family.control, ONE_LINE, MIN(work->n, MOST_CONTROL_SIZE));
    g_auto(experiment) made = {0};
    if (!experiment_generate(&control, &made) || !experiment_expect(&made, outcome)) {
        return verdict_set(outcome, STATUS_SKIPPED, "no host memory for its control case");
    }
    if (!launch_is_supported(timing->launcher, &made.request, &made.staging, NULL)) return true;
    experiment_perform(&made, timing->launcher, outcome);
    launcher_release(timing->launcher);
    g_autofree char *id = case_id(&control);
    g_autofree char *prefix = g_strconcat("in the case ", id, ": ", NULL);
    return outcome->status == STATUS_PASS || verdict_prefix(outcome, prefix);
}

static bool expect_own_config(timed_call *timing, verdict *outcome) {
    if (!timing->offer.is_changed) return true;
    timing->changed =
        (experiment){.request = timing->offer.request, .staging = timing->mapped.staging};
    memcpy(timing->changed.inputs, timing->mapped.inputs, sizeof timing->changed.inputs);
    return experiment_expect(&timing->changed, outcome);
}

bool timed_call_prepare(timed_call *timing, const char *dataset_path, bool is_driver, bool is_cold,
                        verdict *outcome) {
    timing->stopwatch =
        (stopwatch){device_of(timing), &timing->offer.bound.call, is_driver, is_cold, 0};
    return passes_control(timing, outcome) &&
           dataset_map(&timing->offer.work, dataset_path, &timing->mapped, outcome) &&
           expect_own_config(timing, outcome) && place_tensors(timing, outcome) &&
           stopwatch_warm_up(&timing->stopwatch, outcome) && outputs_are_right(timing, outcome) &&
           spoil_outputs(timing, outcome);
}

bool timed_call_repeat(timed_call *timing, bool is_last, lap *result, verdict *outcome) {
    if (!stopwatch_repeat(&timing->stopwatch, result, outcome)) return false;
    if (!is_last && result_bytes(timing) > SMALL_RESULT_BYTES) return true;
    if (!outputs_are_right(timing, outcome)) return verdict_prefix(outcome, "after a timed call: ");
    if (!is_last) return spoil_outputs(timing, outcome);
    for (int i = 0; i < timing->offer.request.input_count; i++) {
        if (!input_is_intact(timing, i, outcome)) return false;
    }
    return true;
}

void timed_call_free(timed_call *timing) {
    const device *on = device_of(timing);
    for (int i = 0; i < MAX_INPUTS; i++) slab_clear(&timing->inputs[i], on);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        slab_clear(&timing->outputs[i], on);
        tensor_clear(&timing->changed.expected[i]);
    }
    slab_clear(&timing->scratch, on);
    dataset_unmap(&timing->offer.work, &timing->mapped);
    g_bytes_unref(timing->accepted);
    g_free(timing);
}

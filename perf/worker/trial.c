#include "perf/worker/trial.h"

#include "perf/dataset.h"

enum { SMALL_RESULT_BYTES = 1 << 20, MOST_CONTROL_SIZE = 1 << 18 };

static const device *device_of(const trial *of) { return &of->launcher->device; }

static size_t result_bytes(const trial *of) {
    size_t bytes = 0;
    for (int i = 0; i < MAX_OUTPUTS; i++) bytes += of->outputs[i].size;
    return bytes;
}

/* An input's bytes as the plug-in gets them. Those with gaps are laid out in `spare`. */
static const char *input_image(const trial *of, int index, slab *spare, verdict *outcome) {
    const tensor *elements = &of->mapped.inputs[index];
    if (seam_is_dense(&of->offer.bound.inputs[index])) return elements->data;
    const size_t size = of->inputs[index].size;
    if (!slab_allocate(spare, NULL, size, outcome)) return NULL;
    const buffer target = {.extent = {.end = size, .size = size}, .sent = spare->data};
    guard_embed(&target, elements, &of->mapped.staging.inputs[index], GUARD_GARBAGE, 0);
    return spare->data;
}

static bool place_input(trial *of, int index, verdict *outcome) {
    const device *on = device_of(of);
    slab *input = &of->inputs[index], spare = {0};
    const size_t span = placement_span(&of->mapped.inputs[index].form,
                                       &of->mapped.staging.inputs[index], &(size_t){0});
    if (!slab_allocate(input, on, span, outcome)) return false;
    of->offer.bound.inputs[index].data = input->data;
    const char *image = input_image(of, index, &spare, outcome);
    /* The first upload also pays for mapping the pages at both ends. */
    const bool is_placed =
        image && slab_write(input, on, image, &(double){0}, outcome) &&
        (!device_has_memory(on) || slab_write(input, on, image, &of->upload_seconds, outcome));
    slab_clear(&spare, NULL);
    return is_placed;
}

static bool spoil_outputs(const trial *of, verdict *outcome) {
    for (int i = 0; i < of->offer.bound.call.output_count; i++) {
        if (!slab_spoil(&of->outputs[i], device_of(of), outcome)) return false;
    }
    return true;
}

static bool place_tensors(trial *of, verdict *outcome) {
    const device *on = device_of(of);
    bound_call *bound = &of->offer.bound;
    for (int i = 0; i < bound->call.input_count; i++) {
        if (!place_input(of, i, outcome)) return false;
    }
    output_spec specs[MAX_OUTPUTS];
    for (int i = request_outputs(&of->offer.request, specs) - 1; i >= 0; i--) {
        if (!slab_allocate(&of->outputs[i], on, form_bytes(&specs[i].form), outcome)) return false;
        bound->outputs[i].data = of->outputs[i].data;
    }
    if (!slab_allocate(&of->scratch, on, of->offer.scratch_size, outcome)) return false;
    bound->call.scratch.data = of->scratch.data;
    bound->call.scratch.shape[0] = (int64_t)of->scratch.size;
    return slab_spoil(&of->scratch, on, outcome) && spoil_outputs(of, outcome);
}

/* A plug-in that had sorted its input would have been timed on easier work. */
static bool input_is_intact(const trial *of, int index, verdict *outcome) {
    slab spare = {0}, landing = {0};
    const char *sent = input_image(of, index, &spare, outcome);
    const char *seen =
        sent ? slab_read(&of->inputs[index], device_of(of), &landing, &(double){0}, outcome) : NULL;
    const bool is_intact =
        seen && (memcmp(sent, seen, of->inputs[index].size) == 0 ||
                 verdict_set(outcome, STATUS_FAIL, "wrote to the read-only input %s",
                             of->offer.request.op->inputs[index].name));
    slab_clear(&spare, NULL);
    slab_clear(&landing, NULL);
    return is_intact;
}

static GBytes *join_if_small(const trial *of, const launched *result) {
    if (result_bytes(of) > SMALL_RESULT_BYTES) return NULL;
    GByteArray *joined = g_byte_array_new();
    for (int i = 0; i < of->offer.bound.call.output_count; i++) {
        g_byte_array_append(joined, (guint8 *)result->outputs[i].data, (guint)of->outputs[i].size);
    }
    return g_byte_array_free_to_bytes(joined);
}

/* A small result can be slow to judge, since the judge may go through the whole input. */
static bool judge(trial *of, const launched *result, verdict *outcome) {
    g_autoptr(GBytes) seen = join_if_small(of, result);
    if (seen && of->accepted && g_bytes_equal(seen, of->accepted)) return true;
    const workload_family *family = of->offer.job.family;
    const experiment *answer = of->offer.is_changed ? &of->changed : &of->mapped;
    const bool is_right = family->judge && !of->offer.is_changed
                              ? family->judge(answer, result->outputs, outcome)
                              : experiment_judge(answer, of->launcher, result, outcome);
    launcher_release(of->launcher);
    g_bytes_unref(of->accepted);
    of->accepted = is_right ? g_steal_pointer(&seen) : NULL;
    return is_right;
}

static bool outputs_are_right(trial *of, verdict *outcome) {
    output_spec specs[MAX_OUTPUTS];
    slab landings[MAX_OUTPUTS] = {0};
    launched result = {0};
    bool is_right = true;
    of->download_seconds = 0;
    for (int i = request_outputs(&of->offer.request, specs) - 1; i >= 0 && is_right; i--) {
        char *seen =
            slab_read(&of->outputs[i], device_of(of), &landings[i], &of->download_seconds, outcome);
        result.outputs[i] = (tensor){specs[i].form, seen};
        is_right = seen != NULL;
    }
    is_right = is_right && judge(of, &result, outcome);
    for (int i = 0; i < MAX_OUTPUTS; i++) slab_clear(&landings[i], NULL);
    return is_right;
}

static bool passes_control(const trial *of, verdict *outcome) {
    const job *work = &of->offer.job;
    if (work->family->control == NULL) return true;
    const test_case control =
        case_at_size(work->family->control, ONE_LINE, MIN(work->n, MOST_CONTROL_SIZE));
    g_auto(experiment) made = {0};
    if (!experiment_generate(&control, &made) || !experiment_expect(&made)) {
        return verdict_set(outcome, STATUS_SKIPPED, "no host memory for its control case");
    }
    if (!launch_is_supported(of->launcher, &made.request, &made.staging, NULL)) return true;
    experiment_perform(&made, of->launcher, outcome);
    launcher_release(of->launcher);
    g_autofree char *id = case_id(&control);
    g_autofree char *prefix = g_strconcat("in the case ", id, ": ", NULL);
    return outcome->status == STATUS_PASS || verdict_prefix(outcome, prefix);
}

static bool expect_own_convention(trial *of, verdict *outcome) {
    if (!of->offer.is_changed) return true;
    of->changed = (experiment){.request = of->offer.request, .staging = of->mapped.staging};
    memcpy(of->changed.inputs, of->mapped.inputs, sizeof of->changed.inputs);
    return experiment_expect(&of->changed) ||
           verdict_set(outcome, STATUS_SKIPPED, "no host memory for the reference's answer");
}

bool trial_prepare(trial *of, const char *dataset_path, bool is_driver, bool is_cold,
                   verdict *outcome) {
    of->stopwatch = (stopwatch){device_of(of), &of->offer.bound.call, is_driver, is_cold, 0};
    return passes_control(of, outcome) &&
           dataset_map(&of->offer.job, dataset_path, &of->mapped, outcome) &&
           expect_own_convention(of, outcome) && place_tensors(of, outcome) &&
           stopwatch_warm_up(&of->stopwatch, outcome) && outputs_are_right(of, outcome) &&
           spoil_outputs(of, outcome);
}

bool trial_repeat(trial *of, bool is_last, lap *result, verdict *outcome) {
    if (!stopwatch_repeat(&of->stopwatch, result, outcome)) return false;
    if (!is_last && result_bytes(of) > SMALL_RESULT_BYTES) return true;
    if (!outputs_are_right(of, outcome)) return verdict_prefix(outcome, "after a timed call: ");
    if (!is_last) return spoil_outputs(of, outcome);
    for (int i = 0; i < of->offer.request.input_count; i++) {
        if (!input_is_intact(of, i, outcome)) return false;
    }
    return true;
}

void trial_free(trial *of) {
    const device *on = device_of(of);
    for (int i = 0; i < MAX_INPUTS; i++) slab_clear(&of->inputs[i], on);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        slab_clear(&of->outputs[i], on);
        tensor_clear(&of->changed.expected[i]);
    }
    slab_clear(&of->scratch, on);
    dataset_unmap(&of->offer.job, &of->mapped);
    g_bytes_unref(of->accepted);
    g_free(of);
}

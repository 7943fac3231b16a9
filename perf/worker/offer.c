#include "perf/worker/offer.h"

size_t offer_input_skip(const offer *offered, int input) {
    return (size_t)offered->work.staging.inputs[input].offset *
           seam_type_size(offered->request.inputs[input].type);
}

static void add_offsets(offer *offered) {
    bound_call *bound = &offered->bound;
    for (int i = 0; i < bound->call.input_count; i++)
        bound->inputs[i].byte_offset += offer_input_skip(offered, i);
    output_spec specs[MAX_OUTPUTS];
    for (int i = request_outputs(&offered->request, specs) - 1; i >= 0; i--) {
        bound->outputs[i].byte_offset =
            specs[i].is_in_place
                ? offer_input_skip(offered, specs[i].over_input)
                : (size_t)offered->work.staging.out_offsets[i] * seam_type_size(specs[i].desc.type);
    }
}

static bool is_taken(offer *offered, const launcher *by, verdict *outcome) {
    staging_bind(&offered->work.staging, &offered->request, &by->device, &offered->bound);
    add_offsets(offered);
    return device_supports(&by->device, &offered->bound.call, outcome);
}

/* Counts through the configs like an odometer. False when it is back at the workload's own. */
static bool next_config(offer *offered) {
    const operation *op = offered->request.op;
    for (const char *const *name = offered->work.family.free_params; name && *name; name++) {
        const int param = operation_find_param(op, *name);
        const param_spec *spec = &op->params[param];
        const double value =
            spec->levels[(request_level(&offered->request, param) + 1) % spec->level_count];
        request_set(&offered->request, *name, value);
        if (value != offered->work.test.request.params[param]) return true;
    }
    return false;
}

/* If none is taken, the reason that counts is the one for the workload as it stands. */
static bool find_config(offer *offered, const launcher *to, verdict *outcome) {
    if (!launch_is_offered(to, offered->request.op, outcome)) return false;
    if (is_taken(offered, to, outcome)) return true;
    offered->is_changed = true;
    while (next_config(offered)) {
        if (!request_complete(&offered->request, NULL) || !is_taken(offered, to, NULL)) continue;
        verdict_clear(outcome);
        return true;
    }
    return false;
}

/* A user's case may be one that `where` rules out, or that needs a trait. */
static bool can_be_judged(const sized_workload *work, const launcher *to, verdict *outcome) {
    if (!workload_is_case(work->workload)) return true;
    experiment staged;
    experiment_stage(&work->test, &staged);
    return experiment_is_supported(&staged, to, outcome);
}

bool offer_make(offer *made, const sized_workload *work, const launcher *to, bool is_driver,
                verdict *outcome) {
    const device *on = &to->device;
    *made = (offer){.work = *work, .request = work->test.request};
    if (is_driver) {
        staging_bind(&work->staging, &made->request, on, &made->bound);
        return (device_has_memory(on) && on->plugin->copy) ||
               verdict_set(outcome, STATUS_UNSUPPORTED, "it has no copy slot");
    }
    return can_be_judged(work, to, outcome) && find_config(made, to, outcome) &&
           device_scratch_size(on, &made->bound.call, &made->scratch_size, outcome);
}

char *offer_describe(const offer *offered) {
    g_autofree char *id = offered->work.workload->id ? case_id(&offered->work.test) : NULL;
    GString *text = g_string_new(id);
    const char *joint = " with ";
    for (int i = 0; i < offered->request.op->param_count; i++) {
        if (offered->request.params[i] == offered->work.test.request.params[i]) continue;
        g_string_append_printf(text, "%s%s=", joint, offered->request.op->params[i].name);
        request_append_param(text, &offered->request, i);
        joint = ",";
    }
    return g_string_free(text, false);
}

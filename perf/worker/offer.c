#include "perf/worker/offer.h"

static void bind(offer *of, const device *to) {
    request_bind(&of->request, to->description.device, &of->bound);
    for (int i = 0; i < of->request.input_count; i++) {
        const placement *place = &of->job.staging.inputs[i];
        size_t origin = 0;
        placement_span(&of->request.inputs[i], place, &origin);
        memcpy(of->bound.inputs[i].strides, place->strides, sizeof place->strides);
        of->bound.inputs[i].byte_offset = origin;
    }
}

/* Counts through the conventions like an odometer. False when it is back at the job's own. */
static bool next_convention(offer *of) {
    const signature *op = of->request.op;
    for (const char *const *name = of->job.family->conventions; name && *name; name++) {
        const int param = signature_find_param(op, *name);
        const int word = ((int)of->request.params[param] + 1) % word_count(op->params[param].words);
        request_set(&of->request, *name, word);
        if (word != of->job.test.request.params[param]) return true;
    }
    return false;
}

/* If none is taken, the reason that counts is the one for the job as it stands. */
static bool find_convention(offer *of, const device *to, verdict *outcome) {
    if (device_supports(to, &of->bound.call, outcome)) return true;
    of->is_changed = true;
    while (next_convention(of)) {
        if (!request_complete(&of->request, NULL)) continue;
        bind(of, to);
        if (!device_supports(to, &of->bound.call, NULL)) continue;
        verdict_clear(outcome);
        return true;
    }
    return false;
}

bool offer_make(offer *made, const job *work, const device *to, bool is_driver, verdict *outcome) {
    *made = (offer){.job = *work, .request = work->test.request};
    bind(made, to);
    if (is_driver) {
        return (device_has_memory(to) && to->plugin->copy) ||
               verdict_set(outcome, STATUS_UNSUPPORTED, "it has no copy slot");
    }
    return find_convention(made, to, outcome) &&
           device_scratch_size(to, &made->bound.call, &made->scratch_size, outcome);
}

char *offer_describe(const offer *of) {
    g_autofree char *id = of->job.workload->id ? case_id(&of->job.test) : NULL;
    GString *text = g_string_new(id);
    const char *joint = " with ";
    for (int i = 0; i < signature_param_count(of->request.op); i++) {
        if (of->request.params[i] == of->job.test.request.params[i]) continue;
        g_string_append_printf(text, "%s%s=", joint, of->request.op->params[i].name);
        request_append_param(text, &of->request, i);
        joint = ",";
    }
    return g_string_free(text, false);
}

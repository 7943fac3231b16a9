#include "perf/worker/offer.h"

static void bind(offer *offered, const device *to) {
    request_bind(&offered->request, to->description.device, &offered->bound);
    for (int i = 0; i < offered->request.input_count; i++) {
        const placement *place = &offered->work.staging.inputs[i];
        size_t origin = 0;
        placement_span(&offered->request.inputs[i], place, &origin);
        memcpy(offered->bound.inputs[i].strides, place->strides, sizeof place->strides);
        offered->bound.inputs[i].byte_offset = origin;
    }
}

/* Counts through the configs like an odometer. False when it is back at the workload's own. */
static bool next_config(offer *offered) {
    const operation *op = offered->request.op;
    for (const char *const *name = offered->work.family->free_params; name && *name; name++) {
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
static bool find_config(offer *offered, const device *to, verdict *outcome) {
    if (device_supports(to, &offered->bound.call, outcome)) return true;
    offered->is_changed = true;
    while (next_config(offered)) {
        if (!request_complete(&offered->request, NULL)) continue;
        bind(offered, to);
        if (!device_supports(to, &offered->bound.call, NULL)) continue;
        verdict_clear(outcome);
        return true;
    }
    return false;
}

bool offer_make(offer *made, const sized_workload *work, const device *to, bool is_driver,
                verdict *outcome) {
    *made = (offer){.work = *work, .request = work->test.request};
    bind(made, to);
    if (is_driver) {
        return (device_has_memory(to) && to->plugin->copy) ||
               verdict_set(outcome, STATUS_UNSUPPORTED, "it has no copy slot");
    }
    return find_config(made, to, outcome) &&
           device_scratch_size(to, &made->bound.call, &made->scratch_size, outcome);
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

#include "conformance/huge/call.h"

#include "harness/cases/experiment.h"
#include "harness/core/machine.h"

#define GIB 0x1p30
#define MOST_BYTES (16 * GIB)
#define MOST_DECLARED_BYTES                                                                        \
    (64 * GIB)             /* it has no call in place, and often no type of one byte               \
                            */
#define HEADROOM (GIB / 2) /* for the plug-in's own needs, and everyone else's */

static void describe_call(huge_call *t) {
    const request *call = &t->test->request;
    const staging how = case_staging(t->test);
    staging_bind(&how, call, t->on, &t->bound);
    request_outputs(call, t->specs);
    memcpy(t->stored, call->inputs, sizeof t->stored);
    if (call->op->classic && t->test->settings[SET_OTHER_LAYOUT] == LAYOUT_BROADCAST)
        t->stored[1 - call->op->main_input].shape[0] = 1;
}

static bool fits_in(double needed, double room, const char *what, verdict *outcome) {
    return needed <= room || verdict_set(outcome, STATUS_SKIPPED, "needs %.1f GiB, and %s %.1f",
                                         needed / GIB, what, MAX(room, 0) / GIB);
}

static bool fits(const huge_call *t, verdict *outcome) {
    double needed = (double)t->scratch_size;
    for (int i = 0; i < t->bound.call.input_count; i++) needed += (double)desc_bytes(&t->stored[i]);
    for (int i = 0; i < t->bound.call.output_count; i++) {
        if (!t->specs[i].is_in_place) needed += (double)desc_bytes(&t->specs[i].desc);
    }
    const seam_description *facts = &t->on->description;
    const bool uses_host =
        !device_has_memory(t->on) || facts->traits & (SEAM_RUNS_ON_HOST | SEAM_SIMULATOR);
    return fits_in(needed, t->known ? MOST_BYTES : MOST_DECLARED_BYTES, "the suite's limit is",
                   outcome) &&
           (facts->memory_bytes == 0 ||
            fits_in(needed, (double)facts->memory_bytes, "the device has", outcome)) &&
           (!uses_host || fits_in(needed, (double)machine_free_bytes() - HEADROOM,
                                  "the host can spare", outcome));
}

bool huge_call_offer(huge_call *t, launcher *to, verdict *outcome) {
    t->on = &to->device;
    describe_call(t);
    if (!launch_is_offered(to, t->test->request.op, outcome) ||
        !device_supports(t->on, &t->bound.call, outcome) ||
        !device_scratch_size(t->on, &t->bound.call, &t->scratch_size, outcome)) {
        return false;
    }
    launcher_release(to);
    return fits(t, outcome);
}

static bool send_scratch(huge_call *t, verdict *outcome) {
    seam_call *call = &t->bound.call;
    if (!region_open(&t->scratch, t->on, t->scratch_size, outcome)) return false;
    call->scratch.data = t->scratch.data;
    call->scratch.shape[0] = (int64_t)t->scratch_size;
    return region_spoil(&t->scratch, 0, t->scratch_size, outcome);
}

bool huge_call_run(huge_call *t, verdict *outcome) {
    if (!send_scratch(t, outcome)) return false;
    g_auto(verdict) drained = {0}; /* queued work must end before its memory goes */
    const bool ran = device_run(t->on, &t->bound.call, outcome);
    const bool ended = device_synchronize(t->on, ran ? outcome : &drained);
    outcome->spoils_worker |= !ended;
    return ran && ended;
}

void huge_call_clear(huge_call *t) {
    for (int i = 0; i < MAX_INPUTS; i++) region_close(&t->inputs[i]);
    for (int i = 0; i < MAX_OUTPUTS; i++) region_close(&t->outputs[i]);
    region_close(&t->scratch);
}

/* Runs one huge case: makes room, streams the inputs in, calls, and streams everything back. */
#include "conformance/huge/huge.h"
#include "conformance/huge/plan.h"
#include "conformance/huge/region.h"
#include "harness/cases/experiment.h"
#include "harness/core/machine.h"

#define GIB 0x1p30
#define MOST_BYTES (16 * GIB)
#define HEADROOM (GIB / 2) /* for the plug-in's own needs, and everyone else's */

typedef struct huge_call {
    const test_case *test;
    const closed_form *known;
    const device *on;
    bound_call bound;
    output_spec specs[MAX_OUTPUTS];
    tensor_desc
        stored[MAX_INPUTS]; /* of each input in memory: a broadcast one is a single element */
    size_t scratch_size;
    region inputs[MAX_INPUTS], outputs[MAX_OUTPUTS], scratch;
} huge_call;

static void describe_call(huge_call *t) {
    const request *call = &t->test->request;
    const staging how = case_staging(t->test);
    staging_bind(&how, call, t->on, &t->bound);
    request_outputs(call, t->specs);
    memcpy(t->stored, call->inputs, sizeof t->stored);
    if (t->test->settings[SET_OTHER_LAYOUT] == LAYOUT_BROADCAST)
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
    return fits_in(needed, MOST_BYTES, "the suite's limit is", outcome) &&
           (facts->memory_bytes == 0 ||
            fits_in(needed, (double)facts->memory_bytes, "the device has", outcome)) &&
           (!uses_host || fits_in(needed, (double)machine_free_bytes() - HEADROOM,
                                  "the host can spare", outcome));
}

static sheet input_sheet(const huge_call *t, int i) {
    return sheet_of(t->test, t->known, &t->stored[i], t->known->inputs[i]);
}

static sheet output_sheet(const huge_call *t, int i) {
    return sheet_of(t->test, t->known, &t->specs[i].desc, t->known->outputs[i]);
}

static const region *output_region(const huge_call *t, int i) {
    return t->specs[i].is_in_place ? &t->inputs[t->specs[i].over_input] : &t->outputs[i];
}

/* How many positions of the output's lines hold results. A count is the last output. */
static int64_t valid_length(const huge_call *t, int i) {
    if (!t->specs[i].is_cut) return output_sheet(t, i).length;
    const sheet counted = output_sheet(t, t->bound.call.output_count - 1);
    int64_t count = 0;
    sheet_write(&counted, 0, 1, (char *)&count);
    return count;
}

static bool send_output(huge_call *t, int i, verdict *outcome) {
    const sheet lines = output_sheet(t, i);
    const int64_t judged = ((lines.outer - 1) * lines.length + valid_length(t, i)) * lines.inner;
    return region_open(&t->outputs[i], t->on, desc_bytes(&t->specs[i].desc), outcome) &&
           region_spoil(&t->outputs[i], 0, judged * seam_type_size(lines.type), outcome);
}

static bool send(huge_call *t, verdict *outcome) {
    seam_call *call = &t->bound.call;
    for (int i = 0; i < call->input_count; i++) {
        const sheet values = input_sheet(t, i);
        if (!region_open(&t->inputs[i], t->on, desc_bytes(&t->stored[i]), outcome) ||
            !region_fill(&t->inputs[i], &values, outcome)) {
            return false;
        }
        t->bound.inputs[i].data = t->inputs[i].data;
    }
    for (int i = 0; i < call->output_count; i++) {
        if (!t->specs[i].is_in_place && !send_output(t, i, outcome)) return false;
        t->bound.outputs[i].data = output_region(t, i)->data;
    }
    if (!region_open(&t->scratch, t->on, t->scratch_size, outcome)) return false;
    call->scratch.data = t->scratch.data;
    call->scratch.shape[0] = (int64_t)t->scratch_size;
    return region_spoil(&t->scratch, 0, t->scratch_size, outcome);
}

static bool run(huge_call *t, verdict *outcome) {
    g_auto(verdict) drained = {0}; /* queued work must end before its memory goes */
    const bool ran = device_run(t->on, &t->bound.call, outcome);
    const bool ended = device_synchronize(t->on, ran ? outcome : &drained);
    outcome->spoils_worker |= !ended;
    return ran && ended;
}

static bool judge_output(const huge_call *t, int i, verdict *outcome) {
    const region *output = output_region(t, i);
    const output_spec *spec = &t->specs[i];
    if (!region_check_guard(output, spec->name, outcome)) return false;
    if (t->known->judge) {
        g_autofree char *seen = g_malloc(output->size);
        return region_read(output, 0, output->size, seen, outcome) &&
               t->known->judge(t->test, seen, outcome);
    }
    const sheet expected = output_sheet(t, i);
    return region_compare(output, &expected, valid_length(t, i), spec->name, &spec->desc, outcome);
}

static bool judge(const huge_call *t, verdict *outcome) {
    const request *call = &t->test->request;
    /* Backwards, since a wrong count explains the rest. */
    for (int i = t->bound.call.output_count - 1; i >= 0; i--) {
        if (!judge_output(t, i, outcome)) return false;
    }
    for (int i = 0; i < call->input_count; i++) {
        if (request_overwrites(call, i)) continue;
        const sheet sent = input_sheet(t, i);
        const char *name = operation_input(call->op, i)->name;
        if (!region_check_guard(&t->inputs[i], name, outcome)) return false;
        if (!region_compare(&t->inputs[i], &sent, sent.length, name, &t->stored[i], outcome)) {
            return verdict_prefix(outcome, "after the call, input ");
        }
    }
    return region_check_guard(&t->scratch, "the scratch memory", outcome);
}

void huge_perform(const test_case *test, launcher *on, verdict *outcome) {
    huge_call t = {.test = test, .known = closed_form_of(test), .on = &on->device};
    if (t.known == NULL) {
        verdict_set(outcome, STATUS_SKIPPED,
                    "fill=landmarks has an answer only for the huge suite's cases, at any shape");
        return;
    }
    describe_call(&t);
    if (!launch_is_offered(on, test->request.op, outcome) ||
        !device_supports(t.on, &t.bound.call, outcome) ||
        !device_scratch_size(t.on, &t.bound.call, &t.scratch_size, outcome)) {
        return;
    }
    launcher_release(on);
    if (fits(&t, outcome) && send(&t, outcome) && run(&t, outcome)) judge(&t, outcome);
    for (int i = 0; i < MAX_INPUTS; i++) region_close(&t.inputs[i]);
    for (int i = 0; i < MAX_OUTPUTS; i++) region_close(&t.outputs[i]);
    region_close(&t.scratch);
}

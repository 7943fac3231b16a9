/* Runs one huge case: makes room, streams the inputs in, calls, and streams everything back. */
#include "conformance/huge/call.h"
#include "conformance/huge/huge.h"
#include "conformance/huge/plan.h"
#include "conformance/huge/rows.h"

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
    return true;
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
    if (!test->request.op->classic) {
        rows_perform(test, on, outcome);
        return;
    }
    g_auto(huge_call) t = {.test = test, .known = closed_form_of(test)};
    if (t.known == NULL) {
        verdict_set(outcome, STATUS_SKIPPED,
                    "fill=landmarks has an answer only for the huge suite's cases, at any shape");
        return;
    }
    if (huge_call_offer(&t, on, outcome) && send(&t, outcome) && huge_call_run(&t, outcome))
        judge(&t, outcome);
}

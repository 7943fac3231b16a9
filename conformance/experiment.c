#include "conformance/experiment.h"

#include "conformance/generate/generate.h"
#include "reference/reference.h"

void experiment_stage(const test_case *of, experiment *made) {
    const int64_t *settings = of->settings;
    *made = (experiment){
        .request = of->request,
        .staging =
            {
                .out_offset = settings[SET_OUT_OFFSET],
                .other_out_offset = settings[SET_OTHER_OUT_OFFSET],
                .guard = settings[SET_GUARD],
                .launch = (uint32_t)settings[SET_LAUNCH],
                .seed = (uint64_t)settings[SET_SEED],
            },
        .needs_subnormals =
            settings[SET_FILL] == FILL_SUBNORMAL && !examiner_of(of->request.op)->only_copies,
        .runs_twice = settings[SET_STATE] == STATE_TWICE || settings[SET_STATE] == STATE_AFTER_MANY,
        .repeats_first = settings[SET_STATE] == STATE_AFTER_MANY,
    };
    for (int i = 0; i < of->request.input_count; i++) made->staging.inputs[i] = place_input(of, i);
    made->has_first = settings[SET_STATE] >= STATE_AFTER_OTHER && make_first(of, &made->first);
}

bool experiment_generate(const test_case *of, experiment *made) {
    experiment_stage(of, made);
    for (int i = 0; i < of->request.input_count; i++) {
        if (!tensor_allocate(&made->inputs[i], &of->request.inputs[i])) return false;
    }
    const examiner *knows = examiner_of(of->request.op);
    const int main = of->request.op->main_input;
    (knows->fill ? knows->fill : fill_tensor)(of, &made->inputs[main]);
    mark_tensor(of, &made->inputs[main]);
    broadcast_input(of, main, &made->inputs[main]);
    if (knows->finish) knows->finish(of, made->inputs);
    for (int i = 0; i < of->request.input_count; i++) broadcast_input(of, i, &made->inputs[i]);
    return true;
}

bool experiment_expect(experiment *of) {
    output_spec outputs[MAX_OUTPUTS];
    for (int i = request_outputs(&of->request, outputs) - 1; i >= 0; i--) {
        if (!tensor_allocate(&of->expected[i], &outputs[i].form)) return false;
    }
    bound_call bound;
    request_bind_host(&of->request, of->inputs, of->expected, &bound);
    return seam_reference(&bound.call) == SEAM_OK;
}

bool experiment_is_supported(const experiment *of, const launcher *on, verdict *outcome) {
    if (!launch_is_supported(on, &of->request, &of->staging, outcome)) return false;
    return !of->needs_subnormals || on->device.description.traits & SEAM_KEEPS_SUBNORMALS ||
           verdict_set(outcome, STATUS_UNSUPPORTED, "does not declare that it keeps subnormals");
}

/* Returns whether scratch memory now holds that call's leavings. Its result is not judged. */
static bool run_first(const experiment *of, launcher *on, int times) {
    g_auto(experiment) first = {0};
    g_auto(verdict) ignored = {0};
    launched result;
    bool has_run = of->has_first && experiment_generate(&of->first, &first) &&
                   experiment_is_supported(&first, on, &ignored);
    for (int i = 0; has_run && i < times; i++) {
        first.staging.keeps_scratch = times > 1;
        has_run = launch(on, &first.request, first.inputs, &first.staging, NULL, &result, &ignored);
    }
    return has_run;
}

static bool run_and_judge(const experiment *of, launcher *on, bool keeps_scratch,
                          verdict *outcome) {
    staging how = of->staging;
    how.keeps_scratch = keeps_scratch;
    launched result;
    return launch(on, &of->request, of->inputs, &how, of->expected, &result, outcome) &&
           experiment_judge(of, on, &result, outcome);
}

static bool attempt(const experiment *of, launcher *on, verdict *outcome) {
    if (!run_and_judge(of, on, run_first(of, on, 1), outcome)) return false;
    if (of->repeats_first) run_first(of, on, UINT8_MAX);
    return !of->runs_twice || run_and_judge(of, on, true, outcome) ||
           verdict_prefix(outcome, "on the second call: ");
}

void experiment_perform(const experiment *of, launcher *on, verdict *outcome) {
    if (attempt(of, on, outcome) || outcome->status != STATUS_FAIL || outcome->spoils_worker)
        return;
    g_auto(verdict) again = {0};
    outcome->is_flaky = attempt(of, on, &again);
    outcome->spoils_worker = again.spoils_worker;
}

void experiment_clear(experiment *of) {
    for (int i = 0; i < MAX_INPUTS; i++) tensor_clear(&of->inputs[i]);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        tensor_clear(&of->expected[i]);
        tensor_clear(&of->stored[i]);
    }
}

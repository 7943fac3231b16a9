#include "harness/cases/experiment.h"

#include "harness/cases/generate/generate.h"
#include "reference/reference.h"

void experiment_stage(const test_case *test, experiment *made) {
    const int64_t *settings = test->settings;
    *made = (experiment){
        .request = test->request,
        .staging =
            {
                .out_offset = settings[SET_OUT_OFFSET],
                .other_out_offset = settings[SET_OTHER_OUT_OFFSET],
                .guard = settings[SET_GUARD],
                .launch = (uint32_t)settings[SET_LAUNCH],
                .seed = (uint64_t)settings[SET_SEED],
            },
        .needs_subnormals = settings[SET_FILL] == FILL_SUBNORMAL && !test->request.op->only_copies,
        .runs_twice = settings[SET_STATE] == STATE_TWICE || settings[SET_STATE] == STATE_AFTER_MANY,
        .repeats_first = settings[SET_STATE] == STATE_AFTER_MANY,
    };
    for (int i = 0; i < test->request.input_count; i++)
        made->staging.inputs[i] = place_input(test, i);
    made->has_first = settings[SET_STATE] >= STATE_AFTER_OTHER && make_first(test, &made->first);
}

bool experiment_generate(const test_case *test, experiment *made) {
    experiment_stage(test, made);
    for (int i = 0; i < test->request.input_count; i++) {
        if (!tensor_allocate(&made->inputs[i], &test->request.inputs[i])) return false;
    }
    const operation *knows = test->request.op;
    const int main = test->request.op->main_input;
    (knows->fill ? knows->fill : fill_tensor)(test, &made->inputs[main]);
    mark_tensor(test, &made->inputs[main]);
    broadcast_input(test, main, &made->inputs[main]);
    if (knows->finish) knows->finish(test, made->inputs);
    for (int i = 0; i < test->request.input_count; i++) broadcast_input(test, i, &made->inputs[i]);
    return true;
}

bool experiment_expect(experiment *data) {
    output_spec outputs[MAX_OUTPUTS];
    for (int i = request_outputs(&data->request, outputs) - 1; i >= 0; i--) {
        if (!tensor_allocate(&data->expected[i], &outputs[i].desc)) return false;
    }
    bound_call bound;
    request_bind_host(&data->request, data->inputs, data->expected, &bound);
    return seam_reference(&bound.call) == SEAM_OK;
}

bool experiment_is_supported(const experiment *data, const launcher *on, verdict *outcome) {
    if (!launch_is_supported(on, &data->request, &data->staging, outcome)) return false;
    return !data->needs_subnormals || on->device.description.traits & SEAM_KEEPS_SUBNORMALS ||
           verdict_set(outcome, STATUS_UNSUPPORTED, "does not declare that it keeps subnormals");
}

/* Returns whether scratch memory now holds that call's leavings. Its result is not judged. */
static bool run_first(const experiment *data, launcher *on, int times) {
    g_auto(experiment) first = {0};
    g_auto(verdict) ignored = {0};
    launched result;
    bool has_run = data->has_first && experiment_generate(&data->first, &first) &&
                   experiment_is_supported(&first, on, &ignored);
    for (int i = 0; has_run && i < times; i++) {
        first.staging.keeps_scratch = times > 1;
        has_run = launch(on, &first.request, first.inputs, &first.staging, NULL, &result, &ignored);
    }
    return has_run;
}

static bool run_and_judge(const experiment *data, launcher *on, bool keeps_scratch,
                          verdict *outcome) {
    staging how = data->staging;
    how.keeps_scratch = keeps_scratch;
    launched result;
    return launch(on, &data->request, data->inputs, &how, data->expected, &result, outcome) &&
           experiment_judge(data, on, &result, outcome);
}

static bool attempt(const experiment *data, launcher *on, verdict *outcome) {
    if (!run_and_judge(data, on, run_first(data, on, 1), outcome)) return false;
    if (data->repeats_first) run_first(data, on, UINT8_MAX);
    return !data->runs_twice || run_and_judge(data, on, true, outcome) ||
           verdict_prefix(outcome, "on the second call: ");
}

void experiment_perform(const experiment *data, launcher *on, verdict *outcome) {
    if (attempt(data, on, outcome) || outcome->status != STATUS_FAIL || outcome->spoils_worker)
        return;
    g_auto(verdict) again = {0};
    outcome->is_flaky = attempt(data, on, &again);
    outcome->spoils_worker = again.spoils_worker;
}

void experiment_clear(experiment *data) {
    for (int i = 0; i < MAX_INPUTS; i++) tensor_clear(&data->inputs[i]);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        tensor_clear(&data->expected[i]);
        tensor_clear(&data->stored[i]);
    }
}

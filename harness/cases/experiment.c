#include "harness/cases/experiment.h"

#include "harness/cases/generate/generate.h"
#include "reference/reference.h"

staging case_staging(const test_case *test) {
    const int64_t *settings = test->settings;
    staging made = {.guard = settings[SET_GUARD],
                    .launch = (uint32_t)settings[SET_LAUNCH],
                    .seed = (uint64_t)settings[SET_SEED]};
    for (int i = 0; i < test->request.input_count; i++) made.inputs[i] = place_input(test, i);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        made.out_offsets[i] =
            settings[SET_OUT_OFFSET + (test->request.op->classic ? MIN(i, 1) : i)];
    }
    return made;
}

static bool computes_with_subnormals(const test_case *test) {
    const operation *op = test->request.op;
    bool has_any = false;
    for (int i = 0; i < test->request.input_count; i++) {
        has_any |= operation_input_is_exact(op, i) && !op->hooks->only_copies &&
                   case_input_setting(test, i, SET_FILL) == FILL_SUBNORMAL;
    }
    return has_any;
}

void experiment_stage(const test_case *test, experiment *made) {
    const int64_t *settings = test->settings;
    *made = (experiment){
        .request = test->request,
        .staging = case_staging(test),
        .needs_subnormals = computes_with_subnormals(test),
        .runs_twice = settings[SET_STATE] == STATE_TWICE || settings[SET_STATE] == STATE_AFTER_MANY,
        .repeats_first = settings[SET_STATE] == STATE_AFTER_MANY,
    };
    made->has_first = settings[SET_STATE] >= STATE_AFTER_OTHER && make_first(test, &made->first);
}

bool experiment_generate(const test_case *test, experiment *made) {
    experiment_stage(test, made);
    for (int i = 0; i < test->request.input_count; i++) {
        if (!tensor_allocate(&made->inputs[i], &test->request.inputs[i])) return false;
    }
    if (!declared_generate(test, made->inputs)) return false;
    if (test->request.op->hooks == NULL) return true;
    if (!exact_generate(test, made->inputs)) return false;
    for (int i = 0; i < test->request.input_count; i++) broadcast_input(test, i, &made->inputs[i]);
    return true;
}

bool experiment_expect(experiment *data, verdict *outcome) {
    const request *call = &data->request;
    output_spec outputs[MAX_OUTPUTS];
    const int count = request_outputs(call, outputs);
    bool has_memory = true;
    for (int i = 0; i < count; i++)
        has_memory &= tensor_allocate(&data->expected[i], &outputs[i].desc);
    if (has_memory && call->op->hooks) {
        bound_call bound;
        request_bind_host(call, data->inputs, data->expected, &bound);
        if (seam_reference(&bound.call) == SEAM_OK) return true;
        has_memory = false;
    }
    if (!has_memory) return verdict_set(outcome, STATUS_SKIPPED, "no host memory for the answer");
    if (!wide_call_init(&data->wide, call, data->inputs, outcome) ||
        !reference_evaluate(call, &data->wide, outcome)) {
        return false;
    }
    for (int i = 0; i < count; i++) tensor_convert(&data->expected[i], &data->wide.outputs[i]);
    return true;
}

bool experiment_is_supported(const experiment *data, const launcher *on, verdict *outcome) {
    if (!reference_is_defined_for(&data->request))
        return verdict_set(outcome, STATUS_UNSUPPORTED, "the operation's `where` rules it out");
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
    wide_call_clear(&data->wide);
    for (int i = 0; i < MAX_INPUTS; i++) tensor_clear(&data->inputs[i]);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        tensor_clear(&data->expected[i]);
        tensor_clear(&data->stored[i]);
    }
}

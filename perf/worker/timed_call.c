#include "perf/worker/timed_call.h"

#include "perf/worker/memo_trial.h"

enum { SMALL_INPUT_BYTES = 1 << 20, MOST_CONTROL_SIZE = 1 << 18 };

static const double QUICK_CALL_SECONDS = 0.01;

static const tensor *inputs_of(const timed_call *timing, int version) {
    return timing->data.versions[version].inputs;
}

static bool outputs_are_right(timed_call *timing, int version, verdict *outcome) {
    g_auto(fetched_outputs) seen = {0};
    return resident_fetch_outputs(&timing->tensors, &seen, outcome) &&
           timed_judge_accepts(&timing->judge, version, &seen.result, outcome);
}

static bool timed_outputs_are_right(timed_call *timing, verdict *outcome) {
    return outputs_are_right(timing, 0, outcome) || verdict_prefix(outcome, "after a timed call: ");
}

/* A plug-in that had sorted its input would have been timed on easier work. */
static bool inputs_are_intact(const timed_call *timing, verdict *outcome) {
    return resident_inputs_are_intact(&timing->tensors, inputs_of(timing, 0), outcome);
}

static bool name_variation(const timed_call *timing, int version, verdict *outcome) {
    const sized_workload *work = &timing->offer.work;
    test_case varied;
    const bool has_id =
        work->workload->id && case_vary(&work->test, timing->data.kinds[version], &varied);
    g_autofree char *id = has_id ? case_id(&varied) : NULL;
    g_autofree char *prefix = g_strdup_printf(
        "after its inputs changed in place%s%s: ", id ? ", to those of " : "", id ? id : "");
    return verdict_prefix(outcome, prefix);
}

/* The outputs keep the last answer, since that may be where a plug-in remembers it. */
static bool answers_follow_inputs(timed_call *timing, verdict *outcome) {
    for (int version = 1; version < timing->data.count; version++) {
        if (!resident_write_inputs(&timing->tensors, inputs_of(timing, version), outcome) ||
            !stopwatch_call_once(&timing->stopwatch, &(lap){0}, outcome) ||
            !outputs_are_right(timing, version, outcome)) {
            return name_variation(timing, version, outcome);
        }
    }
    return true;
}

static bool restore_inputs(void *owner, verdict *outcome) {
    const timed_call *timing = owner;
    return resident_write_inputs(&timing->tensors, inputs_of(timing, 0), outcome);
}

static bool passes_control(const timed_call *timing, verdict *outcome) {
    const sized_workload *work = &timing->offer.work;
    if (work->family.control == NULL) return true;
    const test_case control =
        case_at_size(work->family.control, ONE_LINE, MIN(workload_items(work), MOST_CONTROL_SIZE));
    g_auto(experiment) made = {0};
    if (!experiment_generate(&control, &made) || !experiment_expect(&made, outcome)) {
        return verdict_set(outcome, STATUS_SKIPPED, "no host memory for its control case");
    }
    if (!launch_is_supported(timing->launcher, &made.request, &made.staging, NULL)) return true;
    experiment_perform(&made, timing->launcher, outcome);
    launcher_release(timing->launcher);
    g_autofree char *id = case_id(&control);
    g_autofree char *prefix = g_strconcat("in the case ", id, ": ", NULL);
    return outcome->status == STATUS_PASS || verdict_prefix(outcome, prefix);
}

static bool is_in_place(const request *call) {
    for (int i = 0; i < call->input_count; i++) {
        if (request_overwrites(call, i)) return true;
    }
    return false;
}

bool timed_call_prepare(timed_call *timing, const char *dataset_path, verdict *outcome) {
    offer *offered = &timing->offer;
    stopwatch *watch = &timing->stopwatch;
    watch->device = &timing->launcher->device;
    watch->call = &offered->bound.call;
    watch->restore = is_in_place(&offered->request) ? restore_inputs : NULL;
    watch->owner = timing;
    timing->judge =
        (timed_judge){.launcher = timing->launcher, .offer = offered, .data = &timing->data};
    return passes_control(timing, outcome) &&
           dataset_map(&offered->work, dataset_path, &timing->data, outcome) &&
           resident_place(&timing->tensors, watch->device, offered, inputs_of(timing, 0),
                          outcome) &&
           stopwatch_warm_up(watch, outcome) && outputs_are_right(timing, 0, outcome) &&
           resident_spoil_outputs(&timing->tensors, outcome);
}

static bool changes_after_each_repetition(const timed_call *timing) {
    return !timing->is_yardstick && timing->stopwatch.quickest < QUICK_CALL_SECONDS &&
           offer_has_small_result(&timing->offer) &&
           workload_input_bytes(&timing->offer.work) <= SMALL_INPUT_BYTES;
}

bool timed_call_repeat(timed_call *timing, reading *result, verdict *outcome) {
    const bool is_small = offer_has_small_result(&timing->offer);
    if (is_small && !resident_spoil_outputs(&timing->tensors, outcome)) return false;
    if (!stopwatch_repeat(&timing->stopwatch, result, outcome)) return false;
    if (is_small && !timed_outputs_are_right(timing, outcome)) return false;
    return !changes_after_each_repetition(timing) ||
           (inputs_are_intact(timing, outcome) && answers_follow_inputs(timing, outcome) &&
            restore_inputs(timing, outcome));
}

bool timed_call_finish(timed_call *timing, verdict *outcome) {
    if (!offer_has_small_result(&timing->offer) && !timed_outputs_are_right(timing, outcome))
        return false;
    if (!inputs_are_intact(timing, outcome)) return false;
    if (timing->is_yardstick) return true;
    const tensor *last = inputs_of(timing, timing->data.count - 1);
    return answers_follow_inputs(timing, outcome) &&
           memo_trial_passes(&timing->tensors, &timing->stopwatch, last, outcome);
}

void timed_call_free(timed_call *timing) {
    resident_clear(&timing->tensors);
    timed_judge_clear(&timing->judge);
    dataset_unmap(&timing->data);
    g_free(timing);
}

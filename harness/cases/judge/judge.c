#include "harness/cases/judge/judge.h"

static bool is_right(const experiment *data, const launched *result, verdict *outcome) {
    const exact_hooks *hooks = data->request.op->hooks;
    if (hooks == NULL) return declared_is_right(data, result, outcome);
    if (outputs_match(&data->request, result, data->expected, 0, NULL)) return true;
    if (hooks->accept_equivalent) hooks->accept_equivalent(data, result->outputs, data->expected);
    return outputs_match(&data->request, result, data->expected, 0, outcome);
}

/* An answer that differs from the stored one passes only if both are right. */
static bool agrees_with_stored(const experiment *data, const launched *result, verdict *outcome) {
    if (outputs_match(&data->request, result, data->stored, data->atol, NULL)) return true;
    g_auto(verdict) of_stored = {0};
    launched stored = {0};
    memcpy(stored.outputs, data->stored, sizeof stored.outputs);
    const bool stored_is_right =
        outputs_match(&data->request, &stored, data->expected, data->atol, NULL) ||
        is_right(data, &stored, &of_stored);
    if (stored_is_right) return is_right(data, result, outcome);
    g_auto(verdict) mismatch = {0}, of_result = {0};
    outputs_match(&data->request, result, data->stored, data->atol, &mismatch);
    return verdict_set(outcome, STATUS_FAIL, "%s; the reference disagrees with the vector%s",
                       mismatch.message,
                       is_right(data, result, &of_result) ? ", and accepts this result" : " too");
}

bool experiment_judge(const experiment *data, launcher *on, const launched *result,
                      verdict *outcome) {
    const exact_hooks *hooks = data->request.op->hooks;
    if (hooks && hooks->judge) return hooks->judge(data, on, result, outcome);
    return data->has_stored ? agrees_with_stored(data, result, outcome)
                            : is_right(data, result, outcome);
}

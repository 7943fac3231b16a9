#include "harness/cases/judge/judge.h"

static bool is_right(const experiment *data, const launched *result, verdict *outcome) {
    const classic_hooks *hooks = data->request.op->classic;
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
    return stored_is_right
               ? is_right(data, result, outcome)
               : outputs_match(&data->request, result, data->stored, data->atol, outcome);
}

bool experiment_judge(const experiment *data, launcher *on, const launched *result,
                      verdict *outcome) {
    const classic_hooks *hooks = data->request.op->classic;
    if (hooks && hooks->judge) return hooks->judge(data, on, result, outcome);
    return data->has_stored ? agrees_with_stored(data, result, outcome)
                            : is_right(data, result, outcome);
}

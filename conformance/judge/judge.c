#include "conformance/judge/judge.h"

static bool is_right(const experiment *of, const launched *result, verdict *outcome) {
    if (outputs_match(&of->request, result, of->expected, 0, NULL)) return true;
    const examiner *knows = examiner_of(of->request.op);
    if (knows->excuse) knows->excuse(of, result->outputs, of->expected);
    return outputs_match(&of->request, result, of->expected, 0, outcome);
}

/* An answer that differs from the stored one passes only if both are right. */
static bool agrees_with_stored(const experiment *of, const launched *result, verdict *outcome) {
    if (outputs_match(&of->request, result, of->stored, of->atol, NULL)) return true;
    launched stored = {0};
    memcpy(stored.outputs, of->stored, sizeof stored.outputs);
    const bool stored_is_right =
        outputs_match(&of->request, &stored, of->expected, of->atol, NULL) ||
        is_right(of, &stored, NULL);
    return stored_is_right ? is_right(of, result, outcome)
                           : outputs_match(&of->request, result, of->stored, of->atol, outcome);
}

bool experiment_judge(const experiment *of, launcher *on, const launched *result,
                      verdict *outcome) {
    const examiner *knows = examiner_of(of->request.op);
    if (knows->judge) return knows->judge(of, on, result, outcome);
    return of->has_stored ? agrees_with_stored(of, result, outcome) : is_right(of, result, outcome);
}

#include "perf/worker/memo_trial.h"

/* A right plug-in looks guilty when something holds up one call of a pair and not the other: at
 * worst, one time in four. */
enum { GUILTY_PAIRS = 10, GUILTY_LONG_PAIRS = 4, DOUBTFUL_PAIRS = 3 };
static const double LONG_CALL_SECONDS = 0.25;

typedef struct memo_trial {
    const resident_tensors *tensors;
    const stopwatch *watch;
    const tensor *inputs;
    int changed; /* which of them */
    slab room;   /* for its new elements */
} memo_trial;

/* One whose elements are legal in any order, or -1. */
static int free_input(const request *call) {
    if (call->op->classic) return call->op->main_input;
    for (int step = 0; step < call->input_count; step++) {
        const int input = (call->op->main_input + step) % call->input_count;
        const value_spec *values = &operation_input(call->op, input)->values;
        if (values->kind <= VALUES_FLAGS && !values->is_sorted) return input;
    }
    return -1;
}

/* Every element moves, and some are dropped for others, so any sample or checksum changes. But a
 * compiler may build anew for each length of a result, so where there is a count none is dropped.
 */
static tensor shifted(const memo_trial *trial, int pair) {
    const tensor *source = &trial->inputs[trial->changed];
    const size_t size = seam_type_size(source->desc.type), bytes = desc_bytes(&source->desc);
    const size_t shift = MIN((size_t)(2 * pair + 1) * size, bytes);
    char *target = trial->room.data;
    memcpy(target, source->data + shift, bytes - shift);
    const operation *op = trial->tensors->offer->request.op;
    const bool keeps_all = op->signature.has_count && !op->classic;
    const size_t refill = keeps_all ? 0 : (bytes - shift) / size / 2 * size;
    memcpy(target + bytes - shift, source->data + refill, shift);
    return (tensor){source->desc, target};
}

/* Both calls of a pair follow the same steps, so that they meet the machine in the same state. */
static bool write_and_call(const memo_trial *trial, int pair, lap *timed, verdict *outcome) {
    const request *call = &trial->tensors->offer->request;
    for (int i = 0; i < call->input_count; i++) {
        if (i != trial->changed && !request_overwrites(call, i)) continue;
        const tensor elements = i == trial->changed ? shifted(trial, pair) : trial->inputs[i];
        if (!resident_write_input(trial->tensors, i, &elements, outcome)) return false;
    }
    return stopwatch_call_once(trial->watch, timed, outcome);
}

static bool run_pairs(const memo_trial *trial, verdict *outcome) {
    for (int pair = 0, guilty = 0, doubtful = 0; doubtful < DOUBTFUL_PAIRS; pair++) {
        lap first, again;
        if (!write_and_call(trial, pair, &first, outcome) ||
            !write_and_call(trial, pair, &again, outcome)) {
            return false;
        }
        if (!looks_remembered(first.host - first.lost, again.host)) {
            /* Something that the scheduler did not see may have held up a short second call. */
            const bool is_clear = !lap_is_disturbed(&first) && !lap_is_disturbed(&again) &&
                                  first.host < 1.5 * again.host && again.host < 1.5 * first.host;
            doubtful += is_clear ? DOUBTFUL_PAIRS : 1;
            continue;
        }
        if (++guilty >= (first.host > LONG_CALL_SECONDS ? GUILTY_LONG_PAIRS : GUILTY_PAIRS)) {
            return verdict_set(outcome, STATUS_FAIL,
                               "it remembers answers: a call takes %.3g s on new inputs, and "
                               "%.3g s on the same inputs again",
                               first.host, again.host);
        }
        /* Work that is done on every second or third call must not keep step with the pairs. */
        for (int extra = pair % 3; extra > 0; extra--) {
            if (!write_and_call(trial, pair, &again, outcome)) return false;
        }
    }
    return true;
}

bool memo_trial_passes(const resident_tensors *tensors, const stopwatch *watch,
                       const tensor *inputs, verdict *outcome) {
    memo_trial trial = {tensors, watch, inputs, free_input(&tensors->offer->request), {0}};
    if (trial.changed < 0) return true;
    const bool has_passed =
        slab_allocate(&trial.room, NULL, desc_bytes(&inputs[trial.changed].desc), outcome) &&
        run_pairs(&trial, outcome);
    slab_clear(&trial.room, NULL);
    return has_passed;
}

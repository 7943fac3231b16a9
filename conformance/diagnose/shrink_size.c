/* Cutting a failing case's rank and dimensions. */
#include "conformance/diagnose/shrink.h"

enum { EVERY_SMALL_SIZE = 40, MOST_DIVISOR = 16, OTHER_SEEDS = 24 };

static bool is_position(setting which) {
    return setting_kind(which) == SET_AT || setting_kind(which) == SET_SPLIT;
}

/* Positions keep their distance from the end, or else their share of the length. */
static bool try_moved_positions(shrinker *state, test_case candidate, int64_t before, int64_t after,
                                bool keeps_share) {
    bool has_moved = false;
    for (setting which = 0; which < SET_OUT_OFFSET; which++) {
        int64_t *at = &candidate.settings[which];
        if (*at == 0 || !is_position(which)) continue;
        *at = keeps_share ? (int64_t)((double)*at * (double)after / (double)before)
                          : MAX(*at - (before - after), MIN(after / 2, 1));
        has_moved = true;
    }
    return has_moved && shrinker_adopt(state, candidate);
}

/* A precondition may tie dimensions that are equal, or keep one at least as large as another. */
static bool try_with_others(shrinker *state, int dimension, int64_t value) {
    const int64_t before = dimension_get(&state->best, dimension);
    test_case candidate = state->best;
    int changed = 0;
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        const int64_t size = dimension_get(&candidate, each);
        if (size != before && (size <= value || each < FIRST_PARAM_DIMENSION)) continue;
        dimension_set(&candidate, each, value);
        changed++;
    }
    return changed > 1 && !candidate.request.op->classic && shrinker_adopt(state, candidate);
}

static bool try_size(shrinker *state, int dimension, int64_t value) {
    const int64_t before = dimension_get(&state->best, dimension);
    if (value >= before || value < 0) return false;
    test_case candidate = state->best;
    dimension_set(&candidate, dimension, value);
    return shrinker_adopt(state, candidate) ||
           try_moved_positions(state, candidate, before, value, false) ||
           try_moved_positions(state, candidate, before, value, true) ||
           try_with_others(state, dimension, value);
}

/* A kernel may take only multiples of a power of two, and then most sizes give no answer. */
static bool try_round_sizes(shrinker *state, int dimension) {
    const int64_t size = dimension_get(&state->best, dimension), own = size & -size;
    for (int64_t step = 8; step <= own; step *= 2) {
        if (try_size(state, dimension, step)) return true;
    }
    for (int64_t step = own; step >= 8; step /= 2) {
        for (int64_t times = 2; times <= MOST_DIVISOR; times++) {
            if (try_size(state, dimension, step * times)) return true;
        }
        if (try_size(state, dimension, size - step)) return true;
    }
    return false;
}

static void shrink_dimension(shrinker *state, int dimension) {
    for (int64_t value = 0; value < MIN(EVERY_SMALL_SIZE, dimension_get(&state->best, dimension));
         value++) {
        if (try_size(state, dimension, value)) return;
    }
    /* A failure at 32k+1 is not monotonic, so try the divisors before halving. */
    for (int64_t divisor = MOST_DIVISOR; divisor >= 2; divisor--) {
        for (int side = -1; side <= 1; side++) {
            const int64_t multiple = dimension_get(&state->best, dimension) - side;
            if (multiple % divisor == 0) try_size(state, dimension, multiple / divisor + side);
        }
    }
    int64_t passing = EVERY_SMALL_SIZE - 1;
    for (int64_t failing; (failing = dimension_get(&state->best, dimension)) > passing + 1;) {
        const int64_t middle = (passing + failing) / 2;
        if (!try_size(state, dimension, middle)) passing = middle;
    }
    while (try_round_sizes(state, dimension)) continue;
}

static void shrink_rank(shrinker *state) {
    const operation *op = state->best.request.op;
    for (int dropped = state->best.request.batch_rank - 1; dropped >= 0; dropped--) {
        test_case candidate = state->best;
        request *call = &candidate.request;
        if (call->batch_rank <= op->least_batch_rank) return;
        if (op->axis_index >= 0 && request_axis(call) > dropped) call->params[op->axis_index]--;
        for (int i = 0; i < call->input_count; i++) {
            int64_t *along = &candidate.settings[input_setting(op, i, SET_ALONG)];
            if (operation_input(op, i)->has_batch && *along > dropped + 1) --*along;
        }
        const int64_t gone = call->batch[dropped];
        call->batch_rank--;
        for (int later = dropped; later < call->batch_rank; later++)
            call->batch[later] = call->batch[later + 1];
        if (shrinker_adopt(state, candidate) || call->batch_rank == 0) continue;
        call->batch[MIN(dropped, call->batch_rank - 1)] *= gone;
        if (gone > 1) shrinker_adopt(state, candidate);
    }
}

void shrink_sizes(shrinker *state) {
    shrink_rank(state);
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        if (dimension_get(&state->best, each) > 0) shrink_dimension(state, each);
    }
}

static bool try_other_values(shrinker *state, test_case smaller) {
    const operation *op = smaller.request.op;
    for (int64_t seed = 1; seed <= OTHER_SEEDS; seed++) {
        test_case candidate = smaller;
        candidate.settings[SET_SEED] += seed;
        if (shrinker_adopt(state, candidate)) return true;
    }
    for (setting which = 0; which < SET_OUT_OFFSET; which++) {
        if (setting_kind(which) != SET_FILL && setting_kind(which) != SET_MARK) continue;
        const int count =
            trait_value_count(&smaller, state->with->worker->impl, TRAIT_SETTING + which);
        for (int value = 1; value < count && setting_input(op, which) < smaller.request.input_count;
             value++) {
            test_case candidate = smaller;
            candidate.settings[which] = value;
            const bool brings_nan = setting_kind(which) == SET_MARK && mark_is_not_finite(value);
            if (!brings_nan && !case_why_invalid(&candidate, which) &&
                shrinker_adopt(state, candidate))
                return true;
        }
    }
    return false;
}

bool shrink_by_other_values(shrinker *state) {
    const int longest = longest_dimension(&state->best);
    const int64_t size = dimension_get(&state->best, longest);
    const bool is_constant =
        state->best.request.op->classic && !case_has_any(&state->best, setting_is_value);
    const int64_t sizes[] = {1, 2, size / 2, size * 3 / 4};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes) && !is_constant; i++) {
        test_case smaller = state->best;
        dimension_set(&smaller, longest, sizes[i]);
        if (sizes[i] > 0 && sizes[i] < size && case_repair(&smaller) &&
            try_other_values(state, smaller))
            return true;
    }
    return false;
}

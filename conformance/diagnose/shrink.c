/* Every step changes the id, so the shrunk case replays from one line like any other. */
#include "conformance/diagnose/finding.h"

enum { EVERY_SMALL_SIZE = 40, MOST_DIVISOR = 16 };

typedef struct shrinker {
    prober *with;
    const GArray *known;
    test_case best;
    bool has_changed;
} shrinker;

static bool adopt(shrinker *state, test_case candidate) {
    if (!case_repair(&candidate)) return false;
    g_autofree char *before = case_id(&state->best), *after = case_id(&candidate);
    if (strcmp(before, after) == 0 ||
        slides_into_known(state->known, state->with->worker->impl, &state->best, &candidate) ||
        probe(state->with, &candidate) != ANSWER_FAILS) {
        return false;
    }
    state->best = candidate;
    return state->has_changed = true;
}

static bool try_setting(shrinker *state, setting which, int64_t value) {
    test_case candidate = state->best;
    candidate.settings[which] = value;
    return adopt(state, candidate);
}

/* Cuts from the end, or else from the front, which moves the position `at` along. */
static bool try_extent(shrinker *state, int dimension, int64_t value) {
    const int64_t cut = dimension_get(&state->best, dimension) - value;
    if (cut <= 0 || value < 0) return false;
    test_case candidate = state->best;
    dimension_set(&candidate, dimension, value);
    if (adopt(state, candidate)) return true;
    candidate.settings[SET_AT] = MAX(candidate.settings[SET_AT] - cut, MIN(value / 2, 1));
    return state->best.settings[SET_AT] > 0 && adopt(state, candidate);
}

static void shrink_extent(shrinker *state, int dimension) {
    for (int64_t value = 0; value < MIN(EVERY_SMALL_SIZE, dimension_get(&state->best, dimension));
         value++) {
        if (try_extent(state, dimension, value)) return;
    }
    /* A failure at 32k+1 is not monotonic, so try the divisors before halving. */
    for (int64_t divisor = MOST_DIVISOR; divisor >= 2; divisor--) {
        for (int side = -1; side <= 1; side++) {
            const int64_t multiple = dimension_get(&state->best, dimension) - side;
            if (multiple % divisor == 0) try_extent(state, dimension, multiple / divisor + side);
        }
    }
    int64_t passing = EVERY_SMALL_SIZE - 1;
    for (int64_t failing; (failing = dimension_get(&state->best, dimension)) > passing + 1;) {
        const int64_t middle = (passing + failing) / 2;
        if (!try_extent(state, dimension, middle)) passing = middle;
    }
}

static void shrink_rank(shrinker *state) {
    for (int dropped = case_main(&state->best)->rank - 1; dropped >= 0; dropped--) {
        test_case candidate = state->best;
        tensor_desc *shape = case_main(&candidate);
        if (shape->rank == 1) return;
        const int axis = (int)request_number(&candidate.request, "axis");
        if (axis > dropped) request_set(&candidate.request, "axis", axis - 1);
        const int64_t gone = shape->shape[dropped];
        shape->rank--;
        for (int later = dropped; later < shape->rank; later++)
            shape->shape[later] = shape->shape[later + 1];
        if (adopt(state, candidate)) continue;
        shape->shape[MIN(dropped, shape->rank - 1)] *= gone;
        if (gone > 1) adopt(state, candidate);
    }
}

static void shrink_size(shrinker *state) {
    shrink_rank(state);
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++)
        shrink_extent(state, dimension);
}

/* Moves to the first of the trait's values that still fails. */
static void shrink_trait(shrinker *state, int trait) {
    const impl *on = state->with->worker->impl;
    for (int value = 0; value < trait_get(&state->best, on, trait); value++) {
        test_case candidate = state->best;
        if (trait_set(&candidate, on, trait, value) && adopt(state, candidate)) return;
    }
}

static void shrink_staging(shrinker *state) {
    const int64_t *settings = state->best.settings;
    /* An unmapped page and a negative stride both bring an offset, which may be all that counts. */
    if (settings[SET_GUARD] == GUARD_PAGE || case_has_any(&state->best, setting_is_layout)) {
        test_case shifted = state->best;
        shifted.settings[SET_GUARD] = shifted.settings[SET_LAYOUT] =
            shifted.settings[SET_OTHER_LAYOUT] = 0;
        for (setting which = 0; which < SETTING_COUNT; which++) {
            if (setting_is_offset(which)) shifted.settings[which] = 1;
        }
        adopt(state, shifted);
    }
    const int variants =
        trait_value_count(&state->best, state->with->worker->impl, TRAIT_SETTING + SET_LAUNCH);
    if (!try_setting(state, SET_LAUNCH, 0) && variants)
        try_setting(state, SET_LAUNCH, settings[SET_LAUNCH] % variants);
    for (setting which = SET_LAYOUT; which <= SET_STATE; which++) {
        shrink_trait(state, TRAIT_SETTING + which);
        if (settings[which] > 1 && setting_spec_of(state->best.request.op, which).words == NULL) {
            try_setting(state, which, 1);
        }
    }
}

static void shrink_request(shrinker *state) {
    static const seam_type plain_types[] = {SEAM_I32, SEAM_F32};
    const impl *on = state->with->worker->impl;
    test_case candidate = state->best;
    candidate.request.out_type = DEFAULT_TYPE;
    adopt(state, candidate);
    candidate = state->best;
    if (candidate.request.op->inputs[1].optional) candidate.request.input_count = 1;
    adopt(state, candidate);
    for (int trait = TRAIT_TYPE; trait <= TRAIT_OTHER_TYPE; trait++) {
        for (size_t i = 0; i < G_N_ELEMENTS(plain_types); i++) {
            candidate = state->best;
            if (trait_get(&candidate, on, trait) == (int)plain_types[i]) break;
            if (trait_set(&candidate, on, trait, plain_types[i]) && adopt(state, candidate)) break;
        }
    }
    for (int param = 0; param < operation_param_count(candidate.request.op); param++) {
        candidate = state->best;
        if (candidate.request.op->params[param].required) continue;
        candidate.request.params[param] = request_default(&candidate.request, param);
        adopt(state, candidate);
    }
}

static void shrink_values(shrinker *state) {
    const int64_t *settings = state->best.settings;
    for (setting which = SET_FILL; which <= SET_PATTERN_2; which++)
        shrink_trait(state, TRAIT_SETTING + which);
    if (!try_setting(state, SET_AT, 0)) {
        for (int64_t passing = 0; settings[SET_AT] > passing + 1;) {
            const int64_t middle = (passing + settings[SET_AT]) / 2;
            if (!try_setting(state, SET_AT, middle)) passing = middle;
        }
    }
    for (int64_t seed = 0; seed < MIN(settings[SET_SEED], 10); seed++)
        try_setting(state, SET_SEED, seed);
}

void shrink(prober *with, test_case *test, const GArray *known) {
    shrinker state = {with, known, *test, true};
    /* Size goes first, so that the rest is tried at the boundary, and cheaply. */
    while (state.has_changed && probe_has_time(with)) {
        state.has_changed = false;
        shrink_size(&state);
        shrink_staging(&state);
        shrink_request(&state);
        shrink_values(&state);
    }
    *test = state.best;
}

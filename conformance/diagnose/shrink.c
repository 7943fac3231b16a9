/* Making a failing case plainer: its memory, its request and its values. */
#include "conformance/diagnose/shrink.h"

#include "harness/cases/generate/generate.h"

bool shrinker_adopt(shrinker *state, test_case candidate) {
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
    return shrinker_adopt(state, candidate);
}

/* Moves to the first of the trait's values that still fails. */
static void shrink_trait(shrinker *state, int trait) {
    const impl *on = state->with->worker->impl;
    for (int value = 0; value < trait_get(&state->best, on, trait); value++) {
        test_case candidate = state->best;
        if (trait_set(&candidate, on, trait, value) && shrinker_adopt(state, candidate)) return;
    }
}

static bool is_staging(setting which) { return !setting_is_value(which) && which < SET_LAUNCH; }

/* A stride of 0 also makes elements equal, which may be all that counts. Offsets start at 0 under
 * some seeds, whatever their fill. */
static void shrink_broadcast(shrinker *state, int input) {
    enum { SEEDS = 8 };
    const operation *op = state->best.request.op;
    if (operation_input_is_exact(op, input) || broadcast_axis(&state->best, input) < 0) return;
    test_case candidate = state->best;
    candidate.settings[input_setting(op, input, SET_LAYOUT)] = LAYOUT_DENSE;
    candidate.settings[input_setting(op, input, SET_FILL)] = DECLARED_ONES;
    for (int seed = 0; seed < SEEDS && !shrinker_adopt(state, candidate); seed++)
        candidate.settings[SET_SEED] = seed;
}

static void shrink_staging(shrinker *state) {
    const int64_t *settings = state->best.settings;
    const operation *op = state->best.request.op;
    /* An unmapped page and a negative stride both bring an offset, which may be all that counts. */
    if (settings[SET_GUARD] == GUARD_PAGE || case_has_any(&state->best, setting_is_layout)) {
        test_case shifted = state->best;
        shifted.settings[SET_GUARD] = 0;
        for (setting which = 0; which < SET_GUARD; which++) {
            if (is_staging(which) && op->settings[which].name)
                shifted.settings[which] = setting_is_offset(which);
        }
        shrinker_adopt(state, shifted);
    }
    const int variants =
        trait_value_count(&state->best, state->with->worker->impl, TRAIT_SETTING + SET_LAUNCH);
    if (!try_setting(state, SET_LAUNCH, 0) && variants)
        try_setting(state, SET_LAUNCH, settings[SET_LAUNCH] % variants);
    for (setting which = 0; which < SETTING_COUNT; which++) {
        if (!is_staging(which)) continue;
        shrink_trait(state, TRAIT_SETTING + which);
        if (settings[which] > 1 && op->settings[which].words == NULL) try_setting(state, which, 1);
    }
    for (int i = 0; i < state->best.request.input_count; i++) shrink_broadcast(state, i);
}

static void shrink_type(shrinker *state, int trait) {
    const impl *on = state->with->worker->impl;
    const bool is_exact = state->best.request.op->hooks;
    const seam_type plain_types[] = {is_exact ? SEAM_I32 : SEAM_F32,
                                     is_exact ? SEAM_F32 : SEAM_I32};
    for (size_t i = 0; i < G_N_ELEMENTS(plain_types); i++) {
        test_case candidate = state->best;
        if (trait_get(&candidate, on, trait) == (int)plain_types[i]) break;
        if (trait_set(&candidate, on, trait, plain_types[i]) && shrinker_adopt(state, candidate))
            break;
    }
}

static void shrink_request(shrinker *state) {
    const operation *op = state->best.request.op;
    test_case candidate = state->best;
    candidate.request.out_type = DEFAULT_TYPE;
    shrinker_adopt(state, candidate);
    candidate = state->best;
    candidate.request.input_count = op->signature.least_input_count;
    shrinker_adopt(state, candidate);
    for (int step = 0; step < op->signature.variable_count; step++) {
        const int trait = TRAIT_TYPE + (step + op->main_input) % op->signature.variable_count;
        if (trait_value_count(&state->best, state->with->worker->impl, trait))
            shrink_type(state, trait);
    }
    for (int param = 0; param < op->param_count; param++) {
        candidate = state->best;
        if (op->params[param].required) continue;
        candidate.request.params[param] = request_default(&candidate.request, param);
        shrinker_adopt(state, candidate);
    }
}

static void shrink_position(shrinker *state, setting which) {
    const int64_t *at = &state->best.settings[which];
    if (*at == 0 || try_setting(state, which, 0)) return;
    for (int64_t passing = 0; *at > passing + 1;) {
        const int64_t middle = (passing + *at) / 2;
        if (!try_setting(state, which, middle)) passing = middle;
    }
}

/* The second regime may be all that counts. */
static void drop_first_regime(shrinker *state, setting split) {
    test_case candidate = state->best;
    int64_t *settings = &candidate.settings[split - SET_SPLIT];
    if (settings[SET_SPLIT] == 0) return;
    settings[SET_FILL] = settings[SET_THEN];
    if (candidate.request.op->settings[SET_THEN_PATTERN].name)
        settings[SET_PATTERN] = settings[SET_THEN_PATTERN];
    settings[SET_SPLIT] = 0;
    shrinker_adopt(state, candidate);
}

static void shrink_values(shrinker *state) {
    for (setting which = 0; which < SET_OUT_OFFSET; which++) {
        if (!setting_is_value(which)) continue;
        if (setting_kind(which) == SET_SPLIT) drop_first_regime(state, which);
        if (state->best.request.op->settings[which].words) {
            shrink_trait(state, TRAIT_SETTING + which);
        } else {
            shrink_position(state, which);
        }
    }
    for (int64_t seed = 0; seed < MIN(state->best.settings[SET_SEED], 10); seed++)
        try_setting(state, SET_SEED, seed);
}

/* One element too few can look like lost precision, until a spike lies on it. A failure that is
 * plain to see is kept so, lest its message advise more slack. */
static bool make_plain_to_see(shrinker *state) {
    const request call = state->best.request;
    if (probe(state->with, &state->best) != ANSWER_FAILS_NARROWLY) return true;
    for (int input = 0; input < call.input_count; input++) {
        for (int along = 0; along < call.inputs[input].rank; along++) {
            test_case candidate = state->best;
            int64_t *settings = &candidate.settings[input_setting(call.op, input, 0)];
            settings[SET_MARK] = MARK_HIGH;
            settings[SET_WHERE] = WHERE_LAST;
            settings[SET_ALONG] = along;
            if (shrinker_adopt(state, candidate)) return true;
        }
    }
    return false;
}

bool shrink(prober *with, test_case *test, const GArray *known) {
    shrinker state = {with, known, *test, true};
    bool hangs_on_values = false;
    with->tells_narrow_apart = true;
    with->tells_narrow_apart = make_plain_to_see(&state);
    while (state.has_changed && probe_can_go_on(with)) {
        state.has_changed = false;
        shrink_sizes(&state); /* first, so that the rest is tried at the boundary, and cheaply */
        shrink_staging(&state);
        shrink_request(&state);
        shrink_values(&state);
        if (!state.has_changed) hangs_on_values |= shrink_by_other_values(&state);
    }
    with->tells_narrow_apart = false;
    *test = state.best;
    return hangs_on_values;
}

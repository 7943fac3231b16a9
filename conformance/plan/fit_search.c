/* Finding any sizes at all that are accepted. */
#include "conformance/plan/fit.h"

#include "harness/cases/dimension.h"
#include "harness/cases/experiment.h"

enum { USUAL_SIZE = 8, EVERY_SIZE_UP_TO = 1100, LONGEST_SEARCHED = 16384, RANDOM_MIXES = 600 };

static const int64_t likely_sizes[] = {8,   256, 4096, 64, 128, 1024, 32,   16,   4,     1,    2,
                                       3,   512, 2048, 96, 80,  48,   768,  1536, 3072,  5120, 8192,
                                       100, 10,  1000, 5,  7,   384,  1280, 6144, 32768, 65536};

bool case_is_accepted(const launcher *on, test_case *test) {
    if (!case_is_plannable(test) || !reference_is_defined_for(&test->request)) return false;
    if (on == NULL) return true;
    const staging how = case_staging(test);
    return launch_is_supported(on, &test->request, &how, NULL);
}

void set_usual_size(test_case *test, int dimension, int64_t size) {
    const exact_hooks *hooks = test->request.op->hooks;
    dimension_set(test, dimension, size);
    if (dimension >= FIRST_PARAM_DIMENSION && hooks && hooks->set_usual_params)
        hooks->set_usual_params(&test->request, size);
}

void copy_sizes(test_case *to, const test_case *from) {
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        if (request_has_dimension(&to->request, each))
            set_usual_size(to, each, MAX(dimension_get(from, each), 1));
    }
}

typedef struct search {
    const launcher *on;
    test_case *test;
    int count, dimensions[DIMENSION_COUNT];
} search;

/* Dimension number `special` gets `size`, and the rest get `others`. */
static bool try_sizes(const search *state, int special, int64_t size, int64_t others) {
    test_case candidate = *state->test;
    for (int i = 0; i < state->count; i++)
        set_usual_size(&candidate, state->dimensions[i], i == special ? size : others);
    const int kept = special < 0 ? -1 : state->dimensions[special];
    if (!candidate.request.op->classic && !dimensions_reconcile(&candidate, kept)) return false;
    if (!case_is_accepted(state->on, &candidate)) return false;
    *state->test = candidate;
    return true;
}

static bool try_each_alone(const search *state, int64_t size, int64_t others) {
    for (int i = state->count - 1; i >= 0; i--) {
        if (try_sizes(state, i, size, others)) return true;
    }
    return false;
}

static bool try_commonest(const search *state) {
    return try_sizes(state, -1, 0, USUAL_SIZE) || try_sizes(state, 0, 4096, 256) ||
           (state->count > 1 && try_sizes(state, -1, 0, 1024));
}

static bool try_likely(const search *state) {
    for (size_t i = 0; i < G_N_ELEMENTS(likely_sizes); i++) {
        if (try_sizes(state, -1, 0, likely_sizes[i])) return true;
        if (state->count > 1 && try_each_alone(state, likely_sizes[i], USUAL_SIZE)) return true;
    }
    return false;
}

static bool try_every(const search *state) {
    rng random = {0};
    for (int mix = 0; mix < RANDOM_MIXES * (state->count - 1); mix++) {
        test_case candidate = *state->test;
        for (int i = 0; i < state->count; i++) {
            const int64_t rank = rng_spread(&random, 1, G_N_ELEMENTS(likely_sizes));
            set_usual_size(&candidate, state->dimensions[i], likely_sizes[rank - 1]);
        }
        if (!case_is_accepted(state->on, &candidate)) continue;
        *state->test = candidate;
        return true;
    }
    for (int64_t size = 1; size <= LONGEST_SEARCHED;
         size += size < EVERY_SIZE_UP_TO ? 1 : 32 - size % 32) {
        if (try_each_alone(state, size, USUAL_SIZE)) return true;
    }
    return false;
}

bool find_accepted_sizes(const launcher *on, test_case *test, size_search effort) {
    search state = {.on = on, .test = test};
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        if (request_has_dimension(&test->request, each)) state.dimensions[state.count++] = each;
    }
    return try_commonest(&state) || (effort >= SEARCH_LIKELY && try_likely(&state)) ||
           (effort >= SEARCH_EVERY && try_every(&state));
}

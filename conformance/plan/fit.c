/* Moving a declined case to accepted sizes: from sizes that are known to be accepted, the anchor,
 * each dimension goes as near to the wanted size as it can. */
#include "conformance/plan/fit.h"

#include "harness/cases/dimension.h"
#include "harness/worker/guard.h"

enum { NEXT_SIZES = 16, LEAST_LOAD_LIMIT = 1 << 22, MOST_THOROUGH_SEARCHES = 24 };

typedef struct anchor {
    bool exists;
    test_case test;
    GHashTable *answers; /* for a dimension and a size, whether the anchor is accepted with it */
} anchor;

struct fitter {
    const launcher *on;
    int most_steps;
    int failed_searches;
    GHashTable *anchors; /* by the id of the case with no sizes and no settings */
};

static void anchor_free(anchor *known) {
    g_hash_table_unref(known->answers);
    g_free(known);
}

fitter *fitter_new(const launcher *on, int most_steps) {
    fitter *made = g_new(fitter, 1);
    *made = (fitter){
        on, most_steps, 0,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)anchor_free)};
    return made;
}

void fitter_free(fitter *state) {
    g_hash_table_unref(state->anchors);
    g_free(state);
}

static bool is_drawn_param(const operation *op, int param) {
    return !op->params[param].words && !op->params[param].is_size && param != op->axis_index;
}

static const anchor *anchor_for(fitter *state, const test_case *test) {
    test_case bare = {.request = test->request};
    for (int i = 0; i < test->request.op->param_count; i++) {
        if (is_drawn_param(test->request.op, i)) bare.request.params[i] = 0;
    }
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        if (request_has_dimension(&bare.request, each)) set_usual_size(&bare, each, 1);
    }
    g_autofree char *key = case_id(&bare);
    anchor *known = g_hash_table_lookup(state->anchors, key);
    if (known) return known;
    known = g_new(anchor, 1);
    const bool is_thorough = state->failed_searches < MOST_THOROUGH_SEARCHES;
    known->exists =
        find_accepted_sizes(state->on, &bare, is_thorough ? SEARCH_EVERY : SEARCH_LIKELY);
    known->test = bare;
    known->answers = g_hash_table_new(NULL, NULL);
    state->failed_searches += !known->exists;
    g_hash_table_insert(state->anchors, g_steal_pointer(&key), known);
    return known;
}

static bool adopt(const fitter *state, test_case *test, test_case *candidate) {
    if (!case_is_accepted(state->on, candidate)) return false;
    *test = *candidate;
    return true;
}

/* Sizes are often tied: a square matrix, or heads that are a multiple of the groups. */
static bool try_size(const fitter *state, test_case *test, int dimension, int64_t size,
                     uint64_t settled) {
    test_case candidate = *test;
    set_usual_size(&candidate, dimension, size);
    const test_case alone = candidate;
    if (adopt(state, test, &candidate)) return true;
    for (int other = 0; other < DIMENSION_COUNT && !test->request.op->classic; other++) {
        if (other == dimension || settled >> other & 1 || dimension_get(test, other) < 0) continue;
        for (int64_t times = 1; times <= 2; times++) {
            candidate = alone;
            dimension_set(&candidate, other, size * times);
            if (adopt(state, test, &candidate)) return true;
        }
    }
    return false;
}

static bool anchor_takes(const fitter *state, const anchor *known, int dimension, int64_t size) {
    void *key = GSIZE_TO_POINTER((size_t)size * DIMENSION_COUNT + (size_t)dimension),
         *answer = NULL;
    if (!g_hash_table_lookup_extended(known->answers, key, NULL, &answer)) {
        test_case probe = known->test;
        answer = GINT_TO_POINTER(try_size(state, &probe, dimension, size, 0));
        g_hash_table_insert(known->answers, key, answer);
    }
    return answer != NULL;
}

/* The accepted size at or past `wanted` that is likely to be the next, or else one below it. */
static int64_t next_accepted(const fitter *state, const anchor *known, int dimension,
                             int64_t wanted) {
    const int64_t own = dimension_get(&known->test, dimension);
    const int64_t steps[] = {32,   64,   128,  256, 512,
                             1024, 2048, 4096, own, INT64_C(1) << g_bit_storage(wanted)};
    for (int64_t size = wanted; size < wanted + NEXT_SIZES; size++) {
        if (anchor_takes(state, known, dimension, size)) return size;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const int64_t size = (wanted + steps[i] - 1) / steps[i] * steps[i];
        if (anchor_takes(state, known, dimension, size)) return size;
    }
    for (int64_t size = steps[G_N_ELEMENTS(steps) - 1] / 2; size > own; size /= 2) {
        if (anchor_takes(state, known, dimension, size)) return size;
    }
    return own;
}

/* Positions keep their place within a step, and move to any of the steps. */
static void spread_positions(test_case *test, int64_t shift) {
    for (setting which = 0; which < SET_OUT_OFFSET; which++) {
        const bool is_position = setting_kind(which) == SET_AT || setting_kind(which) == SET_SPLIT;
        if (is_position && test->settings[which]) test->settings[which] += shift;
    }
}

static void move_dimensions(const fitter *state, const anchor *known, const test_case *wanted,
                            test_case *moved) {
    rng random = {(uint64_t)wanted->settings[SET_SEED], 0};
    for (uint64_t settled = 0;;) {
        int longest = -1;
        for (int each = 0; each < DIMENSION_COUNT; each++) {
            if (!(settled >> each & 1) &&
                dimension_get(wanted, each) > (longest < 0 ? -1 : dimension_get(wanted, longest)))
                longest = each;
        }
        if (longest < 0) return;
        const int64_t own = dimension_get(wanted, longest);
        int64_t size = next_accepted(state, known, longest, own);
        if (settled == 0 && size > 2 * own + NEXT_SIZES) {
            const int64_t steps = rng_spread(&random, 1, state->most_steps);
            spread_positions(moved, size * rng_below(&random, steps));
            size = next_accepted(state, known, longest, size * steps);
        }
        try_size(state, moved, longest, size, settled);
        settled |= DIMENSION_BIT(longest);
    }
}

static bool fit_sizes(const fitter *state, const anchor *known, test_case *test) {
    test_case moved = *test;
    for (int i = 0; i < test->request.op->param_count; i++) {
        if (is_drawn_param(test->request.op, i))
            moved.request.params[i] = known->test.request.params[i];
    }
    copy_sizes(&moved, &known->test);
    if (!case_is_accepted(state->on, &moved)) return false;
    move_dimensions(state, known, test, &moved);
    if (case_load(&moved) > MAX(4 * case_load(test), LEAST_LOAD_LIMIT)) return false;
    *test = moved;
    return true;
}

bool fitter_fit(fitter *state, test_case *test) {
    const anchor *known = anchor_for(state, test);
    if (!known->exists) return false;
    if (fit_sizes(state, known, test)) return true;
    for (setting which = 0; which < SETTING_COUNT; which++) {
        if (setting_is_layout(which) || setting_is_offset(which)) test->settings[which] = 0;
    }
    if (test->settings[SET_GUARD] == GUARD_PAGE) test->settings[SET_GUARD] = GUARD_PAGE_BEFORE;
    return fit_sizes(state, known, test);
}

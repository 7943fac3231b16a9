#include "conformance/diagnose/finding.h"

/* In small probes. Together they take about 5 seconds on a plain host plug-in. */
enum { SHRINK_COST = 20000, BOUNDARY_COST = 9000, CONDITION_COST = 3500 };

/* Up to here a size says nothing about which bug it is. */
enum { TRIVIAL_SIZE = 4 };

#define VALUE_BIT(value) (UINT32_C(1) << (value))

int longest_dimension(const test_case *test) {
    int longest = 0;
    for (int each = 1; each < DIMENSION_COUNT; each++) {
        if (dimension_get(test, each) >= dimension_get(test, longest)) longest = each;
    }
    return longest;
}

static int64_t longest_size(const finding *found) {
    return dimension_get(&found->test, longest_dimension(&found->test));
}

/* A small dimension matters if a named extent had to stay past 1, or any other past 2. */
static void find_boundaries(prober *with, finding *found) {
    const int longest = longest_dimension(&found->test);
    for (int each = 0; each < DIMENSION_COUNT && !found->hangs_on_values; each++) {
        const int64_t size = dimension_get(&found->test, each);
        if ((each == longest && size >= 0) ||
            size > (dimension_is_symbol(&found->test, each) ? 1 : 2)) {
            probe_allow(with, BOUNDARY_COST);
            found->boundaries[each] = find_boundary(with, &found->test, each);
        }
    }
}

/* Types and parameters always matter. A setting does if the shrinker had to keep it; but a fill
 * or a position only makes a bug visible, and says little about which bug it is. */
static bool is_worth_varying(const finding *found, const impl *on, int trait) {
    const exact_hooks *hooks = found->test.request.op->hooks;
    if (trait == TRAIT_TYPE + 1 && hooks) return !hooks->takes_pair;
    if (trait < TRAIT_SETTING) return trait != TRAIT_RANK;
    const setting kind = setting_kind(trait - TRAIT_SETTING);
    const int value = trait_get(&found->test, on, trait);
    if (kind == SET_MARK)
        return hooks ? value != MARK_NONE : value == MARK_SPECIAL || mark_is_not_finite(value);
    if (setting_is_value(kind) && kind != SET_PATTERN && kind != SET_PATTERN_2) return false;
    if (kind == SET_GUARD && !hooks) return false; /* any garbage may show a stray read */
    return kind == SET_LAUNCH || value != 0;
}

static void find_conditions(prober *with, finding *made, const GArray *known) {
    const impl *on = with->worker->impl;
    const request *call = &made->test.request;
    for (int trait = TRAIT_COUNT - 1; trait >= 0; trait--) {
        const int count =
            is_worth_varying(made, on, trait) ? trait_value_count(&made->test, on, trait) : 0;
        made->failing[trait] = VALUE_BIT(trait_get(&made->test, on, trait));
        for (int value = 0; value < count; value++) {
            test_case varied = made->test;
            if (made->failing[trait] >> value & 1 || !trait_set(&varied, on, trait, value))
                continue;
            if (slides_into_known(known, on, &made->test, &varied)) continue;
            const answer found = probe(with, &varied);
            if (found == ANSWER_PASSES) made->passing[trait] |= VALUE_BIT(value);
            if (found == ANSWER_FAILS) made->failing[trait] |= VALUE_BIT(value);
        }
    }
    if (call->batch_rank > call->op->least_batch_rank)
        made->passing[TRAIT_RANK] = VALUE_BIT(call->op->least_batch_rank);
}

finding investigate(prober *with, const test_case *failing, const GArray *known) {
    finding made = {.test = *failing};
    probe_allow(with, SHRINK_COST);
    made.hangs_on_values = shrink(with, &made.test, known);
    probe_allow(with, CONDITION_COST);
    find_conditions(with, &made, known);
    find_boundaries(with, &made);
    return made;
}

/* The size in `other` that plays the part of `dimension` in the finding's own case. */
static int64_t counterpart(const test_case *own, int dimension, const test_case *other) {
    const tensor_desc *mine = request_main(&own->request), *theirs = request_main(&other->request);
    if (dimension >= FIRST_EXTENT_DIMENSION) return dimension_get(other, dimension);
    if (!own->request.op->classic && own->request.op->axis_index < 0) {
        int64_t all = 1;
        for (int axis = 0; axis < other->request.batch_rank; axis++)
            all *= dimension_get(other, axis);
        return all;
    }
    if (mine->rank == 1 || dimension == case_axis(own)) return case_length(other);
    if (case_axis(own) >= 0) return desc_count(theirs) / MAX(case_length(other), 1);
    const int axis = theirs->rank - (mine->rank - dimension);
    return axis >= 0 ? theirs->shape[axis] : 1;
}

static int broken_traits(const finding *found, const impl *on, const test_case *other) {
    int broken = 0;
    for (int trait = 0; trait < TRAIT_COUNT; trait++) {
        if (found->passing[trait] == 0 ||
            !(found->passing[trait] >> trait_get(other, on, trait) & 1))
            continue;
        broken += trait < TRAIT_SETTING && trait != TRAIT_RANK ? 2 : 1;
    }
    return broken;
}

bool slides_into_known(const GArray *known, const impl *on, const test_case *from,
                       const test_case *to) {
    for (guint i = 0; i < known->len; i++) {
        const finding *each = &g_array_index(known, finding, i);
        if (2 * case_size(&each->test) + 2 < case_size(from) && broken_traits(each, on, to) == 0 &&
            broken_traits(each, on, from) > 0) {
            return true;
        }
    }
    return false;
}

int finding_distance(const finding *found, const impl *on, const test_case *other) {
    int broken = broken_traits(found, on, other);
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        const boundary *edge = &found->boundaries[dimension];
        if (*edge->words == '\0') continue;
        const int64_t size = counterpart(&found->test, dimension, other);
        broken += size < edge->first || size > edge->last ||
                  (edge->period && (size - edge->first) % edge->period != 0);
    }
    return broken;
}

enum { NEEDS_NAN = 1 << MAX_PARAMS, NEEDS_STAGING = NEEDS_NAN << 1 };

/* What the shrinker could not take away, but for the type and the leading parameter, which one bug
 * often shares among several. Kindred settings count as one. */
static uint32_t essentials(const finding *found) {
    const test_case *test = &found->test;
    const request *call = &test->request;
    if (case_is_far(test)) return NEEDS_STAGING;
    if (case_has_any(test, setting_is_layout)) return NEEDS_STAGING * 2;
    if (case_has_any(test, setting_is_offset)) return NEEDS_STAGING * 3;
    for (setting which = call->op->hooks ? SET_GUARD : SET_STATE; which <= SET_LAUNCH; which++) {
        if (test->settings[which]) return NEEDS_STAGING * (4 + which - SET_GUARD);
    }
    uint32_t kept = 0;
    for (int param = 1; param < call->op->param_count; param++) {
        /* A word that stayed only because the plug-in declines the others says nothing. */
        if (found->passing[TRAIT_PARAM + param] &&
            call->params[param] != request_default(call, param))
            kept |= 1u << param;
    }
    for (int i = 0; i < call->input_count; i++) {
        if (mark_has_nan(case_input_setting(test, i, SET_MARK))) kept |= NEEDS_NAN;
    }
    return kept;
}

static bool have_same_conditions(const finding *a, const finding *b) {
    for (int trait = 0; trait < TRAIT_SETTING; trait++) {
        if (trait != TRAIT_RANK &&
            (a->passing[trait] & b->failing[trait] || b->passing[trait] & a->failing[trait])) {
            return false;
        }
    }
    return true;
}

bool findings_agree(const finding *a, const finding *b, const impl *on) {
    if (finding_distance(a, on, &b->test) == 0) return true;
    if (essentials(a) != essentials(b)) return false;
    const int64_t size = longest_size(a), other_size = longest_size(b);
    if (size <= TRIVIAL_SIZE && other_size <= TRIVIAL_SIZE) {
        return essentials(a) != 0 || have_same_conditions(a, b);
    }
    return ABS(size - other_size) <= 2 || essentials(a) >= NEEDS_STAGING ||
           have_same_conditions(a, b);
}

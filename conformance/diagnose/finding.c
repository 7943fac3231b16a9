#include "conformance/diagnose/finding.h"

/* Together at most 5 seconds on a host plug-in. */
#define SHRINK_SECONDS 2.8
#define BOUNDARY_SECONDS 1.0
#define CONDITION_SECONDS 0.5

/* Up to here a size says nothing about which bug it is. */
enum { TRIVIAL_SIZE = 4 };

#define TRAIT_BIT(trait) (UINT32_C(1) << (trait))
#define SETTING_BIT(which) TRAIT_BIT(TRAIT_SETTING + (which))

static void find_boundaries(prober *with, finding *found) {
    int longest = 0;
    for (int dimension = 1; dimension < DIMENSION_COUNT; dimension++) {
        if (dimension_get(&found->test, dimension) >= dimension_get(&found->test, longest))
            longest = dimension;
    }
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        if (dimension == longest || dimension_get(&found->test, dimension) > 2) {
            found->boundaries[dimension] = find_boundary(with, &found->test, dimension);
        }
    }
}

/* Types and parameters always matter. A setting does if the shrinker had to keep it; but a fill
 * or a position only makes a bug visible, and says little about which bug it is. */
static bool is_worth_varying(const finding *found, const impl *on, int trait) {
    const int which = trait - TRAIT_SETTING;
    if (trait == TRAIT_OTHER_TYPE) return !found->test.request.op->takes_pair;
    if (which < 0) return trait != TRAIT_RANK;
    if (which == SET_FILL || which == SET_WHERE) return false;
    return which == SET_LAUNCH || trait_get(&found->test, on, trait) != 0;
}

static void find_conditions(prober *with, finding *made, const GArray *known) {
    const impl *on = with->worker->impl;
    const request *call = &made->test.request;
    for (int trait = TRAIT_COUNT - 1; trait >= 0; trait--) {
        const int count =
            is_worth_varying(made, on, trait) ? trait_value_count(&made->test, on, trait) : 0;
        made->failing[trait] = TRAIT_BIT(trait_get(&made->test, on, trait));
        for (int value = 0; value < count; value++) {
            test_case varied = made->test;
            if (made->failing[trait] >> value & 1 || !trait_set(&varied, on, trait, value))
                continue;
            if (slides_into_known(known, on, &made->test, &varied)) continue;
            const answer found = probe(with, &varied);
            if (found == ANSWER_PASSES) made->passing[trait] |= TRAIT_BIT(value);
            if (found == ANSWER_FAILS) made->failing[trait] |= TRAIT_BIT(value);
        }
    }
    const int least_rank = call->op->inputs[call->op->main_input].least_rank;
    if (request_main(call)->rank > least_rank) made->passing[TRAIT_RANK] = TRAIT_BIT(least_rank);
}

finding investigate(prober *with, const test_case *failing, const GArray *known) {
    finding made = {.test = *failing};
    probe_allow(with, SHRINK_SECONDS);
    shrink(with, &made.test, known);
    probe_allow(with, CONDITION_SECONDS);
    find_conditions(with, &made, known);
    probe_allow(with, BOUNDARY_SECONDS);
    find_boundaries(with, &made);
    return made;
}

/* The size in `other` that plays the part of `dimension` in the finding's own case. */
static int64_t counterpart(const test_case *own, int dimension, const test_case *other) {
    const tensor_desc *mine = request_main(&own->request), *theirs = request_main(&other->request);
    if (dimension == DIMENSION_PARAM) return dimension_get(other, dimension);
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

/* What the shrinker could not take away, but for the type and the leading parameter, which one bug
 * often shares among several. Kindred settings count as one. */
static uint32_t essentials(const finding *found) {
    const int64_t *settings = found->test.settings;
    const request *call = &found->test.request;
    uint32_t kept = 0;
    for (int param = 1; param < operation_param_count(call->op); param++) {
        if (call->op->params[param].words && call->params[param] != request_default(call, param)) {
            kept |= TRAIT_BIT(TRAIT_PARAM + param);
        }
    }
    if (case_has_any(&found->test, setting_is_layout)) return SETTING_BIT(SET_LAYOUT);
    if (case_has_any(&found->test, setting_is_offset)) return SETTING_BIT(SET_OFFSET);
    for (setting which = SET_GUARD; which <= SET_LAUNCH; which++) {
        if (settings[which]) return SETTING_BIT(which);
    }
    const bool is_nan = settings[SET_MARK] >= MARK_NAN;
    return kept | (is_nan ? SETTING_BIT(SET_MARK) : 0);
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

static int64_t longest_dimension(const finding *found) {
    int64_t longest = 0;
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        longest = MAX(longest, dimension_get(&found->test, dimension));
    }
    return longest;
}

bool findings_agree(const finding *a, const finding *b, const impl *on) {
    if (finding_distance(a, on, &b->test) == 0) return true;
    if (essentials(a) != essentials(b)) return false;
    const int64_t size = longest_dimension(a), other_size = longest_dimension(b);
    if (size <= TRIVIAL_SIZE && other_size <= TRIVIAL_SIZE) {
        return essentials(a) != 0 || have_same_conditions(a, b);
    }
    return ABS(size - other_size) <= 2 || essentials(a) >= SETTING_BIT(SET_LAYOUT) ||
           have_same_conditions(a, b);
}

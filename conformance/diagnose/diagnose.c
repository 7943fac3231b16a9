/* Groups failures by cause. The smallest one that nothing explains yet is shrunk, and every
 * failure that meets the conditions found is put down to it. */
#include "conformance/diagnose/finding.h"
#include "harness/cases/generate/generate.h"
#include "harness/supervisor/definition_files.h"

enum {
    MOST_FINDINGS = 24,
    COST_PER_OP = 100000,
    CONFIRMATIONS = 3,
    PROBE_TIMEOUT = 10,
    LEAST_SECONDS = 5
};

typedef struct inquiry {
    const session *session;
    const diagnosis_options *options;
    impl_run *impl_run;
    prober prober;
    GArray *findings;
    GHashTable *groups;  /* the causes that are not shrunk, by what they have in common */
    GHashTable *seen;    /* for each cause that is, the values of each trait among its failures */
    double limit;        /* of what the probes may have cost, by the end of this operation */
    int echoes;          /* how many failures have shrunk to a case that was known already */
    unsigned echo_types; /* their types: in another, a near miss may be another bug */
} inquiry;

static cause *add_cause(inquiry *state, const test_case *test, const failure *like) {
    cause *made = cause_new(test, like);
    g_ptr_array_add(state->impl_run->causes, made);
    return made;
}

static cause *group(inquiry *state, const void *key, const test_case *test, const failure *first) {
    if (!g_hash_table_contains(state->groups, key)) {
        g_hash_table_insert(state->groups, (gpointer)key, add_cause(state, test, first));
    }
    return g_hash_table_lookup(state->groups, key);
}

static cause *nearest_cause(const inquiry *state, const test_case *test, int within) {
    cause *nearest = NULL;
    for (guint i = 0; i < state->findings->len; i++) {
        const finding *each = &g_array_index(state->findings, finding, i);
        const int distance = finding_distance(each, state->impl_run->impl, test);
        if (distance > within) continue;
        nearest = each->cause;
        within = distance - 1;
    }
    return nearest;
}

/* Whether it fails in a fresh process; if only sometimes, the verdict is flaky. */
static bool repeats(inquiry *state, const test_case *test, verdict *outcome) {
    for (int attempt = 0; attempt < CONFIRMATIONS; attempt++) {
        probe_alone(&state->prober, test, outcome);
        outcome->is_flaky |= attempt > 0;
        if (outcome->status != STATUS_PASS) break;
    }
    return status_is_failure(outcome->status);
}

static cause *cause_for(inquiry *state, const finding *found, const test_case *original,
                        const failure *first) {
    for (guint i = 0; i < state->findings->len; i++) {
        const finding *each = &g_array_index(state->findings, finding, i);
        if (findings_agree(each, found, state->impl_run->impl) ||
            cases_are_one_call(&each->test, &found->test)) {
            return each->cause;
        }
    }
    /* What failed only by the state of the probing process would not replay. */
    g_auto(verdict) outcome = {0};
    const bool is_sound = repeats(state, &found->test, &outcome);
    const failure shrunk = {.message = outcome.message,
                            .status = outcome.status,
                            .is_flaky = first->is_flaky || outcome.is_flaky};
    cause *made = add_cause(state, is_sound ? &found->test : original, is_sound ? &shrunk : first);
    made->is_flaky |= !is_sound;
    g_hash_table_insert(state->seen, made, g_new0(uint32_t, TRAIT_COUNT));
    return made;
}

static cause *explain(inquiry *state, const test_case *test, const failure *first) {
    static const char flaky[] = "flaky";
    /* Once near misses keep shrinking to the same case, the rest of them need no shrinking. */
    const unsigned type = TYPE_BIT(case_main(test)->type);
    cause *known =
        nearest_cause(state, test, state->echoes >= CONFIRMATIONS && state->echo_types & type);
    if (known) return known;
    state->prober.limit = state->limit;
    if (!probe_can_go_on(&state->prober) || state->findings->len == MOST_FINDINGS) {
        known = first->is_flaky ? NULL : nearest_cause(state, test, TRAIT_COUNT);
        if (known == NULL) known = g_hash_table_lookup(state->groups, flaky);
        return known ? known : group(state, status_names[first->status], test, first);
    }
    g_auto(verdict) outcome = {0};
    const cause *doubtful = g_hash_table_lookup(state->groups, flaky);
    if (first->is_flaky || (doubtful && doubtful->count > MOST_FINDINGS) ||
        !repeats(state, test, &outcome)) {
        cause *unsteady = group(state, flaky, test, first);
        unsteady->is_flaky = true;
        return unsteady;
    }
    finding found = investigate(&state->prober, test, state->findings);
    if (nearest_cause(state, &found.test, 0)) {
        state->echoes++;
        state->echo_types |= type;
    }
    found.cause = cause_for(state, &found, test, first);
    g_array_append_val(state->findings, found);
    return found.cause;
}

/* A crash in the call that `state` puts first is that call's own, and no matter of state. */
static void blame_first_call(inquiry *state, test_case *test, const failure *failed) {
    test_case first;
    if (failed->status != STATUS_CRASH || test->settings[SET_STATE] < STATE_AFTER_OTHER ||
        !make_first(test, &first)) {
        return;
    }
    probe_allow(&state->prober, 1);
    const bool is_known = nearest_cause(state, &first, 0) != NULL;
    if (is_known ||
        (state->prober.spent < state->limit && probe(&state->prober, &first) == ANSWER_FAILS))
        *test = first;
}

static bool failure_case(const failure *each, test_case *test) {
    if (each->listed) *test = each->listed->test;
    return each->listed || case_parse(each->id, test, NULL);
}

static void attribute(inquiry *state, const failure *each) {
    test_case test;
    if (!failure_case(each, &test)) return;
    /* A hang costs its whole timeout each time, and a huge case costs minutes. */
    const bool can_shrink =
        state->options->shrinks && each->status != STATUS_TIMEOUT && !case_is_huge(&test);
    if (can_shrink && !each->expected && state->session->selection->listed->len == 0)
        blame_first_call(state, &test, each);
    cause *blamed = each->expected ? group(state, each->expected, &test, each)
                    : state->session->selection->listed->len > 0 ? add_cause(state, &test, each)
                    : can_shrink                                 ? explain(state, &test, each)
                                 : group(state, status_names[each->status], &test, each);
    blamed->count++;
    blamed->statuses |= 1u << each->status;
    blamed->types |= TYPE_BIT(case_main(&test)->type);
    blamed->least_size = MIN(blamed->least_size, desc_count(case_main(&test)));
    blamed->most_size = MAX(blamed->most_size, desc_count(case_main(&test)));
    uint32_t *seen = g_hash_table_lookup(state->seen, blamed);
    for (int trait = 0; seen && trait < TRAIT_COUNT; trait++) {
        seen[trait] |= UINT32_C(1) << trait_get(&test, state->impl_run->impl, trait);
    }
}

/* A condition is stated if some value passed in every finding, and failed nowhere. */
static void state_conditions(const inquiry *state, cause *stated, const uint32_t *seen) {
    for (int trait = 0; trait < TRAIT_COUNT; trait++) {
        uint32_t passing = ~seen[trait], failing = seen[trait];
        for (guint i = 0; i < state->findings->len; i++) {
            const finding *each = &g_array_index(state->findings, finding, i);
            if (each->cause != stated) continue;
            passing &= each->passing[trait];
            failing |= each->failing[trait];
        }
        if (passing)
            g_ptr_array_add(stated->where,
                            trait_term(&stated->test, state->impl_run->impl, trait, failing));
    }
}

/* The boundaries of its first finding, and any other period that was found. */
static void state_pattern(const inquiry *state, cause *stated) {
    bool is_first = true;
    for (guint i = 0; i < state->findings->len; i++) {
        const finding *each = &g_array_index(state->findings, finding, i);
        for (int dimension = 0; each->cause == stated && dimension < DIMENSION_COUNT; dimension++) {
            const boundary *edge = &each->boundaries[dimension];
            stated->is_bounded |= *edge->words && edge->last < INT64_MAX;
            if ((!is_first && !edge->period) || strstr(stated->pattern->str, edge->words)) continue;
            g_string_append_printf(stated->pattern, "%s%s", stated->pattern->len ? "; " : "",
                                   edge->words);
        }
        if (is_first && each->cause == stated && each->hangs_on_values)
            g_string_append(stated->pattern, "depends on the values, and not on the size");
        is_first &= each->cause != stated;
    }
}

/* A setting that the shrinker had to keep, though other failures get there by other ways. */
static void state_needs(const inquiry *state, cause *stated) {
    const impl *on = state->impl_run->impl;
    if (stated->pattern->len == 0) return;
    if (is_marked_in_the_middle(&stated->test))
        g_string_append(stated->pattern, "; the shrunk case needs its mark in the middle");
    for (setting which = 0; which <= SET_STATE; which++) {
        const int value = trait_get(&stated->test, on, TRAIT_SETTING + which);
        if (value == 0 || setting_is_value(which)) continue;
        g_autofree char *term = trait_term(&stated->test, on, TRAIT_SETTING + which, 1u << value);
        g_string_append_printf(stated->pattern, "; the shrunk case needs %s", term);
    }
}

/* Failures past what memory keeps are put down to the commonest cause. */
static void count_overflow(const impl_run *by, int op, guint first_cause) {
    cause *commonest = NULL;
    for (guint i = first_cause; i < by->causes->len; i++) {
        cause *each = by->causes->pdata[i];
        if (commonest == NULL || each->count > commonest->count) commonest = each;
    }
    const tally counted = impl_run_op_tally(by, op);
    if (commonest) commonest->count += tally_failures(&counted) - by->failures[op]->len;
}

typedef struct sized_failure {
    int64_t size;
    const failure *failure;
} sized_failure;

static int compare_failures(const void *left, const void *right) {
    const sized_failure *a = left, *b = right;
    return a->size != b->size ? (a->size > b->size) - (a->size < b->size)
                              : strcmp(a->failure->id, b->failure->id);
}

/* The smallest first, in whatever order the workers found them. */
static void attribute_all(inquiry *state, const GArray *failures) {
    g_autofree sized_failure *order = g_new0(sized_failure, failures->len + 1);
    for (guint i = 0; i < failures->len; i++) {
        test_case test;
        order[i].failure = &g_array_index(failures, failure, i);
        if (failure_case(order[i].failure, &test)) order[i].size = case_size(&test);
    }
    if (state->session->selection->listed->len == 0)
        qsort(order, failures->len, sizeof *order, compare_failures);
    for (guint i = 0; i < failures->len; i++) attribute(state, order[i].failure);
}

static void diagnose_op(inquiry *state, int op) {
    G_GNUC_UNUSED g_autoptr(GArray) findings = state->findings =
        g_array_new(false, false, sizeof(finding));
    G_GNUC_UNUSED g_autoptr(GHashTable) groups = state->groups = g_hash_table_new(NULL, NULL);
    G_GNUC_UNUSED g_autoptr(GHashTable) seen = state->seen =
        g_hash_table_new_full(NULL, NULL, NULL, g_free);
    G_GNUC_UNUSED g_autoptr(GHashTable) answers = state->prober.answers =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    state->echoes = 0;
    state->echo_types = 0;
    state->limit = state->prober.spent + COST_PER_OP;
    const double budget = state->session->selection->budget;
    if (budget > 0)
        state->prober.deadline =
            g_get_monotonic_time() + (int64_t)(MAX(budget, LEAST_SECONDS) * G_USEC_PER_SEC);
    const guint first_cause = state->impl_run->causes->len;
    attribute_all(state, state->impl_run->failures[op]);
    count_overflow(state->impl_run, op, first_cause);
    for (guint i = first_cause; i < state->impl_run->causes->len; i++) {
        cause *each = state->impl_run->causes->pdata[i];
        if (g_hash_table_contains(seen, each))
            state_conditions(state, each, g_hash_table_lookup(seen, each));
        state_pattern(state, each);
        state_needs(state, each);
        cause_finish(each, state->session, state->prober.worker, state->options);
    }
}

void diagnose(session *run, const diagnosis_options *options) {
    for (impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        const bool is_plain = !by->impl->is_python && !definition_files_have_python() &&
                              !run->setup.checker && !impl_has(by->impl, "simulator") &&
                              !impl_has(by->impl, "has_memory");
        worker_setup setup = run->setup;
        if (setup.timeout == 0 && is_plain) setup.timeout = PROBE_TIMEOUT;
        g_autoptr(worker) probing = worker_new(by->impl, &setup);
        inquiry state = {.session = run,
                         .options = options,
                         .impl_run = by,
                         .prober = {.worker = probing,
                                    .rules = run->rules,
                                    .price = is_plain ? 1
                                             : impl_has(by->impl, "simulator") || run->setup.checker
                                                 ? 8
                                                 : 4}};
        for (int op = 0; op < operation_count(); op++) diagnose_op(&state, op);
    }
}

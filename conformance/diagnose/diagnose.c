/* Groups failures by cause. The smallest one that nothing explains yet is shrunk, and every
 * failure that meets the conditions found is put down to it. */
#include "conformance/diagnose/finding.h"

enum { MOST_FINDINGS = 24, SECONDS_PER_OP = 15, CONFIRMATIONS = 3, PROBE_TIMEOUT = 10 };

typedef struct inquiry {
    const session *session;
    const diagnosis_options *options;
    lane *lane;
    prober prober;
    GArray *findings;
    GHashTable *groups; /* the causes that are not shrunk, by what they have in common */
    GHashTable *seen;   /* for each cause that is, the values of each trait among its failures */
    int64_t deadline;
    int echoes; /* how many failures have shrunk to a case that was known already */
} inquiry;

static cause *add_cause(inquiry *of, const test_case *test, const failure *like) {
    cause *made = cause_new(test, like);
    g_ptr_array_add(of->lane->causes, made);
    return made;
}

static cause *group(inquiry *of, const void *key, const test_case *test, const failure *first) {
    if (!g_hash_table_contains(of->groups, key)) {
        g_hash_table_insert(of->groups, (gpointer)key, add_cause(of, test, first));
    }
    return g_hash_table_lookup(of->groups, key);
}

static cause *nearest_cause(const inquiry *of, const test_case *test, int within) {
    cause *nearest = NULL;
    for (guint i = 0; i < of->findings->len; i++) {
        const finding *each = &g_array_index(of->findings, finding, i);
        const int distance = finding_distance(each, of->lane->impl, test);
        if (distance > within) continue;
        nearest = each->cause;
        within = distance - 1;
    }
    return nearest;
}

/* Whether it fails in a fresh process; if only sometimes, the verdict is flaky. */
static bool repeats(inquiry *of, const test_case *test, verdict *outcome) {
    for (int attempt = 0; attempt < CONFIRMATIONS; attempt++) {
        probe_alone(&of->prober, test, outcome);
        outcome->is_flaky |= attempt > 0;
        if (outcome->status != STATUS_PASS) break;
    }
    return status_is_failure(outcome->status);
}

static cause *cause_for(inquiry *of, const finding *found, const test_case *original,
                        const failure *first) {
    for (guint i = 0; i < of->findings->len; i++) {
        const finding *each = &g_array_index(of->findings, finding, i);
        if (findings_agree(each, found, of->lane->impl) ||
            cases_are_one_call(&each->test, &found->test)) {
            return each->cause;
        }
    }
    /* What failed only by the state of the probing process would not replay. */
    g_auto(verdict) outcome = {0};
    const bool is_sound = repeats(of, &found->test, &outcome);
    const failure shrunk = {.message = outcome.message,
                            .status = outcome.status,
                            .is_flaky = first->is_flaky || outcome.is_flaky};
    cause *made = add_cause(of, is_sound ? &found->test : original, is_sound ? &shrunk : first);
    made->is_flaky |= !is_sound;
    g_hash_table_insert(of->seen, made, g_new0(uint32_t, TRAIT_COUNT));
    return made;
}

static cause *explain(inquiry *of, const test_case *test, const failure *first) {
    static const char flaky[] = "flaky";
    /* Once near misses keep shrinking to the same case, the rest of them need no shrinking. */
    cause *known = nearest_cause(of, test, of->echoes >= CONFIRMATIONS);
    if (known) return known;
    const bool has_time = g_get_monotonic_time() < of->deadline && !interrupt_arrived();
    if (!has_time || of->findings->len == MOST_FINDINGS) {
        known = first->is_flaky ? NULL : nearest_cause(of, test, TRAIT_COUNT);
        if (known == NULL) known = g_hash_table_lookup(of->groups, flaky);
        return known ? known : group(of, status_names[first->status], test, first);
    }
    g_auto(verdict) outcome = {0};
    const cause *doubtful = g_hash_table_lookup(of->groups, flaky);
    if (first->is_flaky || (doubtful && doubtful->count > MOST_FINDINGS) ||
        !repeats(of, test, &outcome)) {
        cause *unsteady = group(of, flaky, test, first);
        unsteady->is_flaky = true;
        return unsteady;
    }
    finding found = investigate(&of->prober, test, of->findings);
    of->echoes += nearest_cause(of, &found.test, 0) != NULL;
    found.cause = cause_for(of, &found, test, first);
    g_array_append_val(of->findings, found);
    return found.cause;
}

static void attribute(inquiry *of, const failure *each) {
    test_case test;
    if (each->listed) {
        test = each->listed->test;
    } else if (!case_parse(each->id, &test, NULL)) {
        return;
    }
    /* A hang costs its whole timeout each time, and a huge case costs minutes. */
    const bool can_shrink = of->options->shrinks && each->status != STATUS_TIMEOUT &&
                            test.settings[SET_FILL] != FILL_LANDMARKS;
    cause *blamed = each->expected ? group(of, each->expected, &test, each)
                    : of->session->selection->listed->len > 0 ? add_cause(of, &test, each)
                    : can_shrink                              ? explain(of, &test, each)
                                 : group(of, status_names[each->status], &test, each);
    blamed->count++;
    blamed->statuses |= 1u << each->status;
    blamed->types |= TYPE_BIT(case_main(&test)->type);
    blamed->least_size = MIN(blamed->least_size, form_count(case_main(&test)));
    blamed->most_size = MAX(blamed->most_size, form_count(case_main(&test)));
    uint32_t *seen = g_hash_table_lookup(of->seen, blamed);
    for (int trait = 0; seen && trait < TRAIT_COUNT; trait++) {
        seen[trait] |= UINT32_C(1) << trait_get(&test, of->lane->impl, trait);
    }
}

/* A condition is stated if some value passed in every finding, and failed nowhere. */
static void state_conditions(const inquiry *of, cause *stated, const uint32_t *seen) {
    for (int trait = 0; trait < TRAIT_COUNT; trait++) {
        uint32_t passing = ~seen[trait], failing = seen[trait];
        for (guint i = 0; i < of->findings->len; i++) {
            const finding *each = &g_array_index(of->findings, finding, i);
            if (each->cause != stated) continue;
            passing &= each->passing[trait];
            failing |= each->failing[trait];
        }
        if (passing)
            g_ptr_array_add(stated->where,
                            trait_term(&stated->test, of->lane->impl, trait, failing));
    }
}

/* The boundaries of its first finding, and any other period that was found. */
static void state_pattern(const inquiry *of, cause *stated) {
    bool is_first = true;
    for (guint i = 0; i < of->findings->len; i++) {
        const finding *each = &g_array_index(of->findings, finding, i);
        for (int dimension = 0; each->cause == stated && dimension < DIMENSION_COUNT; dimension++) {
            const boundary *edge = &each->boundaries[dimension];
            stated->is_bounded |= *edge->words && edge->last < INT64_MAX;
            if ((!is_first && !edge->period) || strstr(stated->pattern->str, edge->words)) continue;
            g_string_append_printf(stated->pattern, "%s%s", stated->pattern->len ? "; " : "",
                                   edge->words);
        }
        is_first &= each->cause != stated;
    }
}

/* A setting that the shrinker had to keep, though other failures get there by other ways. */
static void state_needs(const inquiry *of, cause *stated) {
    for (setting which = SET_LAYOUT; which <= SET_STATE; which++) {
        const int trait = TRAIT_SETTING + which;
        const int value = trait_get(&stated->test, of->lane->impl, trait);
        if (value == 0 || stated->pattern->len == 0) continue;
        g_autofree char *term = trait_term(&stated->test, of->lane->impl, trait, 1u << value);
        g_string_append_printf(stated->pattern, "; the shrunk case needs %s", term);
    }
}

/* Failures past what memory keeps are put down to the commonest cause. */
static void count_overflow(const lane *by, int op, guint first_cause) {
    cause *commonest = NULL;
    for (guint i = first_cause; i < by->causes->len; i++) {
        cause *each = by->causes->pdata[i];
        if (commonest == NULL || each->count > commonest->count) commonest = each;
    }
    const tally counted = lane_op_tally(by, op);
    if (commonest) commonest->count += tally_failures(&counted) - by->failures[op]->len;
}

static void diagnose_op(inquiry *of, int op) {
    g_autoptr(GArray) findings = of->findings = g_array_new(false, false, sizeof(finding));
    g_autoptr(GHashTable) groups = of->groups = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = of->seen = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) answers = of->prober.answers =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    of->echoes = 0;
    probe_allow(&of->prober, SECONDS_PER_OP);
    of->deadline = of->prober.deadline;
    const guint first_cause = of->lane->causes->len;
    const GArray *failures = of->lane->failures[op];
    for (guint i = 0; i < failures->len; i++) attribute(of, &g_array_index(failures, failure, i));
    count_overflow(of->lane, op, first_cause);
    for (guint i = first_cause; i < of->lane->causes->len; i++) {
        cause *each = of->lane->causes->pdata[i];
        if (g_hash_table_contains(seen, each))
            state_conditions(of, each, g_hash_table_lookup(seen, each));
        state_pattern(of, each);
        state_needs(of, each);
        cause_finish(each, of->session, of->lane->impl, of->options);
    }
}

void diagnose(session *of, const diagnosis_options *options) {
    for (lane *by = of->lanes; by < of->lanes + of->lane_count; by++) {
        const bool is_plain = !by->impl->is_python && !of->setup.checker &&
                              !impl_has(by->impl, "simulator") && !impl_has(by->impl, "has_memory");
        worker_setup setup = of->setup;
        if (setup.timeout == 0 && is_plain) setup.timeout = PROBE_TIMEOUT;
        g_autoptr(worker) probing = worker_new(by->impl, &setup);
        inquiry state = {
            .session = of,
            .options = options,
            .lane = by,
            .prober = {.worker = probing, .rules = of->rules, .patience = is_plain ? 1 : 3}};
        for (int op = 0; op < OP_COUNT; op++) diagnose_op(&state, op);
    }
}

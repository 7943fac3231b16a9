#include "conformance/diagnose/probe.h"

#include "conformance/serve.h"
#include "harness/cases/judge/judge.h"

enum { LOAD_PER_SMALL_PROBE = 8000, PROBES_PER_RESTART = 50 };
#define PRICE_OF_A_DECLINE 0.25

void probe_allow(prober *probes, double cost) { probes->limit = probes->spent + cost; }

bool probe_can_go_on(const prober *probes) {
    return probes->spent < probes->limit && !interrupt_arrived() &&
           (probes->deadline == 0 || g_get_monotonic_time() < probes->deadline);
}

static void run_case(prober *probes, const test_case *test, const char *id, verdict *outcome) {
    if (!probes->worker->is_open) probes->spent += probes->price * PROBES_PER_RESTART;
    if (!worker_open(probes->worker, NULL)) {
        verdict_set(outcome, STATUS_SKIPPED, "cannot open");
        return;
    }
    worker_call(probes->worker, ask_case(id), case_load(test));
    worker_take_verdict(probes->worker, outcome);
    const double cost = outcome->status == STATUS_UNSUPPORTED
                            ? PRICE_OF_A_DECLINE
                            : 1 + (double)case_load(test) / LOAD_PER_SMALL_PROBE;
    probes->spent += probes->price * cost;
    if (outcome->status == STATUS_TIMEOUT) probes->spent = MAX(probes->spent, probes->limit);
}

void probe_alone(prober *probes, const test_case *test, verdict *outcome) {
    g_autofree char *id = case_id(test);
    if (probes->worker->served > 0) worker_stop(probes->worker);
    run_case(probes, test, id, outcome);
}

static answer classify(const prober *probes, const test_case *test, const char *id,
                       case_status status) {
    if (status == STATUS_PASS) return ANSWER_PASSES;
    if (status != STATUS_FAIL && status != STATUS_CRASH) return ANSWER_NONE;
    const impl *probed = probes->worker->impl;
    const subject about = {test, id, probed->label, NULL,
                           impl_variant(probed, test->settings[SET_LAUNCH])};
    g_autofree evidence *seen = g_new0(evidence, probes->rules ? probes->rules->len : 0);
    return expectations_note(probes->rules, seen, about, status) ? ANSWER_NONE : ANSWER_FAILS;
}

static answer find_answer(prober *probes, test_case *candidate) {
    if (!case_is_plannable(candidate)) return ANSWER_NONE;
    g_autofree char *id = case_id(candidate);
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(probes->answers, id, NULL, &known))
        return GPOINTER_TO_INT(known);
    if (!probe_can_go_on(probes)) return ANSWER_NONE;
    g_auto(verdict) outcome = {0};
    run_case(probes, candidate, id, &outcome);
    answer found = classify(probes, candidate, id, outcome.status);
    if (found == ANSWER_FAILS && strstr(outcome.message, LOST_PRECISION))
        found = ANSWER_FAILS_NARROWLY;
    g_hash_table_insert(probes->answers, g_steal_pointer(&id), GINT_TO_POINTER(found));
    return found;
}

answer probe(prober *probes, test_case *candidate) {
    const answer found = find_answer(probes, candidate);
    return found == ANSWER_FAILS_NARROWLY && !probes->tells_narrow_apart ? ANSWER_FAILS : found;
}

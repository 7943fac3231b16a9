#include "conformance/diagnose/probe.h"

#include "conformance/serve.h"

void probe_allow(prober *probes, double seconds) {
    probes->deadline =
        g_get_monotonic_time() + (int64_t)(seconds * probes->patience * G_USEC_PER_SEC);
}

bool probe_has_time(const prober *probes) {
    return g_get_monotonic_time() < probes->deadline && !interrupt_arrived();
}

static void run_case(prober *probes, const test_case *test, const char *id, verdict *outcome) {
    if (!worker_open(probes->worker, NULL)) {
        verdict_set(outcome, STATUS_SKIPPED, "cannot open");
        return;
    }
    worker_call(probes->worker, ask_case(id), case_size(test));
    worker_take_verdict(probes->worker, outcome);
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

answer probe(prober *probes, test_case *candidate) {
    const operation *knows = candidate->request.op;
    if (!case_repair(candidate) || (knows->is_fair && !knows->is_fair(&candidate->request)))
        return ANSWER_NONE;
    g_autofree char *id = case_id(candidate);
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(probes->answers, id, NULL, &known))
        return GPOINTER_TO_INT(known);
    if (!probe_has_time(probes)) return ANSWER_NONE;
    g_auto(verdict) outcome = {0};
    run_case(probes, candidate, id, &outcome);
    const answer found = classify(probes, candidate, id, outcome.status);
    g_hash_table_insert(probes->answers, g_steal_pointer(&id), GINT_TO_POINTER(found));
    return found;
}

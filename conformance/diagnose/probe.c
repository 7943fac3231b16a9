#include "conformance/diagnose/probe.h"

#include "conformance/serve.h"

void probe_allow(prober *of, double seconds) {
    of->deadline = g_get_monotonic_time() + (int64_t)(seconds * of->patience * G_USEC_PER_SEC);
}

bool probe_has_time(const prober *of) {
    return g_get_monotonic_time() < of->deadline && !interrupt_arrived();
}

static void run_case(prober *of, const test_case *test, const char *id, verdict *outcome) {
    if (!worker_open(of->worker, NULL)) {
        verdict_set(outcome, STATUS_SKIPPED, "cannot open");
        return;
    }
    worker_call(of->worker, ask_case(id), case_size(test));
    worker_take_verdict(of->worker, outcome);
}

void probe_alone(prober *of, const test_case *test, verdict *outcome) {
    g_autofree char *id = case_id(test);
    if (of->worker->served > 0) worker_stop(of->worker);
    run_case(of, test, id, outcome);
}

static answer classify(const prober *of, const test_case *test, const char *id,
                       case_status status) {
    if (status == STATUS_PASS) return ANSWER_PASSES;
    if (status != STATUS_FAIL && status != STATUS_CRASH) return ANSWER_NONE;
    const impl *probed = of->worker->impl;
    const subject about = {test, id, probed->label, NULL,
                           impl_variant(probed, test->settings[SET_LAUNCH])};
    g_autofree evidence *seen = g_new0(evidence, of->rules ? of->rules->len : 0);
    return expectations_note(of->rules, seen, about, status) ? ANSWER_NONE : ANSWER_FAILS;
}

answer probe(prober *of, test_case *candidate) {
    const examiner *knows = examiner_of(candidate->request.op);
    if (!case_repair(candidate) || (knows->is_fair && !knows->is_fair(&candidate->request)))
        return ANSWER_NONE;
    g_autofree char *id = case_id(candidate);
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(of->answers, id, NULL, &known)) return GPOINTER_TO_INT(known);
    if (!probe_has_time(of)) return ANSWER_NONE;
    g_auto(verdict) outcome = {0};
    run_case(of, candidate, id, &outcome);
    const answer found = classify(of, candidate, id, outcome.status);
    g_hash_table_insert(of->answers, g_steal_pointer(&id), GINT_TO_POINTER(found));
    return found;
}

int64_t dimension_get(const test_case *of, int dimension) {
    const form *main = request_main(&of->request);
    if (dimension < DIMENSION_PARAM) return dimension < main->rank ? main->shape[dimension] : -1;
    const char *swept = examiner_of(of->request.op)->swept_param;
    return swept ? (int64_t)request_number(&of->request, swept) : -1;
}

void dimension_set(test_case *of, int dimension, int64_t value) {
    if (dimension < DIMENSION_PARAM) {
        case_main(of)->shape[dimension] = value;
    } else {
        request_set(&of->request, examiner_of(of->request.op)->swept_param, (double)value);
    }
}

/* Opening a run, keeping its counts, and reaching its verdict. */
#include "conformance/run/session.h"

#include "conformance/diagnose/cause.h"
#include "conformance/run/journal.h"

#include <unistd.h>

/* These bound the supervisor's memory, however much fails. */
enum { MOST_KEPT_FAILURES = 200000, KEPT_FOR_ANY_OP = 200, MOST_KEPT_MESSAGES = 1000 };

int64_t tally_failures(const tally *counts) {
    return counts->counts[STATUS_FAIL] + counts->counts[STATUS_CRASH] +
           counts->counts[STATUS_TIMEOUT];
}

int64_t tally_ran(const tally *counts) {
    return counts->counts[STATUS_PASS] + tally_failures(counts);
}

void tally_add(tally *to, const tally *more) {
    for (int status = 0; status < STATUS_COUNT; status++)
        to->counts[status] += more->counts[status];
    to->expected += more->expected;
}

tally impl_run_op_tally(const impl_run *share, int op) {
    tally sum = {0};
    for (int type = 0; type < SEAM_TYPE_COUNT; type++) tally_add(&sum, &share->tallies[op][type]);
    return sum;
}

tally impl_run_tally(const impl_run *share) {
    tally sum = {0};
    for (int op = 0; op < operation_count(); op++) {
        const tally part = impl_run_op_tally(share, op);
        tally_add(&sum, &part);
    }
    return sum;
}

static void failure_clear(failure *failed) {
    g_free(failed->id);
    g_free(failed->message);
}

static void impl_run_init(impl_run *made, const session *run, worker *opened) {
    *made = (impl_run){
        .impl = opened->impl,
        .spare = opened,
        .cases = {.selection = run->selection, .checker = run->setup.checker, .impl = opened->impl},
        .causes = g_ptr_array_new_with_free_func((GDestroyNotify)cause_free),
        .evidence = g_new0(evidence, run->rules ? run->rules->len : 0),
        .finished = g_hash_table_new(NULL, NULL),
    };
    for (int op = 0; op < operation_count(); op++) {
        made->failures[op] = g_array_new(false, false, sizeof(failure));
        g_array_set_clear_func(made->failures[op], (GDestroyNotify)failure_clear);
    }
}

bool session_open(session *run, GPtrArray *impls, GError **error) {
    run->out = -1;
    run->started = g_get_monotonic_time();
    run->problems = g_ptr_array_new_with_free_func(g_free);
    run->notes = g_ptr_array_new_with_free_func(g_free);
    if (!impl_set_open(&run->impl_set, impls, &run->setup, error)) return false;
    run->impl_runs = g_new0(impl_run, run->impl_set.workers->len);
    while (run->impl_set.workers->len > 0) {
        impl_run_init(&run->impl_runs[run->impl_count++], run,
                      g_ptr_array_steal_index(run->impl_set.workers, 0));
    }
    return run->out_path == NULL || journal_open(run, error);
}

static const queued_case *find_listed(const selection *chosen, const char *folder) {
    for (guint i = 0; folder && i < chosen->listed->len; i++) {
        const queued_case *each = &g_array_index(chosen->listed, queued_case, i);
        if (each->folder == folder) return each;
    }
    return NULL;
}

static void keep_failure(session *run, GArray *kept, const queued_case *done,
                         const verdict *outcome, const rule *expected) {
    /* A new failure is always kept among known ones, or nothing would be shown for it. */
    const int64_t room = MOST_KEPT_FAILURES / (expected ? 2 : 1);
    if (run->kept_failures >= room && kept->len >= KEPT_FOR_ANY_OP) return;
    const bool keeps_message = kept->len < MOST_KEPT_MESSAGES || outcome->is_flaky || done->folder;
    const failure added = {
        .id = g_strdup(done->id),
        .message = keeps_message
                       ? g_strndup(outcome->message, kept->len < KEPT_FOR_ANY_OP ? 4096 : 300)
                       : NULL,
        .listed = find_listed(run->selection, done->folder),
        .expected = expected,
        .status = outcome->status,
        .is_flaky = outcome->is_flaky,
    };
    g_array_append_val(kept, added);
    run->kept_failures++;
}

const rule *session_count(session *run, impl_run *by, const queued_case *done,
                          const verdict *outcome) {
    const int op = operation_index(done->test.request.op);
    const subject about = {&done->test, done->id, by->impl->label, NULL,
                           impl_variant(by->impl, done->test.settings[SET_LAUNCH])};
    const rule *expected = expectations_note(run->rules, by->evidence, about, outcome->status);
    tally *counted = &by->tallies[op][request_main(&done->test.request)->type];
    counted->counts[outcome->status]++;
    counted->expected += expected != NULL;
    if (counted->first_rule == NULL) counted->first_rule = expected;
    run->recorded++;
    if (outcome->status == STATUS_SKIPPED && by->reasons[op] == NULL) {
        by->reasons[op] = text_one_line(outcome->message);
    }
    if (outcome->status == STATUS_UNSUPPORTED && by->first_decline == NULL && outcome->message &&
        strcmp(outcome->message, NO_REASON_GIVEN) != 0) {
        by->first_decline = text_one_line(outcome->message);
    }
    if (status_is_failure(outcome->status)) {
        keep_failure(run, by->failures[op], done, outcome, expected);
        run->has_stopped |= run->fails_fast && expected == NULL;
    }
    return expected;
}

/* Whether the run offers every kind of case, so that a rule which meets none is at fault. */
static bool is_whole_suite(const session *run) {
    const selection *chosen = run->selection;
    return (chosen->plan.suite == SUITE_QUICK || chosen->plan.suite == SUITE_STANDARD) &&
           chosen->ops == 0 && chosen->terms->len == 0 && chosen->listed->len == 0 &&
           chosen->plan.shards == 1 && run->setup.checker == NULL;
}

static void weigh_rules(session *run, const impl_run *by) {
    for (guint i = 0; run->rules && i < run->rules->len; i++) {
        const rule *each = run->rules->pdata[i];
        const evidence *seen = &by->evidence[i];
        if (each->requires_support && seen->was_declined && !seen->ran) {
            g_ptr_array_add(run->problems,
                            g_strdup_printf("%s does not support %s, which %s requires on line %d",
                                            by->impl->label, each->text, run->rules_path,
                                            each->line));
        } else if (each->requires_support && !seen->ran && is_whole_suite(run) &&
                   terms_allow_impl(each->terms, by->impl->label)) {
            g_ptr_array_add(
                run->notes,
                g_strdup_printf("%s was tried on no case with %s, which %s requires on line %d",
                                by->impl->label, each->text, run->rules_path, each->line));
        } else if (!each->requires_support && seen->ran && !seen->failed) {
            g_ptr_array_add(run->notes,
                            g_strdup_printf("%s no longer fails %s in this run: see %s, line %d",
                                            by->impl->label, each->text, run->rules_path,
                                            each->line));
        }
    }
}

static char *explain_why_none_ran(const impl_run *share) {
    const tally all = impl_run_tally(share);
    const char *why = all.counts[STATUS_SKIPPED]       ? "every case was skipped or declined"
                      : all.counts[STATUS_UNSUPPORTED] ? "it supports none of the cases"
                                                       : "no case matches the selection";
    GString *text = g_string_new(NULL);
    g_string_printf(text, "no case ran on %s: %s", share->impl->label, why);
    const char *warning = json_object_iter_key(json_object_iter(share->impl->warnings));
    if (warning) g_string_append_printf(text, " (seam: %s)", warning);
    if (share->first_decline && !warning)
        g_string_append_printf(text, " (the first reason: %s)", share->first_decline);
    return g_string_free(text, false);
}

int session_conclude(session *run) {
    int64_t unexpected = 0, ran = 0;
    for (int i = 0; i < run->impl_count; i++) {
        const tally all = impl_run_tally(&run->impl_runs[i]);
        unexpected += tally_failures(&all) - all.expected;
        ran += tally_ran(&all);
        if (!run->has_stopped) weigh_rules(run, &run->impl_runs[i]);
    }
    if (unexpected > 0 || (run->problems->len > 0 && ran > 0)) return 1;
    for (int i = 0; i < run->impl_count; i++) {
        const impl_run *each = &run->impl_runs[i];
        const tally all = impl_run_tally(each);
        if (tally_ran(&all) > 0 || (ran > 0 && !each->impl->is_named)) continue;
        g_ptr_array_add(run->problems, explain_why_none_ran(each));
        return 2;
    }
    return 0;
}

static void impl_run_clear(impl_run *share) {
    g_clear_pointer(&share->spare, worker_free);
    case_iterator_clear(&share->cases);
    for (int op = 0; op < operation_count(); op++) {
        g_array_unref(share->failures[op]);
        g_free(share->reasons[op]);
    }
    g_ptr_array_unref(share->causes);
    g_hash_table_unref(share->finished);
    g_free(share->evidence);
    g_free(share->first_decline);
}

void session_clear(session *run) {
    for (int i = 0; i < run->impl_count; i++) impl_run_clear(&run->impl_runs[i]);
    g_free(run->impl_runs);
    g_free(run->set_aside);
    impl_set_clear(&run->impl_set);
    if (run->problems && run->out >= 0) close(run->out);
    g_clear_pointer(&run->problems, g_ptr_array_unref);
    g_clear_pointer(&run->notes, g_ptr_array_unref);
    g_clear_pointer(&run->rules, g_ptr_array_unref);
}

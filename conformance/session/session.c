/* Opening a run, keeping its counts, and reaching its verdict. */
#include "conformance/session/session.h"

#include "conformance/diagnose/cause.h"
#include "conformance/session/journal.h"

#include <unistd.h>

/* These bound the supervisor's memory, however much fails. */
enum { MOST_KEPT_FAILURES = 200000, KEPT_FOR_ANY_OP = 200, MOST_KEPT_MESSAGES = 1000 };

int64_t tally_failures(const tally *of) {
    return of->counts[STATUS_FAIL] + of->counts[STATUS_CRASH] + of->counts[STATUS_TIMEOUT];
}

int64_t tally_ran(const tally *of) { return of->counts[STATUS_PASS] + tally_failures(of); }

void tally_add(tally *to, const tally *more) {
    for (int status = 0; status < STATUS_COUNT; status++)
        to->counts[status] += more->counts[status];
    to->expected += more->expected;
}

tally lane_op_tally(const lane *of, int op) {
    tally sum = {0};
    for (int type = 0; type < SEAM_TYPE_COUNT; type++) tally_add(&sum, &of->tallies[op][type]);
    return sum;
}

tally lane_tally(const lane *of) {
    tally sum = {0};
    for (int op = 0; op < OP_COUNT; op++) {
        const tally part = lane_op_tally(of, op);
        tally_add(&sum, &part);
    }
    return sum;
}

static void failure_clear(failure *of) {
    g_free(of->id);
    g_free(of->message);
}

static void lane_init(lane *made, const session *of, worker *opened) {
    *made = (lane){
        .impl = opened->impl,
        .spare = opened,
        .feed = {.selection = of->selection, .checker = of->setup.checker, .impl = opened->impl},
        .causes = g_ptr_array_new_with_free_func((GDestroyNotify)cause_free),
        .evidence = g_new0(evidence, of->rules ? of->rules->len : 0),
        .finished = g_hash_table_new(NULL, NULL),
    };
    for (int op = 0; op < OP_COUNT; op++) {
        made->failures[op] = g_array_new(false, false, sizeof(failure));
        g_array_set_clear_func(made->failures[op], (GDestroyNotify)failure_clear);
    }
}

bool session_open(session *of, GPtrArray *impls, GError **error) {
    of->out = -1;
    of->started = g_get_monotonic_time();
    of->problems = g_ptr_array_new_with_free_func(g_free);
    of->notes = g_ptr_array_new_with_free_func(g_free);
    if (!roster_open(&of->roster, impls, &of->setup, error)) return false;
    of->lanes = g_new0(lane, of->roster.workers->len);
    while (of->roster.workers->len > 0) {
        lane_init(&of->lanes[of->lane_count++], of, g_ptr_array_steal_index(of->roster.workers, 0));
    }
    return of->out_path == NULL || journal_open(of, error);
}

static const job *find_listed(const selection *of, const char *folder) {
    for (guint i = 0; folder && i < of->listed->len; i++) {
        const job *each = &g_array_index(of->listed, job, i);
        if (each->folder == folder) return each;
    }
    return NULL;
}

static void keep_failure(session *of, GArray *kept, const job *done, const verdict *outcome,
                         const rule *expected) {
    /* A new failure is always kept among known ones, or nothing would be shown for it. */
    const int64_t room = MOST_KEPT_FAILURES / (expected ? 2 : 1);
    if (of->kept_failures >= room && kept->len >= KEPT_FOR_ANY_OP) return;
    const bool keeps_message = kept->len < MOST_KEPT_MESSAGES || outcome->is_flaky || done->folder;
    const failure added = {
        .id = g_strdup(done->id),
        .message = keeps_message
                       ? g_strndup(outcome->message, kept->len < KEPT_FOR_ANY_OP ? 4096 : 300)
                       : NULL,
        .listed = find_listed(of->selection, done->folder),
        .expected = expected,
        .status = outcome->status,
        .is_flaky = outcome->is_flaky,
    };
    g_array_append_val(kept, added);
    of->kept_failures++;
}

const rule *session_count(session *of, lane *by, const job *done, const verdict *outcome) {
    const int op = signature_index(done->test.request.op);
    const subject about = {&done->test, done->id, by->impl->label, NULL,
                           impl_variant(by->impl, done->test.settings[SET_LAUNCH])};
    const rule *expected = expectations_note(of->rules, by->evidence, about, outcome->status);
    tally *counted = &by->tallies[op][request_main(&done->test.request)->type];
    counted->counts[outcome->status]++;
    counted->expected += expected != NULL;
    if (counted->first_rule == NULL) counted->first_rule = expected;
    of->recorded++;
    if (outcome->status == STATUS_SKIPPED && by->reasons[op] == NULL) {
        by->reasons[op] = text_one_line(outcome->message);
    }
    if (outcome->status == STATUS_UNSUPPORTED && by->first_decline == NULL && outcome->message &&
        strcmp(outcome->message, NO_REASON_GIVEN) != 0) {
        by->first_decline = text_one_line(outcome->message);
    }
    if (status_is_failure(outcome->status)) {
        keep_failure(of, by->failures[op], done, outcome, expected);
        of->has_stopped |= of->fails_fast && expected == NULL;
    }
    return expected;
}

/* Whether the run offers every kind of case, so that a rule which meets none is at fault. */
static bool is_whole_suite(const session *of) {
    const selection *chosen = of->selection;
    return (chosen->plan.suite == SUITE_QUICK || chosen->plan.suite == SUITE_STANDARD) &&
           chosen->ops == 0 && chosen->terms->len == 0 && chosen->listed->len == 0 &&
           chosen->plan.shards == 1 && of->setup.checker == NULL;
}

static void weigh_rules(session *of, const lane *by) {
    for (guint i = 0; of->rules && i < of->rules->len; i++) {
        const rule *each = of->rules->pdata[i];
        const evidence *seen = &by->evidence[i];
        if (each->requires_support && seen->was_declined && !seen->ran) {
            g_ptr_array_add(of->problems,
                            g_strdup_printf("%s does not support %s, which %s requires on line %d",
                                            by->impl->label, each->text, of->rules_path,
                                            each->line));
        } else if (each->requires_support && !seen->ran && is_whole_suite(of) &&
                   terms_allow_impl(each->terms, by->impl->label)) {
            g_ptr_array_add(
                of->notes,
                g_strdup_printf("%s was tried on no case with %s, which %s requires on line %d",
                                by->impl->label, each->text, of->rules_path, each->line));
        } else if (!each->requires_support && seen->ran && !seen->failed) {
            g_ptr_array_add(of->notes,
                            g_strdup_printf("%s no longer fails %s in this run: see %s, line %d",
                                            by->impl->label, each->text, of->rules_path,
                                            each->line));
        }
    }
}

static char *explain_why_none_ran(const lane *of) {
    const tally all = lane_tally(of);
    const char *why = all.counts[STATUS_SKIPPED]       ? "every case was skipped or declined"
                      : all.counts[STATUS_UNSUPPORTED] ? "it supports none of the cases"
                                                       : "no case matches the selection";
    GString *text = g_string_new(NULL);
    g_string_printf(text, "no case ran on %s: %s", of->impl->label, why);
    if (of->first_decline)
        g_string_append_printf(text, " (the first reason: %s)", of->first_decline);
    return g_string_free(text, false);
}

int session_conclude(session *of) {
    int64_t unexpected = 0, ran = 0;
    for (int i = 0; i < of->lane_count; i++) {
        const tally all = lane_tally(&of->lanes[i]);
        unexpected += tally_failures(&all) - all.expected;
        ran += tally_ran(&all);
        if (!of->has_stopped) weigh_rules(of, &of->lanes[i]);
    }
    if (unexpected > 0 || (of->problems->len > 0 && ran > 0)) return 1;
    for (int i = 0; i < of->lane_count; i++) {
        const lane *each = &of->lanes[i];
        const tally all = lane_tally(each);
        if (tally_ran(&all) > 0 || (ran > 0 && !each->impl->is_named)) continue;
        g_ptr_array_add(of->problems, explain_why_none_ran(each));
        return 2;
    }
    return 0;
}

static void lane_clear(lane *of) {
    g_clear_pointer(&of->spare, worker_free);
    feed_clear(&of->feed);
    for (int op = 0; op < OP_COUNT; op++) {
        g_array_unref(of->failures[op]);
        g_free(of->reasons[op]);
    }
    g_ptr_array_unref(of->causes);
    g_hash_table_unref(of->finished);
    g_free(of->evidence);
    g_free(of->first_decline);
}

void session_clear(session *of) {
    for (int i = 0; i < of->lane_count; i++) lane_clear(&of->lanes[i]);
    g_free(of->lanes);
    g_free(of->set_aside);
    roster_clear(&of->roster);
    if (of->problems && of->out >= 0) close(of->out);
    g_clear_pointer(&of->problems, g_ptr_array_unref);
    g_clear_pointer(&of->notes, g_ptr_array_unref);
    g_clear_pointer(&of->rules, g_ptr_array_unref);
}

/* Brings what a run has shown to harness/core/conclusion.h, which decides. */
#include "conformance/run/journal.h"
#include "harness/core/machine.h"
#include "harness/supervisor/definition_files.h"

#include <inttypes.h>

/* Whether the run offers every kind of case, so that a rule which meets none is at fault. */
static bool is_whole_suite(const session *run) {
    const selection *chosen = run->selection;
    return (chosen->plan.suite == SUITE_QUICK || chosen->plan.suite == SUITE_STANDARD) &&
           chosen->ops == defined_operations() && chosen->plan.rule == NULL &&
           chosen->terms->len == 0 && chosen->listed->len == 0 && chosen->plan.shards == 1 &&
           run->setup.checker == NULL && !run->ran_out_of_time;
}

static char *describe_requirement(const session *run, const impl_run *by, const rule *required) {
    return g_strdup_printf("%s does not support %s, which %s requires on line %d", by->impl->label,
                           required->text, run->rules_path, required->line);
}

static void weigh_requirement(session *run, const impl_run *by, const rule *required,
                              const evidence *seen) {
    g_autofree char *unmet = describe_requirement(run, by, required);
    if (evidence_lacks_support(seen) && run->ran_out_of_time) {
        sentence_add(run->conclusion.gaps, "%s" UNMET_IN_BUDGET, unmet);
    } else if (evidence_lacks_support(seen)) {
        sentence_add(run->conclusion.problems, "%s%s", unmet,
                     seen->was_skipped ? ": the cases that it accepts were skipped"
                     : seen->ran       ? ": only empty cases ran"
                                       : "");
    } else if (!seen->ran && is_whole_suite(run) &&
               terms_allow_impl(required->terms, by->impl->label)) {
        sentence_add(run->notes, "%s was tried on no case with %s, which %s requires on line %d",
                     by->impl->label, required->text, run->rules_path, required->line);
    }
}

static void weigh_rules(session *run, const impl_run *by) {
    for (guint i = 0; run->rules && i < run->rules->len; i++) {
        const rule *each = run->rules->pdata[i];
        const evidence *seen = &by->evidence[i];
        if (each->requires_support) {
            weigh_requirement(run, by, each, seen);
        } else if (seen->ran && !seen->failed) {
            g_ptr_array_add(run->notes,
                            g_strdup_printf("%s no longer fails %s in this run: see %s, line %d",
                                            by->impl->label, each->text, run->rules_path,
                                            each->line));
        }
    }
}

static bool was_offered(const session *run, guint index) {
    for (const impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        if (by->evidence[index].ran || evidence_lacks_support(&by->evidence[index])) return true;
    }
    return false;
}

/* A misspelt `impl`, or a narrow selection, must not turn a requirement off in silence. */
static void warn_of_idle_requirements(session *run) {
    const rule *first = NULL;
    int count = 0;
    for (guint i = 0; run->rules && i < run->rules->len; i++) {
        const rule *each = run->rules->pdata[i];
        if (each->requires_support && !was_offered(run, i) && count++ == 0) first = each;
    }
    if (first == NULL || run->selection->plan.shards > 1) return;
    sentence_add(run->conclusion.warnings[WARNING_RUN],
                 "%d requirement%s of %s met no case of this run, such as `%s` on line %d", count,
                 count == 1 ? "" : "s", run->rules_path, first->text, first->line);
}

json_t *journal_refuted_problems(const session *run) {
    json_t *refuted = json_array();
    for (const impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        for (guint i = 0; run->rules && i < run->rules->len; i++) {
            const rule *each = run->rules->pdata[i];
            if (!each->requires_support || !by->evidence[i].ran_nonempty) continue;
            g_autofree char *unmet = describe_requirement(run, by, each);
            json_array_append_new(refuted, json_text(unmet));
        }
    }
    return refuted;
}

/* A misspelt function, or a `supports` that forgot an operation, must not hide behind the rest. */
static void warn_if_declined(session *run, const impl_run *by, int op) {
    const selection *chosen = run->selection;
    const coverage *covered = &by->coverage[op];
    const char *reason = covered->decline_reason;
    const tally all = impl_run_tally(by);
    const bool has_function = by->impl->is_python && operation_at(op)->classic &&
                              !(reason && g_str_has_prefix(reason, NO_FUNCTION_REASON));
    const bool is_wanted = chosen->ops >> op & 1 || (has_function && chosen->terms->len == 0);
    if (!is_wanted || !by->impl->is_named || chosen->plan.shards > 1 || tally_ran(&all) == 0 ||
        covered->tally.counts[STATUS_UNSUPPORTED] < tally_offered(&covered->tally)) {
        return;
    }
    sentence_add(run->conclusion.warnings[WARNING_RUN],
                 "%s %s went unchecked: every case was declined%s%s%s", covered->impl, covered->op,
                 reason ? " (" : "", reason ? reason : "", reason ? ")" : "");
}

static void warn_if_listed_cases_declined(session *run, const impl_run *by) {
    const tally all = impl_run_tally(by);
    if (run->selection->listed->len == 0 || !by->impl->is_named || tally_ran(&all) == 0 ||
        all.counts[STATUS_UNSUPPORTED] == 0) {
        return;
    }
    sentence_add(run->conclusion.warnings[WARNING_RUN],
                 "%s declined %" PRId64 " of the cases or vectors that were named", by->impl->label,
                 all.counts[STATUS_UNSUPPORTED]);
}

static void take_evidence(session *run, const impl_run *by) {
    conclusion *reached = &run->conclusion;
    warn_if_listed_cases_declined(run, by);
    for (int op = 0; op < operation_count(); op++) {
        if (tally_offered(&by->coverage[op].tally) > 0) {
            g_array_append_val(reached->coverage, by->coverage[op]);
            warn_if_declined(run, by, op);
        } else if (run->ran_out_of_time && case_iterator_has_op(&by->cases, op) &&
                   run->selection->listed->len == 0) {
            sentence_add(reached->warnings[WARNING_RUN],
                         "%s %s: the time budget ended before any of its cases", by->impl->label,
                         operation_at(op)->name);
        }
    }
    const char *warning = NULL;
    const json_t *unused = NULL;
    json_object_foreach(by->impl->warnings, warning, unused) {
        sentence_add(reached->warnings[WARNING_PLUGIN], "%s: %s", by->impl->label, warning);
    }
}

static void add_notes(session *run) {
    g_autofree char *limit = machine_describe_address_limit();
    if (limit) sentence_add(run->notes, "this ran under %s", limit);
    if (run->resumed > 0) {
        sentence_add(run->notes,
                     "kept %" PRId64 " verdicts of this build from %s, and added %" PRId64,
                     run->resumed, run->out_path, run->recorded - run->resumed);
    }
    if (run->spared >= 0)
        sentence_add(run->notes, "no case ran, so %s still holds the earlier run", run->out_path);
}

void session_conclude(session *run, const char *broken_off) {
    conclusion *reached = &run->conclusion;
    const bool is_finished = broken_off == NULL && !run->has_stopped;
    for (guint i = 0; i < run->selection->warnings->len; i++)
        sentence_add(reached->warnings[WARNING_RUN], "%s",
                     (char *)run->selection->warnings->pdata[i]);
    if (slack_override() > 1) {
        sentence_add(reached->warnings[WARNING_RUN], "--slack made the allowance %g times as wide",
                     slack_override());
    }
    if (broken_off) sentence_add(reached->gaps, "%s", broken_off);
    reached->ran_out_of_time = run->ran_out_of_time;
    if (run->ran_out_of_time) {
        sentence_add(reached->warnings[WARNING_RUN],
                     "the time budget ended the run, and left cases unrun%s",
                     run->out_path ? ": --resume goes on with them" : "");
    }
    for (int i = 0; i < run->impl_count; i++) {
        take_evidence(run, &run->impl_runs[i]);
        if (is_finished) weigh_rules(run, &run->impl_runs[i]);
    }
    if (is_finished) warn_of_idle_requirements(run);
    add_notes(run);
    g_autoptr(json_t) header = journal_header(run);
    conclusion_weigh(reached, header, is_finished && run->selection->plan.shards == 1);
    if (broken_off)
        reached->state = RUN_NOT_CHECKED; /* whatever it found, it did not do as asked */
}

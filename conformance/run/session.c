/* Opening a run, and keeping its counts. */
#include "conformance/run/session.h"

#include "conformance/diagnose/cause.h"
#include "conformance/run/journal.h"
#include "harness/cases/dimension.h"

#include <unistd.h>

/* These bound the supervisor's memory, however much fails. */
enum { MOST_KEPT_FAILURES = 200000, KEPT_FOR_ANY_OP = 200, MOST_KEPT_MESSAGES = 1000 };

tally impl_run_op_tally(const impl_run *share, int op) { return share->coverage[op].tally; }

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
        .postponed = g_array_new(false, false, sizeof(queued_case)),
    };
    for (int op = 0; op < operation_count(); op++) {
        const operation *each = operation_at(op);
        made->coverage[op] =
            (coverage){.impl = g_intern_string(opened->impl->label),
                       .op = g_intern_string(each->name),
                       .declared_types = operation_input(each, each->main_input)->types,
                       .claims_types = each->warns_of_unchecked_types};
        made->passes[op] = g_ptr_array_new_with_free_func(g_free);
        made->failures[op] = g_array_new(false, false, sizeof(failure));
        g_array_set_clear_func(made->failures[op], (GDestroyNotify)failure_clear);
    }
}

bool session_open(session *run, GPtrArray *impls, GError **error) {
    run->out = run->spared = -1;
    run->started = g_get_monotonic_time();
    run->conclusion = conclusion_new();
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

bool session_find_case(const session *run, const char *id, queued_case *found) {
    for (guint i = 0; i < run->selection->listed->len; i++) {
        *found = g_array_index(run->selection->listed, queued_case, i);
        if (strcmp(found->id, id) == 0) return true;
    }
    *found = (queued_case){.id = (char *)id};
    return case_parse(id, &found->test, NULL);
}

subject session_subject(const impl_run *by, const queued_case *done) {
    return (subject){&done->test, done->id, by->impl->label, NULL,
                     impl_variant(by->impl, done->test.settings[SET_LAUNCH])};
}

static void cover_extents(coverage *covered, const test_case *test) {
    for (int dimension = 0; dimension < DIMENSION_COUNT; dimension++) {
        const int64_t extent = dimension_get(test, dimension);
        if (extent >= 0) coverage_add_extent(covered, dimension_name(test, dimension), extent);
    }
}

const rule *session_count(session *run, impl_run *by, const queued_case *done,
                          const verdict *outcome) {
    const int op = operation_index(done->test.request.op);
    const tensor_desc *main = request_main(&done->test.request);
    covered_case counted = {.status = outcome->status,
                            .message = outcome->message,
                            .type = main->type,
                            .rank = main->rank,
                            .elements = case_size(&done->test),
                            .is_weak = outcome->is_weak,
                            .is_empty = has_empty_dimension(&done->test)};
    const rule *expected =
        expectations_note(run->rules, by->evidence, session_subject(by, done), outcome->status);
    counted.is_expected = expected != NULL;
    tally_count(&by->tallies[op][main->type], &counted);
    coverage_count(&by->coverage[op], &counted);
    if (by->first_rules[op][main->type] == NULL) by->first_rules[op][main->type] = expected;
    run->recorded++;
    if (outcome->status == STATUS_PASS) {
        cover_extents(&by->coverage[op], &done->test);
        if (run->keeps_passes) g_ptr_array_add(by->passes[op], g_strdup(done->id));
    }
    if (!status_is_failure(outcome->status)) return expected;
    keep_failure(run, by->failures[op], done, outcome, expected);
    if (expected) return expected;
    run->has_stopped |= run->fails_fast;
    if (run->on_first_failure) run->on_first_failure(by, done, outcome);
    run->on_first_failure = NULL;
    return NULL;
}

static void impl_run_clear(impl_run *share) {
    g_clear_pointer(&share->spare, worker_free);
    case_iterator_clear(&share->cases);
    for (int op = 0; op < operation_count(); op++) {
        g_array_unref(share->failures[op]);
        g_ptr_array_unref(share->passes[op]);
    }
    for (guint i = 0; i < share->postponed->len; i++)
        g_free(g_array_index(share->postponed, queued_case, i).id);
    g_array_unref(share->postponed);
    g_ptr_array_unref(share->causes);
    g_hash_table_unref(share->finished);
    g_free(share->evidence);
}

void session_clear(session *run) {
    for (int i = 0; i < run->impl_count; i++) impl_run_clear(&run->impl_runs[i]);
    g_free(run->impl_runs);
    g_free(run->set_aside);
    g_free(run->blame);
    impl_set_clear(&run->impl_set);
    if (run->notes && run->out >= 0) close(run->out);
    if (run->notes && run->spared >= 0) close(run->spared);
    conclusion_clear(&run->conclusion);
    g_clear_pointer(&run->notes, g_ptr_array_unref);
    g_clear_pointer(&run->rules, g_ptr_array_unref);
}

/* Keeps `jobs` workers busy until every implementation is drained. */
#include "conformance/run/journal.h"
#include "conformance/serve.h"

/* A crash costs two fresh processes and a hang costs its timeout. An operation is given up after
 * this many crashes with no pass between them, or this many in all. */
enum { MOST_RECENT_CRASHES = 32, MOST_CRASHES = 400, HANG_SECONDS_PER_CRASH = 3 };

/* A worker that is killed more often than this is not the victim of an accident. */
enum { MOST_FORGIVEN_KILLS = 8 };

typedef struct worker_slot {
    impl_run *impl_run;
    queued_case current;
    char *previous_id;   /* the case before, in the same process */
    verdict unconfirmed; /* a crash that is being tried alone */
    int64_t sent;
} worker_slot;

typedef struct schedule {
    session *session;
    worker_slot *slots;
    worker **workers;
    int forgiven_kills;
} schedule;

/* Its crashes count against the operation, unless it is a known failure. */
static bool record(session *run, impl_run *by, const queued_case *done, const verdict *outcome,
                   int crash_counts, GError **error) {
    const rule *expected = session_count(run, by, done, outcome);
    const int op = operation_index(done->test.request.op);
    if (outcome->status == STATUS_PASS || expected) by->recent_crash_counts[op] = 0;
    if (expected == NULL) {
        by->crash_counts[op] += crash_counts;
        by->recent_crash_counts[op] += crash_counts;
    }
    if (run->on_progress) run->on_progress(run);
    return run->out < 0 || journal_add_case(run, by, done, outcome, expected, error);
}

static bool has_given_up(const impl_run *share, int op) {
    /* What has never passed anything is given less patience with each operation that it fails. */
    int given_up = 0;
    for (int other = 0; other < operation_count(); other++) {
        given_up += other != op && share->recent_crash_counts[other] >= MOST_RECENT_CRASHES / 8;
    }
    const bool is_hopeless = given_up > 0 && impl_run_tally(share).counts[STATUS_PASS] == 0;
    return share->crash_counts[op] >= MOST_CRASHES ||
           share->recent_crash_counts[op] >= MOST_RECENT_CRASHES / (is_hopeless ? 8 : 1);
}

/* False when the implementation has no more, or with `error` set. */
static bool next_case(session *run, impl_run *from, worker *idle, queued_case *next,
                      GError **error) {
    if (from->postponed->len > 0) {
        *next = g_array_index(from->postponed, queued_case, 0);
        g_array_remove_index(from->postponed, 0);
        return true;
    }
    while (!from->is_drained && !interrupt_arrived() &&
           case_iterator_next(&from->cases, idle, next)) {
        const bool is_finished = journal_has(from, next->id);
        if (!is_finished && !has_given_up(from, operation_index(next->test.request.op)))
            return true;
        const verdict skipped = {.status = STATUS_SKIPPED,
                                 .message = "given up after many crashes or hangs"};
        const bool is_recorded = is_finished || record(run, from, next, &skipped, 0, error);
        g_clear_pointer(&next->id, g_free);
        if (!is_recorded) return false;
    }
    from->is_drained = true;
    run->ran_out_of_time |= from->cases.has_run_out_of_time;
    return false;
}

static bool send_case(worker_slot *at, worker *to, GError **error) {
    if (!to->is_open) g_clear_pointer(&at->previous_id, g_free);
    if (!worker_open(to, error)) return prefix_error(error, "cannot go on: ");
    const queued_case *sent = &at->current;
    at->sent = g_get_monotonic_time();
    worker_send(to, sent->folder ? ask_vector(sent->folder) : ask_case(sent->id),
                case_load(&sent->test));
    return true;
}

/* A GPU in exclusive-process mode admits one worker. So if this one cannot open, the idle ones make
 * way, and failing that its case is left to a busy one. */
static bool send_or_postpone(schedule *state, int index, GError **error) {
    session *run = state->session;
    worker_slot *at = &state->slots[index];
    if (send_case(at, state->workers[index], error)) return true;
    bool has_idle = false, has_busy = false;
    for (int i = 0; i < run->jobs; i++) has_busy |= state->workers[i] && state->workers[i]->is_busy;
    for (impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        has_idle |= by->spare && by->spare->is_open;
        if (by->spare) worker_stop(by->spare);
    }
    if (interrupt_arrived() || !(has_idle || has_busy)) return false;
    if (!has_idle) {
        sentence_add(run->notes,
                     "fewer workers ran than --jobs allows, as one more could not open: %s",
                     strchr((*error)->message, ':') + 2);
    }
    g_clear_error(error);
    if (has_idle) return send_or_postpone(state, index, error);
    g_array_append_val(at->impl_run->postponed, at->current);
    at->current.id = NULL;
    g_clear_pointer(&state->workers[index], worker_free);
    return true;
}

static void retire(session *run, worker **retired) {
    g_autoptr(GError) error = NULL;
    if (*retired && !worker_close(*retired, &error)) {
        g_autofree char *problem = text_one_line(error->message);
        sentence_add(run->conclusion.problems, "%s", problem);
    }
    g_clear_pointer(retired, worker_free);
}

/* The plan hangs on what the plug-in answers, so it waits for a worker that can open. False if a
 * busy one is in the way, which will come to this implementation when it is done. */
static bool make_way_for(schedule *state, worker *wanted) {
    session *run = state->session;
    if (run->selection->listed->len > 0 || worker_open(wanted, NULL)) return true;
    for (impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        if (by->spare) worker_stop(by->spare);
    }
    bool has_busy = false;
    for (int i = 0; i < run->jobs; i++) has_busy |= state->workers[i] && state->workers[i]->is_busy;
    return !has_busy || worker_open(wanted, NULL);
}

/* Gives a worker slot its next case, moving it to another implementation if need be. */
static bool refill(schedule *state, int index, GError **error) {
    session *run = state->session;
    worker_slot *at = &state->slots[index];
    for (int tried = 0; tried < run->impl_count && !run->has_stopped; tried++) {
        worker **own = &state->workers[index];
        if (*own == NULL) *own = g_steal_pointer(&at->impl_run->spare);
        if (*own == NULL) *own = worker_new(at->impl_run->impl, &run->setup);
        if (at->impl_run->cases.step == 0 && !make_way_for(state, *own)) {
            g_clear_pointer(own, worker_free);
            return true;
        }
        if (next_case(run, at->impl_run, *own, &at->current, error))
            return send_or_postpone(state, index, error);
        if (*error) return false;
        retire(run, &state->workers[index]);
        g_clear_pointer(&at->previous_id, g_free);
        at->impl_run = &run->impl_runs[(at->impl_run - run->impl_runs + 1) % run->impl_count];
    }
    return true;
}

/* Holds a crash back while its case runs again in a fresh process. */
static bool try_alone(session *run, worker_slot *at, worker *in, verdict *crash, GError **error) {
    at->unconfirmed = *crash;
    *crash = (verdict){0};
    char *previous_id = g_steal_pointer(&at->previous_id); /* which send_case would forget */
    const bool is_sent = send_case(at, in, error);
    at->previous_id = previous_id;
    if (!is_sent) record(run, at->impl_run, &at->current, &at->unconfirmed, 0, NULL);
    return is_sent;
}

/* A crash that does not repeat alone is still a failure, but perhaps of the case before. */
static void settle_crash(schedule *state, const worker_slot *at, verdict *alone) {
    if (status_is_failure(alone->status)) return;
    if (at->unconfirmed.was_killed && state->forgiven_kills++ < MOST_FORGIVEN_KILLS) {
        sentence_add(
            state->session->conclusion.warnings[WARNING_RUN],
            "a worker of %s %s, by another process or for lack of memory; its case was run again",
            at->impl_run->impl->label, at->unconfirmed.message);
        return;
    }
    verdict_set(alone, STATUS_CRASH, "%s, but not when run alone%s%s", at->unconfirmed.message,
                at->previous_id ? "; the case before it was " : "",
                at->previous_id ? at->previous_id : "");
    alone->is_flaky = true;
}

static int crash_weight(const worker *from, const verdict *outcome) {
    if (from->is_open && !outcome->is_flaky) return 0;
    return outcome->status == STATUS_TIMEOUT ? 2 + (int)(from->allowance / HANG_SECONDS_PER_CRASH)
                                             : 1;
}

/* False if the outcome says nothing about the implementation, and no later one would. */
static bool check_grounds(session *run, const worker_slot *at, const verdict *outcome,
                          GError **error) {
    const impl *tested = at->impl_run->impl;
    if (tested->edited) {
        return set_error(
            error,
            "%s changed during the run, so its verdicts would be of two builds: run it again",
            tested->edited);
    }
    if (outcome->blames_reference && !outcome->was_killed) {
        run->blame = g_strdup_printf(
            "the reference of %s went wrong on %s, so %s was not checked: %s",
            at->current.test.request.op->name, at->current.id, tested->label, outcome->message);
    } else if (outcome->blames_machine) {
        run->blame =
            g_strdup_printf("not even %s can run here: %s", at->current.id, outcome->message);
    }
    return run->blame == NULL || set_error(error, "%s", run->blame);
}

static bool take_outcome(schedule *state, int index, GError **error) {
    worker_slot *at = &state->slots[index];
    worker *from = state->workers[index];
    g_auto(verdict) outcome = {0};
    worker_take_verdict(from, &outcome);
    coverage *covered = &at->impl_run->coverage[operation_index(at->current.test.request.op)];
    covered->seconds += (double)(g_get_monotonic_time() - at->sent) / G_USEC_PER_SEC;
    if (at->unconfirmed.status == STATUS_CRASH) {
        outcome.was_killed = false; /* twice is no accident */
        if (!check_grounds(state->session, at, &outcome, error)) return false;
        settle_crash(state, at, &outcome);
        verdict_clear(&at->unconfirmed);
    } else if (!check_grounds(state->session, at, &outcome, error)) {
        return false;
    } else if (outcome.status == STATUS_CRASH && !outcome.is_understood) {
        return try_alone(state->session, at, from, &outcome, error);
    }
    if (!record(state->session, at->impl_run, &at->current, &outcome, crash_weight(from, &outcome),
                error))
        return false;
    g_free(at->previous_id);
    at->previous_id = g_steal_pointer(&at->current.id);
    return refill(state, index, error);
}

static bool run_to_end(schedule *state, GError **error) {
    session *run = state->session;
    for (int i = 0; i < run->jobs; i++) {
        state->slots[i].impl_run = &run->impl_runs[i % run->impl_count];
        if (!refill(state, i, error)) return false;
    }
    for (worker *ready; !run->has_stopped && (ready = worker_wait(state->workers, run->jobs));) {
        int index = 0;
        while (state->workers[index] != ready) index++;
        if (!take_outcome(state, index, error)) return false;
    }
    for (int i = 0; i < run->impl_count && !interrupt_arrived(); i++)
        retire(run, &run->impl_runs[i].spare);
    return true;
}

bool session_run(session *run, GError **error) {
    g_autofree worker_slot *slots = g_new0(worker_slot, run->jobs);
    g_autofree worker **workers = g_new0(worker *, run->jobs);
    schedule state = {run, slots, workers, 0};
    const bool is_finished = run_to_end(&state, error);
    for (int i = 0; i < run->jobs; i++) {
        g_clear_pointer(&workers[i], worker_free);
        g_free(slots[i].current.id);
        g_free(slots[i].previous_id);
        verdict_clear(&slots[i].unconfirmed);
    }
    if (!interrupt_arrived()) return is_finished;
    g_clear_pointer(&run->blame, g_free);
    g_clear_error(error);
    return set_error(error, "interrupted%s", run->out_path ? "; add --resume to go on" : "");
}

/* Keeps `jobs` workers busy until every lane is drained. */
#include "conformance/serve.h"
#include "conformance/session/journal.h"

/* A crash costs two fresh processes and a hang costs its timeout. An operation is given up after
 * this many strikes with no pass between them, or this many in all. */
enum { MOST_RECENT_STRIKES = 32, MOST_STRIKES = 400, SECONDS_PER_STRIKE = 3 };

typedef struct seat {
    lane *lane;
    job job;
    char *previous_id;   /* the case before, in the same process */
    verdict unconfirmed; /* a crash that is being tried alone */
} seat;

typedef struct schedule {
    session *session;
    seat *seats;
    worker **workers;
} schedule;

/* Its strikes count against the operation, unless it is a known failure. */
static bool record(session *of, lane *by, const job *done, const verdict *outcome, int strikes,
                   GError **error) {
    const rule *expected = session_count(of, by, done, outcome);
    const int op = signature_index(done->test.request.op);
    if (outcome->status == STATUS_PASS || expected) by->recent_strikes[op] = 0;
    if (expected == NULL) {
        by->strikes[op] += strikes;
        by->recent_strikes[op] += strikes;
    }
    if (of->on_progress) of->on_progress(of);
    return of->out < 0 || journal_add_case(of, by, done, outcome, expected, error);
}

static bool has_given_up(const lane *of, int op) {
    /* What has never passed anything is given less patience with each operation that it fails. */
    int given_up = 0;
    for (int other = 0; other < OP_COUNT; other++) {
        given_up += other != op && of->recent_strikes[other] >= MOST_RECENT_STRIKES / 8;
    }
    const bool is_hopeless = given_up > 0 && lane_tally(of).counts[STATUS_PASS] == 0;
    return of->strikes[op] >= MOST_STRIKES ||
           of->recent_strikes[op] >= MOST_RECENT_STRIKES / (is_hopeless ? 8 : 1);
}

/* False when the lane has no more, or with `error` set. */
static bool next_job(session *of, lane *from, job *next, GError **error) {
    while (!from->is_drained && !interrupt_arrived() && feed_next(&from->feed, next)) {
        const bool is_finished = journal_has(from, next->id);
        if (!is_finished && !has_given_up(from, signature_index(next->test.request.op)))
            return true;
        const verdict skipped = {.status = STATUS_SKIPPED,
                                 .message = "given up after many crashes or hangs"};
        const bool is_recorded = is_finished || record(of, from, next, &skipped, 0, error);
        g_clear_pointer(&next->id, g_free);
        if (!is_recorded) return false;
    }
    from->is_drained = true;
    return false;
}

static bool send_job(seat *at, worker *to, GError **error) {
    if (!to->is_open) g_clear_pointer(&at->previous_id, g_free);
    if (!worker_open(to, error)) return prefix_error(error, "cannot go on: ");
    const job *sent = &at->job;
    worker_send(to, sent->folder ? ask_vector(sent->folder) : ask_case(sent->id),
                case_size(&sent->test));
    return true;
}

static void retire(session *of, worker **retired) {
    g_autoptr(GError) error = NULL;
    if (*retired && !worker_close(*retired, &error)) {
        g_autofree char *problem = text_one_line(error->message);
        if (!g_ptr_array_find_with_equal_func(of->problems, problem, g_str_equal, NULL)) {
            g_ptr_array_add(of->problems, g_steal_pointer(&problem));
        }
    }
    g_clear_pointer(retired, worker_free);
}

/* Gives a seat its next job, moving it to another lane if need be. */
static bool refill(schedule *of, int index, GError **error) {
    session *run = of->session;
    seat *at = &of->seats[index];
    for (int tried = 0; tried < run->lane_count && !run->has_stopped; tried++) {
        if (next_job(run, at->lane, &at->job, error)) {
            if (of->workers[index] == NULL) of->workers[index] = g_steal_pointer(&at->lane->spare);
            if (of->workers[index] == NULL)
                of->workers[index] = worker_new(at->lane->impl, &run->setup);
            return send_job(at, of->workers[index], error);
        }
        if (*error) return false;
        retire(run, &of->workers[index]);
        g_clear_pointer(&at->previous_id, g_free);
        at->lane = &run->lanes[(at->lane - run->lanes + 1) % run->lane_count];
    }
    return true;
}

/* Holds a crash back while its case runs again in a fresh process. */
static bool try_alone(session *of, seat *at, worker *in, verdict *crash, GError **error) {
    at->unconfirmed = *crash;
    *crash = (verdict){0};
    char *previous_id = g_steal_pointer(&at->previous_id); /* which send_job would forget */
    const bool is_sent = send_job(at, in, error);
    at->previous_id = previous_id;
    if (!is_sent) record(of, at->lane, &at->job, &at->unconfirmed, 0, NULL);
    return is_sent;
}

/* A crash that does not repeat alone is still a failure, but perhaps of the case before. */
static void settle_crash(const seat *at, verdict *alone) {
    if (status_is_failure(alone->status)) return;
    verdict_set(alone, STATUS_CRASH, "%s, but not when run alone%s%s", at->unconfirmed.message,
                at->previous_id ? "; the case before it was " : "",
                at->previous_id ? at->previous_id : "");
    alone->is_flaky = true;
}

static int count_strikes(const worker *from, const verdict *outcome) {
    if (from->is_open && outcome->status != STATUS_CRASH) return 0;
    return outcome->status == STATUS_TIMEOUT ? 2 + (int)(from->allowance / SECONDS_PER_STRIKE) : 1;
}

static bool take_outcome(schedule *of, int index, GError **error) {
    seat *at = &of->seats[index];
    worker *from = of->workers[index];
    g_auto(verdict) outcome = {0};
    worker_take_verdict(from, &outcome);
    if (at->unconfirmed.status == STATUS_CRASH) {
        settle_crash(at, &outcome);
        verdict_clear(&at->unconfirmed);
    } else if (outcome.status == STATUS_CRASH) {
        return try_alone(of->session, at, from, &outcome, error);
    }
    if (!record(of->session, at->lane, &at->job, &outcome, count_strikes(from, &outcome), error))
        return false;
    g_free(at->previous_id);
    at->previous_id = g_steal_pointer(&at->job.id);
    return refill(of, index, error);
}

/* Asks what the plug-in declines, so that the plan can add cases that it accepts. If it crashes or
 * hangs here it gets the plain plan, whose cases will show that. */
static void take_surveys(const session *of, lane *by) {
    const selection *chosen = of->selection;
    if (chosen->listed->len > 0 || chosen->plan.suite == SUITE_HUGE) return;
    for (int op = 0; op < OP_COUNT; op++) {
        if (!selection_has_op(chosen, op)) continue;
        if (!worker_open(by->spare, NULL)) return;
        if (worker_call(by->spare, ask_survey(signatures[op]), 0)) {
            by->feed.surveys[op] = json_incref(json_object_get(by->spare->reply, "survey"));
        } else if (by->spare->mishap.status != STATUS_CRASH) {
            return;
        }
    }
}

static bool run_to_end(schedule *of, GError **error) {
    session *run = of->session;
    for (int i = 0; i < run->lane_count; i++) take_surveys(run, &run->lanes[i]);
    for (int i = 0; i < run->jobs; i++) {
        of->seats[i].lane = &run->lanes[i % run->lane_count];
        if (!refill(of, i, error)) return false;
    }
    for (worker *ready; !run->has_stopped && (ready = worker_wait(of->workers, run->jobs));) {
        int index = 0;
        while (of->workers[index] != ready) index++;
        if (!take_outcome(of, index, error)) return false;
    }
    for (int i = 0; i < run->lane_count && !interrupt_arrived(); i++)
        retire(run, &run->lanes[i].spare);
    return true;
}

bool session_run(session *of, GError **error) {
    g_autofree seat *seats = g_new0(seat, of->jobs);
    g_autofree worker **workers = g_new0(worker *, of->jobs);
    schedule state = {of, seats, workers};
    const bool is_finished = run_to_end(&state, error);
    for (int i = 0; i < of->jobs; i++) {
        g_clear_pointer(&workers[i], worker_free);
        g_free(seats[i].job.id);
        g_free(seats[i].previous_id);
        verdict_clear(&seats[i].unconfirmed);
    }
    if (!interrupt_arrived()) return is_finished;
    g_clear_error(error);
    return set_error(error, "interrupted%s", of->out_path ? "; add --resume to go on" : "");
}

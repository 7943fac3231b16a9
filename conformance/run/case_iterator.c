#include "conformance/run/session.h"
#include "harness/core/random.h"

/* However short the budget, an operation gets these cases that the plug-in will take, and one more.
 */
enum { FIRST_CASES = 2 };

bool case_iterator_has_op(const case_iterator *cases, int op) {
    return selection_has_op(cases->selection, op) &&
           !(cases->impl && impl_leaves_out(cases->impl, op));
}

static int op_count(const case_iterator *cases) {
    int count = 0;
    for (int op = 0; op < operation_count(); op++) count += case_iterator_has_op(cases, op);
    return count;
}

static bool is_wanted(const case_iterator *cases, const queued_case *next) {
    const subject about = {
        .test = &next->test,
        .id = next->id,
        .impl = cases->impl ? cases->impl->label : NULL,
        .variant = cases->impl ? impl_variant(cases->impl, next->test.settings[SET_LAUNCH]) : NULL,
    };
    return terms_hold(cases->selection->terms, &about);
}

static bool next_listed(case_iterator *cases, queued_case *next) {
    const selection *chosen = cases->selection;
    while (cases->next < chosen->listed->len) {
        const guint index = cases->next++;
        const queued_case *each = &g_array_index(chosen->listed, queued_case, index);
        if ((int)(index % (guint)chosen->plan.shards) + 1 == chosen->plan.shard &&
            selection_has_op(chosen, operation_index(each->test.request.op)) &&
            is_wanted(cases, each)) {
            *next = *each;
            next->id = g_strdup(each->id);
            return true;
        }
    }
    return false;
}

/* A plug-in that crashes or hangs here gets the plain plan, whose cases will show that. */
static const json_t *ask_idle_worker(void *iterator, json_t *question) {
    enum { LOAD_OF_A_QUESTION = 1 << 22 };
    case_iterator *cases = iterator;
    g_autoptr(json_t) owned = question;
    if (cases->has_hung || !worker_open(cases->idle, NULL)) return NULL;
    if (worker_call(cases->idle, json_incref(owned), LOAD_OF_A_QUESTION)) return cases->idle->reply;
    cases->has_hung = cases->idle->mishap.status != STATUS_CRASH;
    return NULL;
}

/* Each operation gets an equal part of the time that is left. */
static void share_budget(case_iterator *cases) {
    const int64_t now = g_get_monotonic_time();
    const int ops = op_count(cases);
    if (cases->end == 0) cases->end = now + (int64_t)(cases->selection->budget * G_USEC_PER_SEC);
    cases->op_end = now + (cases->end - now) / (ops - cases->step % ops);
}

static bool plan_next_op(case_iterator *cases) {
    const selection *chosen = cases->selection;
    plan_spec spec = chosen->plan;
    spec.round = cases->step / op_count(cases);
    if (spec.round > 0 && spec.suite != SUITE_DEEP) return false;
    int op = 0;
    for (int64_t skipped = 0;
         !case_iterator_has_op(cases, op) || skipped++ < cases->step % op_count(cases);)
        op++;
    if (chosen->budget > 0 && spec.suite != SUITE_DEEP) share_budget(cases);
    spec.budget = chosen->budget;
    spec.is_budgeted = chosen->budget > 0;
    spec.tiles = cases->impl ? json_object_get(cases->impl->facts, "tiles") : NULL;
    spec.variants = cases->impl ? json_object_get(cases->impl->facts, "variants") : NULL;
    spec.ask = cases->idle ? ask_idle_worker : NULL;
    spec.worker = cases;
    spec.asks_plugin = cases->impl != NULL;
    g_clear_pointer(&cases->planned, g_array_unref);
    cases->planned = plan_operation(&spec, operation_at(op));
    cases->next = cases->given = 0;
    cases->step++;
    return true;
}

static bool suits_checker(const checker *watcher, const test_case *test) {
    return watcher == NULL ||
           (case_size(test) <= watcher->most_elements && !case_is_far(test) &&
            random_at(test->settings[SET_SEED], 0) % (uint64_t)watcher->thinning == 0);
}

static bool is_deep_suite_over(case_iterator *cases) {
    if (cases->selection->plan.suite != SUITE_DEEP) return false;
    const int64_t now = g_get_monotonic_time();
    if (cases->end == 0) cases->end = now + (int64_t)(cases->selection->duration * G_USEC_PER_SEC);
    return now > cases->end;
}

static bool is_past_budget(const case_iterator *cases) {
    return cases->op_end && cases->given > FIRST_CASES && g_get_monotonic_time() > cases->op_end;
}

/* Planning, or a kernel that compiles on its first call, must not use up an operation's time. */
static void keep_half_a_share(case_iterator *cases) {
    const double half = cases->selection->budget / op_count(cases) / 2;
    cases->op_end = MAX(cases->op_end, g_get_monotonic_time() + (int64_t)(half * G_USEC_PER_SEC));
}

bool case_iterator_next(case_iterator *cases, worker *idle, queued_case *next) {
    if (cases->selection->listed->len > 0) return next_listed(cases, next);
    cases->idle = idle;
    while (!is_deep_suite_over(cases)) {
        const bool has_more = cases->planned && cases->next < cases->planned->len;
        if (!has_more || is_past_budget(cases)) {
            cases->has_run_out_of_time |= has_more;
            if (!plan_next_op(cases)) break;
            continue;
        }
        planned_case *planned = &g_array_index(cases->planned, planned_case, cases->next++);
        queued_case found = {.id = planned->id};
        GError *error = NULL;
        case_parse(planned->id, &found.test, &error);
        g_assert_no_error(error);
        if (!suits_checker(cases->checker, &found.test) || !is_wanted(cases, &found)) continue;
        cases->given += !planned->is_declined;
        if (cases->op_end && !planned->is_declined && cases->given == FIRST_CASES + 1)
            keep_half_a_share(cases);
        planned->id = NULL;
        *next = found;
        return true;
    }
    g_clear_pointer(&cases->planned, g_array_unref);
    return false;
}

double case_iterator_progress(const case_iterator *cases) {
    const selection *chosen = cases->selection;
    if (chosen->listed->len > 0) return (double)cases->next / chosen->listed->len;
    if (cases->step == 0) return 0;
    const double left = (double)(cases->end - g_get_monotonic_time()) / G_USEC_PER_SEC;
    if (chosen->plan.suite == SUITE_DEEP) return CLAMP(1 - left / chosen->duration, 0, 1);
    /* There is no plan after an operation's last case, nor while the next is being made. */
    const double within = cases->planned ? (double)cases->next / MAX(cases->planned->len, 1) : 1;
    const double done =
        ((double)cases->step - 1 + within * within) / op_count(cases); /* later cases are larger */
    return chosen->budget > 0 ? CLAMP(1 - left / chosen->budget, done, 1) : done;
}

void case_iterator_clear(case_iterator *cases) { g_clear_pointer(&cases->planned, g_array_unref); }

#include "conformance/run/session.h"
#include "harness/core/random.h"

static int op_count(const selection *chosen) {
    return chosen->ops ? __builtin_popcountll(chosen->ops) : operation_count();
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

static bool plan_next_op(case_iterator *cases) {
    const selection *chosen = cases->selection;
    plan_spec spec = chosen->plan;
    spec.round = cases->step / op_count(chosen);
    if (spec.round > 0 && spec.suite != SUITE_DEEP) return false;
    int op = 0;
    for (int64_t skipped = 0;
         !selection_has_op(chosen, op) || skipped++ < cases->step % op_count(chosen);)
        op++;
    spec.survey = cases->surveys[op];
    spec.tiles = cases->impl ? json_object_get(cases->impl->facts, "tiles") : NULL;
    spec.variants = cases->impl ? json_object_get(cases->impl->facts, "variants") : NULL;
    g_clear_pointer(&cases->planned, g_array_unref);
    cases->planned = plan_operation(&spec, operation_at(op));
    cases->next = 0;
    cases->step++;
    return true;
}

static bool suits_checker(const checker *watcher, const test_case *test) {
    return watcher == NULL ||
           (case_size(test) <= watcher->most_elements &&
            random_at(test->settings[SET_SEED], 0) % (uint64_t)watcher->thinning == 0);
}

static bool is_out_of_time(case_iterator *cases) {
    if (cases->selection->plan.suite != SUITE_DEEP) return false;
    const int64_t now = g_get_monotonic_time();
    if (cases->deadline == 0)
        cases->deadline = now + (int64_t)(cases->selection->duration * G_USEC_PER_SEC);
    return now > cases->deadline;
}

bool case_iterator_next(case_iterator *cases, queued_case *next) {
    if (cases->selection->listed->len > 0) return next_listed(cases, next);
    while (!is_out_of_time(cases)) {
        if (cases->planned == NULL || cases->next == cases->planned->len) {
            if (!plan_next_op(cases)) break;
            continue;
        }
        *next = (queued_case){.test = g_array_index(cases->planned, test_case, cases->next++)};
        if (!suits_checker(cases->checker, &next->test) || !is_wanted(cases, next)) continue;
        next->id = case_id(&next->test);
        return true;
    }
    g_clear_pointer(&cases->planned, g_array_unref);
    return false;
}

double case_iterator_progress(const case_iterator *cases) {
    const selection *chosen = cases->selection;
    if (chosen->listed->len > 0) return (double)cases->next / chosen->listed->len;
    if (cases->planned == NULL) return cases->step > 0;
    if (chosen->plan.suite == SUITE_DEEP) {
        const double left = (double)(cases->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
        return CLAMP(1 - left / chosen->duration, 0, 1);
    }
    const double within = (double)cases->next / MAX(cases->planned->len, 1);
    return ((double)cases->step - 1 + within * within) /
           op_count(chosen); /* later cases are larger */
}

void case_iterator_clear(case_iterator *cases) {
    g_clear_pointer(&cases->planned, g_array_unref);
    for (int op = 0; op < operation_count(); op++)
        g_clear_pointer(&cases->surveys[op], json_decref);
}

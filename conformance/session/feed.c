#include "conformance/session/session.h"
#include "core/random.h"

static int op_count(const selection *of) {
    return of->ops ? __builtin_popcount(of->ops) : OP_COUNT;
}

static bool is_wanted(const feed *of, const job *next) {
    const subject about = {
        .test = &next->test,
        .id = next->id,
        .impl = of->impl ? of->impl->label : NULL,
        .variant = of->impl ? impl_variant(of->impl, next->test.settings[SET_LAUNCH]) : NULL,
    };
    return terms_hold(of->selection->terms, &about);
}

static bool next_listed(feed *of, job *next) {
    const selection *chosen = of->selection;
    while (of->next < chosen->listed->len) {
        const guint index = of->next++;
        const job *each = &g_array_index(chosen->listed, job, index);
        if ((int)(index % (guint)chosen->plan.shards) + 1 == chosen->plan.shard &&
            selection_has_op(chosen, signature_index(each->test.request.op)) &&
            is_wanted(of, each)) {
            *next = *each;
            next->id = g_strdup(each->id);
            return true;
        }
    }
    return false;
}

static bool plan_next_op(feed *of) {
    const selection *chosen = of->selection;
    plan_spec spec = chosen->plan;
    spec.round = of->step / op_count(chosen);
    if (spec.round > 0 && spec.suite != SUITE_DEEP) return false;
    int op = 0;
    for (int64_t skipped = 0;
         !selection_has_op(chosen, op) || skipped++ < of->step % op_count(chosen);)
        op++;
    spec.survey = of->surveys[op];
    spec.tiles = of->impl ? json_object_get(of->impl->facts, "tiles") : NULL;
    spec.variants = of->impl ? json_object_get(of->impl->facts, "variants") : NULL;
    g_clear_pointer(&of->planned, g_array_unref);
    of->planned = plan_operation(&spec, signatures[op]);
    of->next = 0;
    of->step++;
    return true;
}

static bool suits_checker(const checker *watcher, const test_case *of) {
    return watcher == NULL ||
           (case_size(of) <= watcher->most_elements &&
            random_at(of->settings[SET_SEED], 0) % (uint64_t)watcher->thinning == 0);
}

static bool is_out_of_time(feed *of) {
    if (of->selection->plan.suite != SUITE_DEEP) return false;
    const int64_t now = g_get_monotonic_time();
    if (of->deadline == 0) of->deadline = now + (int64_t)(of->selection->duration * G_USEC_PER_SEC);
    return now > of->deadline;
}

bool feed_next(feed *of, job *next) {
    if (of->selection->listed->len > 0) return next_listed(of, next);
    while (!is_out_of_time(of)) {
        if (of->planned == NULL || of->next == of->planned->len) {
            if (!plan_next_op(of)) break;
            continue;
        }
        *next = (job){.test = g_array_index(of->planned, test_case, of->next++)};
        if (!suits_checker(of->checker, &next->test) || !is_wanted(of, next)) continue;
        next->id = case_id(&next->test);
        return true;
    }
    g_clear_pointer(&of->planned, g_array_unref);
    return false;
}

double feed_progress(const feed *of) {
    const selection *chosen = of->selection;
    if (chosen->listed->len > 0) return (double)of->next / chosen->listed->len;
    if (of->planned == NULL) return of->step > 0;
    if (chosen->plan.suite == SUITE_DEEP) {
        const double left = (double)(of->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
        return CLAMP(1 - left / chosen->duration, 0, 1);
    }
    const double within = (double)of->next / MAX(of->planned->len, 1);
    return ((double)of->step - 1 + within * within) / op_count(chosen); /* later cases are larger */
}

void feed_clear(feed *of) {
    g_clear_pointer(&of->planned, g_array_unref);
    for (int op = 0; op < OP_COUNT; op++) g_clear_pointer(&of->surveys[op], json_decref);
}

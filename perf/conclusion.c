#include "perf/conclusion.h"

static bool was_asked_for(const bench_plan *plan, const benchmark *entry) {
    return !entry->timed_impl->is_platform && bench_plan_asks_for(plan, entry->workload);
}

noise_count bench_noise(const bench_plan *plan, const GPtrArray *benchmarks) {
    noise_count count = {0};
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        count.timed += was_asked_for(plan, each) && benchmark_is_timed(each);
        count.noisy += was_asked_for(plan, each) && benchmark_is_noisy(each);
    }
    return count;
}

static void describe_noise(GString *text, noise_count count) {
    if (count.noisy == 0) return;
    g_string_append_printf(
        text,
        "%s: %d of %d benchmarks did not settle, though their repetitions were made again. %s\n",
        noise_is_widespread(count) ? "This run is noisy" : "Noisy", count.noisy, count.timed,
        noise_is_widespread(count) ? "Its times rank nothing: run it again on an idle machine."
                                   : "Those times rank nothing.");
}

/* NULL if something of it was timed, or failed. */
static char *why_nothing_was_timed(const bench_plan *plan, const timed_impl *who,
                                   const GPtrArray *benchmarks) {
    const benchmark *first = NULL;
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        if (each->timed_impl->worker != who->worker || !bench_plan_asks_for(plan, each->workload))
            continue;
        if (benchmark_is_timed(each) || status_is_failure(each->outcome.status)) return NULL;
        if (first == NULL) first = each;
    }
    if (first == NULL) return NULL;
    return g_strdup_printf("nothing was timed on %s; the first, %s, is %s: %s", who->label,
                           first->name, status_names[first->outcome.status],
                           first->outcome.message);
}

static void describe_pair(GString *text, const benchmark *entry, gate_finding found) {
    const workload *work = entry->workload;
    g_string_append_printf(text, "%s: %s takes %.2f times as long as %s on %s at ",
                           found.state == GATE_SLOWER ? "Slower" : "Unsettled",
                           entry->timed_impl->label, found.ratio, entry->rival->timed_impl->label,
                           workload_is_case(work) ? work->id : work->name);
    size_append(text, entry->n);
    g_string_append_c(text, '\n');
}

static bool is_timed_on(const timed_impl *who, const workload *work, int64_t n,
                        const GPtrArray *benchmarks) {
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        if (each->timed_impl == who && each->workload == work && (n == 0 || each->n == n) &&
            benchmark_is_timed(each)) {
            return true;
        }
    }
    return false;
}

/* A size that the first was timed at, and `other` left out of a workload that it takes. */
static const benchmark *find_evaded(const bench_plan *plan, const timed_impl *first,
                                    const timed_impl *other, const GPtrArray *benchmarks) {
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        if (each->timed_impl == other && was_asked_for(plan, each) && !benchmark_is_timed(each) &&
            is_timed_on(other, each->workload, 0, benchmarks) &&
            is_timed_on(first, each->workload, each->n, benchmarks)) {
            return each;
        }
    }
    return NULL;
}

static void apply_gate(bench_conclusion *reached, const bench_plan *plan, const timed_impl *first,
                       const timed_impl *other, const GPtrArray *benchmarks) {
    int counts[GATE_SLOWER + 1] = {0}, compared = 0;
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        if (each->timed_impl != other || !benchmark_is_gated(each) || !benchmark_is_timed(each))
            continue;
        const gate_finding found = benchmark_against_rival(each);
        if (found.state != GATE_PASSES) describe_pair(reached->text, each, found);
        counts[found.state]++;
        compared++;
    }
    const benchmark *evaded = find_evaded(plan, first, other, benchmarks);
    if (compared > 0) {
        g_string_append_printf(reached->text,
                               "%s is at most %g%% slower than %s in %d of the %d that both ran.\n",
                               other->label, 100 * (plan->gate_factor - 1), first->label,
                               counts[GATE_PASSES], compared);
    }
    reached->is_slower |= counts[GATE_SLOWER] > 0;
    if (reached->gap) return;
    if (compared == 0) {
        reached->gap = g_strdup_printf("--fail-if-slower cannot fire: %s and %s were timed on "
                                       "nothing in common",
                                       first->label, other->label);
    } else if (evaded) {
        reached->gap =
            g_strdup_printf("--fail-if-slower cannot fire on %s, which is %s: %s", evaded->name,
                            status_names[evaded->outcome.status], evaded->outcome.message);
    } else if (counts[GATE_UNSETTLED] > 0) {
        reached->gap = g_strdup_printf("--fail-if-slower could not settle whether %s is slower: "
                                       "the machine is too noisy, or it is very near the limit",
                                       other->label);
    }
}

bench_conclusion bench_conclude(const bench_plan *plan, const timed_set *timed_impls,
                                const GPtrArray *benchmarks) {
    bench_conclusion reached = {.text = g_string_new(NULL)};
    describe_noise(reached.text, bench_noise(plan, benchmarks));
    const GPtrArray *all = timed_impls->timed_impls;
    for (guint i = 0; i < all->len && !interrupt_arrived(); i++) {
        const timed_impl *each = all->pdata[i];
        if (each->is_platform) continue;
        if (each->worker->impl->is_named && reached.gap == NULL)
            reached.gap = why_nothing_was_timed(plan, each, benchmarks);
        if (i > 0 && plan->gate_factor > 0)
            apply_gate(&reached, plan, all->pdata[0], each, benchmarks);
    }
    return reached;
}

void bench_conclusion_clear(bench_conclusion *reached) {
    g_string_free(reached->text, true);
    g_free(reached->gap);
}

#include "perf/run.h"

#include "perf/roof.h"

/* What a benchmark costs at any size, in elements of a large one. It only paces the progress. */
static const double FIXED_COST = 2e6;

typedef struct bench {
    const bench_plan *plan;
    const timed_set *timed_set;
    GPtrArray *benchmarks;
    batch batch;

    bench_progress progress;
    double total_cost, done_cost;
    double waiting_cost;     /* of the workloads in the batch */
    int waiting_repetitions; /* likewise */
} bench;

static double cost_of(const workload *work, int64_t n) {
    test_case sized;
    const bool is_case = workload_is_case(work) && case_workload_at_size(work, n, &sized, NULL);
    return FIXED_COST + (double)(is_case ? case_size(&sized) : n);
}

/* A case's size number `index`, or 0 past its last. */
static int64_t case_size_at(const workload *work, const GArray *sizes, guint index) {
    if (workload_case(work)) return index == 0 ? case_size(workload_case(work)) : 0;
    return index < sizes->len ? g_array_index(sizes, int64_t, index) : 0;
}

static void note_repetition(void *listener, const benchmark *next, bool is_extra) {
    bench *run = listener;
    if (run->progress) run->progress(run->done_cost / run->total_cost, next->name);
    if (is_extra) return;
    const double step = run->waiting_cost / run->waiting_repetitions--;
    run->waiting_cost -= step;
    run->done_cost += step;
}

static bool was_considered(const bench *run, const workload *work, int64_t n) {
    for (guint i = 0; i < run->benchmarks->len; i++) {
        const benchmark *each = run->benchmarks->pdata[i];
        if (each->workload == work && each->n == n) return true;
    }
    return false;
}

/* The gate leaves out the copies that are only there as a roof. */
static void set_rivals(const bench *run, const GPtrArray *takers) {
    const benchmark *first = takers->len > 0 ? takers->pdata[0] : NULL;
    if (run->plan->gate_factor == 0 || first == NULL ||
        first->timed_impl != run->timed_set->timed_impls->pdata[0] ||
        !bench_plan_asks_for(run->plan, first->workload)) {
        return;
    }
    for (guint i = 1; i < takers->len; i++) {
        benchmark *other = takers->pdata[i];
        other->rival = other->timed_impl->is_platform ? NULL : first;
        other->gate_factor = run->plan->gate_factor;
    }
}

/* The benchmarks of the implementations that take the workload and have the memory for it. */
static GPtrArray *survey(bench *run, const sized_workload *work) {
    GPtrArray *takers = g_ptr_array_new();
    for (guint i = 0; i < run->timed_set->timed_impls->len && !interrupt_arrived(); i++) {
        const timed_impl *by = run->timed_set->timed_impls->pdata[i];
        if (by->is_platform && work->workload != workload_copy()) continue;
        benchmark *made = benchmark_new(work, by, run->plan->repetitions, run->plan->is_cold);
        g_ptr_array_add(run->benchmarks, made);
        if (made->outcome.status != STATUS_PASS) continue;
        const load needed = load_sum(load_of_dataset(work), load_of_benchmark(made, work));
        if (batch_could_hold(&run->batch, needed)) {
            g_ptr_array_add(takers, made);
        } else {
            verdict_set(&made->outcome, STATUS_SKIPPED, "too large for the memory that is free");
        }
    }
    set_rivals(run, takers);
    return takers;
}

static void skip_all(const GPtrArray *benchmarks, const verdict *why) {
    for (guint i = 0; i < benchmarks->len; i++) {
        verdict *outcome = &((benchmark *)benchmarks->pdata[i])->outcome;
        *outcome = *why;
        outcome->message = g_strdup(why->message);
    }
}

/* The takers of one workload share a batch, unless they cannot all hold their memory at once.
 * Returns the bytes that the workload moves, or 0 if it is not timed. */
static uint64_t enter(bench *run, const sized_workload *work, const GPtrArray *takers) {
    if (takers->len == 0 || interrupt_arrived()) return 0;
    const load shared = load_of_dataset(work);
    load all = shared;
    for (guint i = 0; i < takers->len; i++) {
        all = load_sum(all, load_of_benchmark(takers->pdata[i], work));
    }
    if (!batch_has_room(&run->batch, all)) batch_run(&run->batch);

    g_autofree char *activity = g_strconcat("making the data of ", work->workload->name, NULL);
    if (run->progress) run->progress(run->done_cost / run->total_cost, activity);
    g_auto(verdict) making = {0};
    dataset *data = dataset_make(work, &run->timed_set->reference, &making);
    if (data == NULL) {
        skip_all(takers, &making);
        return 0;
    }
    for (guint i = 0; i < takers->len; i++) {
        const load needed = load_of_benchmark(takers->pdata[i], work);
        if (!batch_could_hold(&run->batch, load_sum(run->batch.held, load_sum(shared, needed)))) {
            batch_run(&run->batch);
        }
        benchmark_use(takers->pdata[i], data);
        batch_add_benchmark(&run->batch, takers->pdata[i], needed);
        run->waiting_repetitions += run->plan->repetitions;
    }
    batch_add_dataset(&run->batch, data, shared);
    return data->traffic.bytes_moved;
}

static bool has_contestant(const GPtrArray *benchmarks) {
    for (guint i = 0; i < benchmarks->len; i++) {
        if (!((benchmark *)benchmarks->pdata[i])->timed_impl->is_platform) return true;
    }
    return false;
}

/* With `needs_contestant`, the platform's copies are not timed for their own sake. */
static uint64_t add_workload(bench *run, const workload *work, int64_t n, bool needs_contestant) {
    if (was_considered(run, work, n) || interrupt_arrived()) return 0;
    const sized_workload made = workload_at_size(work, n);
    g_autoptr(GPtrArray) takers = survey(run, &made);
    return needs_contestant && !has_contestant(takers) ? 0 : enter(run, &made, takers);
}

/* Adds a workload and the copy that is its roof. False if it is not timed. */
static bool add_with_roof(bench *run, const workload *work, int64_t n) {
    const uint64_t bytes_moved = add_workload(run, work, n, true);
    run->waiting_cost += cost_of(work, n);
    if (bytes_moved > 0) add_workload(run, workload_copy(), roof_size_for(bytes_moved), false);
    return bytes_moved > 0;
}

static void run_size(bench *run, int64_t n) {
    const workload *copy = workload_copy();
    bool wants_copy = g_ptr_array_find(run->plan->workloads, copy, NULL);
    for (int i = 0; workload_at(i); i++) {
        const workload *each = workload_at(i);
        if (each == copy || !bench_plan_includes(run->plan, each, n)) continue;
        wants_copy |= add_with_roof(run, each, n);
    }
    if (wants_copy || bench_plan_includes(run->plan, copy, n))
        add_workload(run, copy, n, !wants_copy);
    batch_run(&run->batch);
}

static double total_cost(const bench_plan *plan, const GArray *sizes) {
    double cost = FIXED_COST;
    for (guint s = 0; s < sizes->len; s++) {
        const int64_t n = g_array_index(sizes, int64_t, s);
        for (int i = 0; workload_at(i); i++) {
            if (bench_plan_includes(plan, workload_at(i), n)) cost += FIXED_COST + (double)n;
        }
    }
    for (int i = 0; case_workload_at(i); i++) {
        for (guint s = 0; case_size_at(case_workload_at(i), sizes, s); s++)
            cost += cost_of(case_workload_at(i), case_size_at(case_workload_at(i), sizes, s));
    }
    return cost;
}

GPtrArray *bench_run(const bench_plan *plan, const timed_set *timed_impls,
                     bench_progress progress) {
    g_autoptr(GArray) sizes = bench_plan_sizes(plan);
    bench whole = {
        .plan = plan,
        .timed_set = timed_impls,
        .benchmarks = g_ptr_array_new_with_free_func((GDestroyNotify)benchmark_free),
        .progress = progress,
        .total_cost = total_cost(plan, sizes),
    };
    batch_init(&whole.batch, timed_impls);
    whole.batch.on_repetition = note_repetition;
    whole.batch.listener = &whole;
    for (guint i = 0; i < sizes->len; i++) run_size(&whole, g_array_index(sizes, int64_t, i));
    for (int i = 0; case_workload_at(i); i++) {
        for (guint s = 0; case_size_at(case_workload_at(i), sizes, s); s++)
            add_with_roof(&whole, case_workload_at(i), case_size_at(case_workload_at(i), sizes, s));
    }
    batch_run(&whole.batch);
    batch_clear(&whole.batch);
    roof_refuse_impossible(whole.benchmarks);
    return whole.benchmarks;
}

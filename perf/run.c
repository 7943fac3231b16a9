#include "perf/run.h"

#include "perf/roof.h"

/* What a benchmark costs at any size, in elements of a large one. It only paces the progress. */
static const double FIXED_COST = 2e6;

typedef struct bench {
    const bench_plan *plan;
    const field *field;
    GPtrArray *benchmarks;
    heat heat;

    bench_progress progress;
    double total_cost, done_cost;
    double waiting_cost;     /* of the jobs in the heat */
    int waiting_repetitions; /* likewise */
} bench;

static void note_repetition(void *listener, const benchmark *next) {
    bench *of = listener;
    if (of->progress) of->progress(of->done_cost / of->total_cost, next->name);
    const double step = of->waiting_cost / of->waiting_repetitions--;
    of->waiting_cost -= step;
    of->done_cost += step;
}

static bool was_considered(const bench *of, const workload *work, int64_t n) {
    for (guint i = 0; i < of->benchmarks->len; i++) {
        const benchmark *each = of->benchmarks->pdata[i];
        if (each->workload == work && each->n == n) return true;
    }
    return false;
}

/* The benchmarks of the entrants that take the job and have the memory for it. */
static GPtrArray *survey(bench *of, const job *work) {
    GPtrArray *takers = g_ptr_array_new();
    for (guint i = 0; i < of->field->entrants->len && !interrupt_arrived(); i++) {
        const entrant *by = of->field->entrants->pdata[i];
        if (by->is_platform && work->workload != workload_copy()) continue;
        benchmark *made = benchmark_new(work, by, of->plan->repetitions, of->plan->is_cold);
        g_ptr_array_add(of->benchmarks, made);
        if (made->outcome.status != STATUS_PASS) continue;
        const load needed = load_sum(load_of_dataset(work), load_of_benchmark(made, work));
        if (heat_could_hold(&of->heat, needed)) {
            g_ptr_array_add(takers, made);
        } else {
            verdict_set(&made->outcome, STATUS_SKIPPED, "too large for the memory that is free");
        }
    }
    return takers;
}

static void skip_all(const GPtrArray *benchmarks, const char *reason) {
    for (guint i = 0; i < benchmarks->len; i++) {
        verdict_set(&((benchmark *)benchmarks->pdata[i])->outcome, STATUS_SKIPPED, "%s", reason);
    }
}

/* The takers of one job share a heat, unless they cannot all hold their memory at once. Returns the
 * bytes that the job moves, or 0 if it is not timed. */
static uint64_t enter(bench *of, const job *work, const GPtrArray *takers) {
    if (takers->len == 0 || interrupt_arrived()) return 0;
    const load shared = load_of_dataset(work);
    load all = shared;
    for (guint i = 0; i < takers->len; i++) {
        all = load_sum(all, load_of_benchmark(takers->pdata[i], work));
    }
    if (!heat_has_room(&of->heat, all)) heat_run(&of->heat);

    g_autofree char *activity = g_strconcat("making the data of ", work->workload->name, NULL);
    if (of->progress) of->progress(of->done_cost / of->total_cost, activity);
    g_autoptr(GError) error = NULL;
    dataset *data = dataset_new(work, &error);
    if (data == NULL) {
        skip_all(takers, error->message);
        return 0;
    }
    for (guint i = 0; i < takers->len; i++) {
        const load needed = load_of_benchmark(takers->pdata[i], work);
        if (!heat_could_hold(&of->heat, load_sum(of->heat.held, load_sum(shared, needed)))) {
            heat_run(&of->heat);
        }
        benchmark_use(takers->pdata[i], data);
        heat_add_benchmark(&of->heat, takers->pdata[i], needed);
        of->waiting_repetitions += of->plan->repetitions;
    }
    heat_add_dataset(&of->heat, data, shared);
    return data->bytes_moved;
}

static bool has_contestant(const GPtrArray *benchmarks) {
    for (guint i = 0; i < benchmarks->len; i++) {
        if (!((benchmark *)benchmarks->pdata[i])->entrant->is_platform) return true;
    }
    return false;
}

/* With `needs_contestant`, the platform's copies are not timed for their own sake. */
static uint64_t add_job(bench *of, const workload *work, int64_t n, bool needs_contestant) {
    if (was_considered(of, work, n) || interrupt_arrived()) return 0;
    const job made = job_of(work, n);
    g_autoptr(GPtrArray) takers = survey(of, &made);
    return needs_contestant && !has_contestant(takers) ? 0 : enter(of, &made, takers);
}

static void run_size(bench *of, int64_t n) {
    const workload *copy = workload_copy();
    bool wants_copy = g_ptr_array_find(of->plan->workloads, copy, NULL);
    for (int i = 0; workload_at(i); i++) {
        const workload *each = workload_at(i);
        if (each == copy || !bench_plan_includes(of->plan, each, n)) continue;
        const uint64_t bytes_moved = add_job(of, each, n, true);
        of->waiting_cost += FIXED_COST + (double)n;
        if (bytes_moved == 0) continue;
        add_job(of, copy, roof_size_for(bytes_moved), false);
        wants_copy = true;
    }
    if (wants_copy || bench_plan_includes(of->plan, copy, n)) add_job(of, copy, n, !wants_copy);
    heat_run(&of->heat);
}

static double total_cost(const bench_plan *plan, const GArray *sizes) {
    double cost = FIXED_COST;
    for (guint s = 0; s < sizes->len; s++) {
        const int64_t n = g_array_index(sizes, int64_t, s);
        for (int i = 0; workload_at(i); i++) {
            if (bench_plan_includes(plan, workload_at(i), n)) cost += FIXED_COST + (double)n;
        }
    }
    return cost;
}

GPtrArray *bench_run(const bench_plan *plan, const field *entrants, bench_progress progress) {
    g_autoptr(GArray) sizes = bench_plan_sizes(plan);
    bench whole = {
        .plan = plan,
        .field = entrants,
        .benchmarks = g_ptr_array_new_with_free_func((GDestroyNotify)benchmark_free),
        .progress = progress,
        .total_cost = total_cost(plan, sizes),
    };
    heat_init(&whole.heat, entrants);
    whole.heat.on_repetition = note_repetition;
    whole.heat.listener = &whole;
    driver_start(plan->repetitions);
    for (guint i = 0; i < sizes->len; i++) run_size(&whole, g_array_index(sizes, int64_t, i));
    heat_clear(&whole.heat);
    return whole.benchmarks;
}

/* The benchmark file, as docs/benchmarks.md describes it. */
#include "harness/core/machine.h"
#include "harness/supervisor/definition_files.h"
#include "perf/conclusion.h"
#include "perf/run.h"

static void add_context(const char *name, const char *label, const char *value) {
    g_autofree char *key = g_strconcat("seam_", name, label ? ":" : NULL, label, NULL);
    g_autofree char *text = text_one_line(value);
    driver_add_context(key, text);
}

static void describe_timed_impl(const timed_impl *timed) {
    for (const char *const *fact = WORDS("device", "driver", "version"); *fact; fact++) {
        add_context(*fact, timed->label, json_member_text(timed->worker->impl->facts, *fact));
    }
    add_context("roof", timed->label, timed->roof);
}

static bool took_part(const timed_impl *who, const GPtrArray *benchmarks) {
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        if (each->timed_impl == who && each->outcome.status != STATUS_UNSUPPORTED) return true;
    }
    return false;
}

static void describe_definitions(void) {
    g_autoptr(json_t) defined = defined_operations_to_json();
    if (json_array_size(defined) == 0) return;
    g_autofree char *text = json_dumps(defined, JSON_COMPACT | JSON_ENSURE_ASCII);
    driver_add_context("seam_definitions", text);
}

/* So that a reader can tell what was declined from what was never asked for. */
static void describe_left_out(const GPtrArray *benchmarks) {
    g_autoptr(json_t) reasons = json_object();
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        const case_status status = each->outcome.status;
        if (each->timed_impl->is_platform ||
            (status != STATUS_UNSUPPORTED && status != STATUS_SKIPPED)) {
            continue;
        }
        g_autofree char *reason = g_strdup_printf(
            "%s: %.200s", status_names[status], each->outcome.message ? each->outcome.message : "");
        json_object_set_new(reasons, each->name, json_text(reason));
    }
    g_autofree char *text = json_dumps(reasons, JSON_COMPACT | JSON_ENSURE_ASCII);
    driver_add_context("seam_left_out", text);
}

static void add_timed(const benchmark *entry) {
    g_autoptr(GArray) chosen = repetitions_choose(entry->made, entry->repetitions);
    g_autofree double *seconds = g_new(double, chosen->len), *calls = g_new(double, chosen->len);
    for (guint i = 0; i < chosen->len; i++) {
        seconds[i] = g_array_index(chosen, repetition, i).seconds;
        calls[i] = g_array_index(chosen, repetition, i).calls;
    }
    driver_add(&(driver_entry){entry->name, entry->figures, seconds, calls,
                               entry->made->len - chosen->len, benchmark_is_noisy(entry)});
}

char *bench_file(const bench_plan *plan, const timed_set *timed_impls,
                 const GPtrArray *benchmarks) {
    g_autoptr(json_t) machine = machine_to_json();
    driver_start(plan->repetitions);
    add_context("format", NULL, "1");
    add_context("version", NULL, seam_version);
    add_context("commit", NULL, seam_commit);
    for (const char *const *fact = WORDS("cpu", "system", "compiler"); *fact; fact++) {
        add_context(*fact, NULL, json_member_text(machine, *fact));
    }
    add_context("cache", NULL, plan->is_cold ? "cold" : "warm");
    add_context("finished", NULL, interrupt_arrived() ? "no" : "yes");
    add_context("noisy", NULL, noise_is_widespread(bench_noise(plan, benchmarks)) ? "yes" : "no");
    add_context("copy", NULL, bench_plan_asks_for(plan, workload_copy()) ? "named" : "roof");
    describe_definitions();
    describe_left_out(benchmarks);
    for (guint i = 0; i < timed_impls->timed_impls->len; i++) {
        const timed_impl *each = timed_impls->timed_impls->pdata[i];
        if (!each->is_platform || took_part(each, benchmarks)) describe_timed_impl(each);
    }
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        g_autofree char *failure = benchmark_failure(each);
        if (failure) driver_add_failure(each->name, failure);
        if (benchmark_is_timed(each)) add_timed(each);
    }
    return driver_finish();
}

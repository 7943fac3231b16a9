/* The benchmark file, as docs/benchmarks.md describes it. */
#include "harness/core/machine.h"
#include "harness/supervisor/definition_files.h"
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

char *bench_file(const bench_plan *plan, const timed_set *timed_impls,
                 const GPtrArray *benchmarks) {
    g_autoptr(json_t) machine = machine_to_json();
    add_context("format", NULL, "1");
    add_context("version", NULL, seam_version);
    add_context("commit", NULL, seam_commit);
    for (const char *const *fact = WORDS("cpu", "system", "compiler"); *fact; fact++) {
        add_context(*fact, NULL, json_member_text(machine, *fact));
    }
    add_context("cache", NULL, plan->is_cold ? "cold" : "warm");
    add_context("finished", NULL, interrupt_arrived() ? "no" : "yes");
    describe_definitions();
    for (guint i = 0; i < timed_impls->timed_impls->len; i++) {
        const timed_impl *each = timed_impls->timed_impls->pdata[i];
        if (!each->is_platform || took_part(each, benchmarks)) describe_timed_impl(each);
    }
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        g_autofree char *failure = benchmark_failure(each);
        if (failure) driver_add_failure(each->name, failure);
    }
    return driver_finish();
}

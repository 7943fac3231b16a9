/* The benchmark file, as docs/benchmarks.md describes it. */
#include "core/machine.h"
#include "perf/run.h"

static void add_context(const char *name, const char *label, const char *value) {
    g_autofree char *key = g_strconcat("seam_", name, label ? ":" : NULL, label, NULL);
    g_autofree char *text = text_one_line(value);
    driver_add_context(key, text);
}

static void describe_entrant(const entrant *of) {
    for (const char *const *fact = WORDS("device", "driver", "version"); *fact; fact++) {
        add_context(*fact, of->label, json_member_text(of->worker->impl->facts, *fact));
    }
    add_context("roof", of->label, of->roof);
}

static bool took_part(const entrant *who, const GPtrArray *benchmarks) {
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        if (each->entrant == who && each->outcome.status != STATUS_UNSUPPORTED) return true;
    }
    return false;
}

char *bench_file(const bench_plan *plan, const field *entrants, const GPtrArray *benchmarks) {
    g_autoptr(json_t) machine = machine_to_json();
    add_context("format", NULL, "1");
    add_context("version", NULL, seam_version);
    add_context("commit", NULL, seam_commit);
    for (const char *const *fact = WORDS("cpu", "system", "compiler"); *fact; fact++) {
        add_context(*fact, NULL, json_member_text(machine, *fact));
    }
    add_context("cache", NULL, plan->is_cold ? "cold" : "warm");
    add_context("finished", NULL, interrupt_arrived() ? "no" : "yes");
    for (guint i = 0; i < entrants->entrants->len; i++) {
        const entrant *each = entrants->entrants->pdata[i];
        if (!each->is_platform || took_part(each, benchmarks)) describe_entrant(each);
    }
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        g_autofree char *failure = benchmark_failure(each);
        if (failure) driver_add_failure(each->name, failure);
    }
    return driver_finish();
}

#include "reports/speed.h"

#include "reports/text.h"

#include <string.h>

static void free_workload(void *data) {
    report_workload *workload = data;
    g_ptr_array_unref(workload->timings);
    g_ptr_array_unref(workload->ranking);
    g_ptr_array_unref(workload->left_out);
    g_free(workload);
}

static void free_speed(void *data) {
    report_speed *speed = data;
    g_array_unref(speed->cliffs);
    g_ptr_array_unref(speed->workloads);
    g_ptr_array_unref(speed->labels);
    g_ptr_array_unref(speed->benches);
    g_free(speed);
}

static char *machine_of(const report_bench *bench) {
    GString *title = g_string_new(json_member_text(bench->context, "host_name"));
    report_append_item(title, ", ", json_member_text(bench->context, "seam_cpu"));
    return g_string_free(title, false);
}

char *report_speed_title(const report_speed *speed) { return machine_of(speed->benches->pdata[0]); }

static report_speed *speed_for(GPtrArray *speeds, const report_bench *bench) {
    g_autofree char *machine = machine_of(bench);
    for (guint i = 0; i < speeds->len; i++) {
        g_autofree char *title = report_speed_title(speeds->pdata[i]);
        if (g_str_equal(title, machine)) return speeds->pdata[i];
    }
    report_speed *speed = g_new0(report_speed, 1);
    speed->benches = g_ptr_array_new_with_free_func((GDestroyNotify)report_bench_free);
    speed->labels = g_ptr_array_new();
    speed->workloads = g_ptr_array_new_with_free_func(free_workload);
    speed->cliffs = g_array_new(false, false, sizeof(report_cliff));
    g_ptr_array_add(speeds, speed);
    return speed;
}

static report_workload *find_workload(const report_speed *speed, const char *name) {
    for (guint i = 0; i < speed->workloads->len; i++) {
        report_workload *workload = speed->workloads->pdata[i];
        if (workload->name == name) return workload;
    }
    return NULL;
}

static report_workload *workload_for(report_speed *speed, const char *name) {
    if (find_workload(speed, name)) return find_workload(speed, name);
    report_workload *workload = g_new0(report_workload, 1);
    workload->name = name;
    workload->timings = g_ptr_array_new();
    workload->ranking = g_ptr_array_new();
    workload->left_out = g_ptr_array_new();
    g_ptr_array_add(speed->workloads, workload);
    return workload;
}

const report_timing *report_workload_find(const report_workload *workload, const char *label,
                                          uint64_t n) {
    for (guint i = 0; i < workload->timings->len; i++) {
        const report_timing *timing = workload->timings->pdata[i];
        if (timing->label == label && timing->n == n) return timing;
    }
    return NULL;
}

/* The labels of `bench` that would be mistaken for those of an earlier file. */
static GHashTable *clashing_labels(report_speed *speed, const report_bench *bench) {
    GHashTable *labels = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < bench->timings->len; i++) {
        const report_timing *timing = bench->timings->pdata[i];
        if (!timing->is_roof &&
            report_workload_find(workload_for(speed, timing->workload), timing->label, timing->n))
            g_hash_table_add(labels, (void *)timing->label);
    }
    return labels;
}

static void enter_label(report_speed *speed, const report_bench *bench, GHashTable *clashing,
                        report_timing *timing) {
    if (g_hash_table_contains(clashing, timing->label)) {
        g_autofree char *label = g_strdup_printf("%s (%s)", timing->label, bench->path);
        timing->label = g_intern_string(label);
    }
    if (!timing->is_roof && !g_ptr_array_find(speed->labels, timing->label, NULL))
        g_ptr_array_add(speed->labels, (void *)timing->label);
}

static void add_bench(report_speed *speed, report_bench *bench) {
    g_autoptr(GHashTable) clashing = clashing_labels(speed, bench);
    g_hash_table_remove_all(bench->index); /* its keys are about to change */
    for (guint i = 0; i < bench->timings->len; i++) {
        report_timing *timing = bench->timings->pdata[i];
        enter_label(speed, bench, clashing, timing);
        g_hash_table_add(bench->index, timing);
        g_ptr_array_add(workload_for(speed, timing->workload)->timings, timing);
    }
    for (guint i = 0; i < bench->left_out->len; i++) {
        report_timing *absent = bench->left_out->pdata[i];
        const report_workload *workload = find_workload(speed, absent->workload);
        if (workload == NULL || absent->is_roof) continue;
        enter_label(speed, bench, clashing, absent);
        g_ptr_array_add(workload->left_out, absent);
    }
    g_ptr_array_add(speed->benches, bench);
}

static int by_label_and_size(const void *a, const void *b) {
    const report_timing *x = *(report_timing *const *)a, *y = *(report_timing *const *)b;
    return x->label != y->label ? strcmp(x->label, y->label) : (x->n > y->n) - (x->n < y->n);
}

static int fastest_first(const void *a, const void *b) {
    const report_timing *x = *(report_timing *const *)a, *y = *(report_timing *const *)b;
    if (x->error || y->error) return !y->error - !x->error;
    return (x->seconds > y->seconds) - (x->seconds < y->seconds);
}

/* The copy is the yardstick, so it follows the workloads, which keep their order. */
static int copy_last(const void *a, const void *b) {
    const report_workload *x = *(report_workload *const *)a, *y = *(report_workload *const *)b;
    return g_str_equal(x->name, "copy") - g_str_equal(y->name, "copy");
}

static int steepest_first(const void *a, const void *b) {
    const report_cliff *x = a, *y = b;
    return (x->factor < y->factor) - (x->factor > y->factor);
}

static guint attendance(const report_workload *workload, uint64_t n) {
    guint total = 0;
    for (guint i = 0; i < workload->timings->len; i++) {
        const report_timing *timing = workload->timings->pdata[i];
        total += timing->n == n && !timing->is_roof;
    }
    return total;
}

/* Larger is better, but a power of two beats the neighbour just above it. */
static double prominence(uint64_t n) { return (double)n * ((n & (n - 1)) == 0 ? 1.1 : 1); }

static void rank(report_workload *workload) {
    guint most = 0;
    for (guint i = 0; i < workload->timings->len; i++) {
        const guint present =
            attendance(workload, ((const report_timing *)workload->timings->pdata[i])->n);
        most = MAX(most, present);
    }
    for (guint i = 0; i < workload->timings->len; i++) {
        const uint64_t n = ((const report_timing *)workload->timings->pdata[i])->n;
        if (prominence(n) > prominence(workload->n) && 2 * attendance(workload, n) > most)
            workload->n = n;
    }
    for (guint i = 0; i < workload->timings->len; i++) {
        report_timing *timing = workload->timings->pdata[i];
        if (timing->n == workload->n && !timing->is_roof)
            g_ptr_array_add(workload->ranking, timing);
    }
    g_ptr_array_sort(workload->ranking, fastest_first);
    workload->is_roof = workload->ranking->len == 0;
}

const char *report_workload_absence(const report_workload *workload, const char *label) {
    for (guint i = 0; i < workload->left_out->len; i++) {
        const report_timing *absent = workload->left_out->pdata[i];
        if (absent->label == label && absent->n == workload->n)
            return report_timing_is_declined(absent) ? "declined" : "skipped";
    }
    return "not timed";
}

GPtrArray *report_speeds_new(GPtrArray *benches) {
    GPtrArray *speeds = g_ptr_array_new_with_free_func(free_speed);
    while (benches->len) {
        report_bench *bench = g_ptr_array_steal_index(benches, 0);
        add_bench(speed_for(speeds, bench), bench);
    }
    for (guint i = 0; i < speeds->len; i++) {
        report_speed *speed = speeds->pdata[i];
        for (guint j = 0; j < speed->workloads->len; j++) {
            report_workload *workload = speed->workloads->pdata[j];
            g_ptr_array_sort(workload->timings, by_label_and_size);
            rank(workload);
            report_find_cliffs(workload, speed->cliffs);
        }
        g_ptr_array_sort(speed->workloads, copy_last);
        g_array_sort(speed->cliffs, steepest_first);
    }
    return speeds;
}

#include "perf/table.h"

#include "perf/plan.h"
#include "perf/roof.h"

#include <math.h>

enum { NAME_COLUMNS = 3, COLUMNS = 10, LEAST_FOR_SPREAD = 3 };

static const char *const headings[COLUMNS + 1] = {
    "workload", "n",       "implementation", "time",      "elements/s",
    "GB/s",     "of roof", "spread",         "transfers", "FLOP/s",
};

/* Three digits and the largest unit that fits; each unit is 1000 of the one before. */
static char *scaled(double value, const char *const *units) {
    for (; value >= 999.5 && units[1]; units++) value /= 1000;
    return g_strdup_printf("%.*f %s", value < 9.995 ? 2 : value < 99.95 ? 1 : 0, value, *units);
}

static char *duration(double seconds) {
    return scaled(seconds * 1e9, WORDS("ns", "us", "ms", "s "));
}

static void fill_times(char **cells, const benchmark *entry, const GPtrArray *benchmarks) {
    const double median = samples_quantile(entry->seconds, 0.5),
                 roof = roof_over(entry, benchmarks);
    const double spread =
        (samples_quantile(entry->seconds, 0.75) - samples_quantile(entry->seconds, 0.25)) / 2;
    const double transfers = entry->figures.upload_seconds + entry->figures.download_seconds;
    *cells++ = duration(median);
    *cells++ = scaled(entry->figures.items / median, WORDS(" ", "k", "M", "G", "T"));
    *cells++ = g_strdup_printf("%.2f", benchmark_rate(entry) / 1e9);
    *cells++ = roof > 0 ? g_strdup_printf("%.2f", benchmark_rate(entry) / roof) : g_strdup("-");
    *cells++ = benchmark_is_noisy(entry) ? g_strdup("noisy")
               : entry->repetitions >= LEAST_FOR_SPREAD
                   ? g_strdup_printf("%.1f%%", 100 * spread / median)
                   : g_strdup("-");
    *cells++ = transfers > 0 ? duration(transfers) : g_strdup("-");
    if (entry->figures.flops > 0)
        *cells = scaled(entry->figures.flops / median, WORDS(" ", "k", "M", "G", "T", "P"));
}

/* A failure has one cell in place of all the figures. */
static char **row_of_benchmark(const benchmark *entry, const benchmark *above,
                               const GPtrArray *all) {
    const workload *work = entry->workload;
    const bool is_new_workload = above == NULL || above->workload != work;
    GString *size = g_string_new(NULL);
    if (is_new_workload || above->n != entry->n) size_append(size, entry->n);
    char **cells = g_new0(char *, COLUMNS + 1);
    cells[0] = g_strdup(!is_new_workload ? "" : workload_is_case(work) ? work->id : work->name);
    cells[1] = g_string_free(size, false);
    cells[2] = g_strdup(entry->timed_impl->label);
    cells[NAME_COLUMNS] = benchmark_failure(entry);
    if (cells[NAME_COLUMNS] == NULL) fill_times(cells + NAME_COLUMNS, entry, all);
    return cells;
}

/* The largest size at which the workload was timed. For the copy, that of any other workload. */
static int64_t largest_size(const workload *work, const GPtrArray *benchmarks) {
    int64_t own = 0, others = 0;
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        int64_t *largest = each->workload == work ? &own : &others;
        if (benchmark_is_timed(each)) *largest = MAX(*largest, each->n);
    }
    return work == workload_copy() && others > 0 ? MIN(own, others) : own;
}

static int compare_sizes(const void *left, const void *right) {
    const benchmark *a = *(benchmark *const *)left, *b = *(benchmark *const *)right;
    return (a->n > b->n) - (a->n < b->n);
}

static void add_rows(GPtrArray *rows, const workload *work, const GPtrArray *all, bool is_brief) {
    const int64_t largest = largest_size(work, all);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        benchmark *each = all->pdata[i];
        const bool has_time = benchmark_is_timed(each) && (!is_brief || each->n == largest);
        if (each->workload == work && (has_time || status_is_failure(each->outcome.status))) {
            g_ptr_array_add(shown, each);
        }
    }
    g_ptr_array_sort(shown, compare_sizes);
    for (guint i = 0; i < shown->len; i++) {
        g_ptr_array_add(rows,
                        row_of_benchmark(shown->pdata[i], i ? shown->pdata[i - 1] : NULL, all));
    }
}

static int aligned_columns(char *const *cells) {
    return cells[NAME_COLUMNS + 1] ? (int)g_strv_length((char **)cells) : NAME_COLUMNS;
}

static void append_row(GString *text, char *const *cells, const int *widths) {
    for (int column = 0; cells[column]; column++) {
        const int padding = column < aligned_columns(cells)
                                ? widths[column] - (int)g_utf8_strlen(cells[column], -1)
                                : 0;
        const bool is_name = column < NAME_COLUMNS;
        g_string_append_printf(text, "%*s%s%*s%s", is_name ? 0 : padding, "", cells[column],
                               is_name ? padding : 0, "", cells[column + 1] ? "  " : "\n");
    }
}

void table_append(GString *text, const GPtrArray *benchmarks, bool is_brief) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (int i = 0; case_workload_at(i); i++)
        add_rows(rows, case_workload_at(i), benchmarks, is_brief);
    for (int i = 0; workload_at(i); i++) add_rows(rows, workload_at(i), benchmarks, is_brief);
    if (rows->len == 0) return;
    char **head = g_strdupv((char **)headings);
    bool has_flops = false;
    for (guint i = 0; i < rows->len; i++) has_flops |= aligned_columns(rows->pdata[i]) == COLUMNS;
    if (!has_flops) g_clear_pointer(&head[COLUMNS - 1], g_free);
    g_ptr_array_insert(rows, 0, head);
    int widths[COLUMNS] = {0};
    for (guint i = 0; i < rows->len; i++) {
        char **cells = rows->pdata[i];
        for (int column = 0; column < aligned_columns(cells); column++) {
            widths[column] = MAX(widths[column], (int)g_utf8_strlen(cells[column], -1));
        }
    }
    for (guint i = 0; i < rows->len; i++) append_row(text, rows->pdata[i], widths);
    g_string_append_c(text, '\n');
}

static void append_counts(GString *text, const timed_impl *contestant,
                          const GPtrArray *benchmarks) {
    static const char *const words[STATUS_COUNT] = {
        [STATUS_FAIL] = "wrong",        [STATUS_CRASH] = "crashed",
        [STATUS_TIMEOUT] = "timed out", [STATUS_UNSUPPORTED] = "unsupported",
        [STATUS_SKIPPED] = "skipped",
    };
    int counts[STATUS_COUNT] = {0}, timed = 0;
    for (guint i = 0; i < benchmarks->len; i++) {
        const benchmark *each = benchmarks->pdata[i];
        if (each->timed_impl != contestant) continue;
        counts[each->outcome.status]++;
        timed += benchmark_is_timed(each);
    }
    g_autofree char *place =
        text_one_line(json_member_text(contestant->worker->impl->facts, "device"));
    g_string_append_printf(text, "%s on %s: %d timed", contestant->label, place, timed);
    for (int status = 0; status < STATUS_COUNT; status++) {
        if (words[status] == NULL || counts[status] == 0) continue;
        g_string_append_printf(text, ", %d %s", counts[status], words[status]);
    }
    g_string_append_c(text, '\n');
}

void table_append_summary(GString *text, const timed_set *timed_impls,
                          const GPtrArray *benchmarks) {
    for (guint i = 0; i < benchmarks->len && !interrupt_arrived(); i++) {
        const benchmark *each = benchmarks->pdata[i];
        const bool is_declined_case =
            each->outcome.status == STATUS_UNSUPPORTED && workload_is_case(each->workload);
        if (each->outcome.status != STATUS_SKIPPED && !is_declined_case) continue;
        g_autofree char *reason = text_one_line(each->outcome.message);
        g_string_append_printf(text, "%s %s: %s\n", is_declined_case ? "Unsupported" : "Skipped",
                               each->name, reason);
    }
    for (guint i = 0; i < timed_impls->timed_impls->len; i++) {
        const timed_impl *each = timed_impls->timed_impls->pdata[i];
        if (!each->is_platform) append_counts(text, each, benchmarks);
    }
    for (guint i = 0; i < timed_impls->asked.impls->len; i++) {
        const impl *each = timed_impls->asked.impls->pdata[i];
        if (each->absence) {
            g_string_append_printf(text, "%s is left out: %s\n", each->label, each->absence);
        }
    }
}

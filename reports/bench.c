#include "reports/bench.h"

#include "harness/core/error.h"
#include "reports/stats.h"
#include "reports/text.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { BENCH_FORMAT = 1, LARGEST_FILE_MIB = 256 };

static guint hash_timing(const void *key) {
    const report_timing *timing = key;
    return (g_direct_hash(timing->workload) * 31 + g_direct_hash(timing->label)) * 31 +
           (guint)timing->n;
}

static gboolean same_timing(const void *a, const void *b) {
    const report_timing *x = a, *y = b;
    return x->workload == y->workload && x->label == y->label && x->n == y->n;
}

static void free_timing(void *data) {
    report_timing *timing = data;
    g_array_unref(timing->samples);
    g_free(timing);
}

void report_bench_free(report_bench *bench) {
    g_hash_table_unref(bench->index);
    g_ptr_array_unref(bench->timings);
    g_ptr_array_unref(bench->left_out);
    json_decref(bench->context);
    g_free(bench->path);
    g_free(bench);
}

report_timing *report_bench_find(const report_bench *bench, const report_timing *like) {
    return g_hash_table_lookup(bench->index, like);
}

char *report_bench_gap(const report_bench *bench) {
    if (g_str_equal(json_member_text(bench->context, "seam_finished"), "no"))
        return g_strdup_printf("%s is unfinished: its benchmarks were interrupted.", bench->path);
    return bench->timings->len ? NULL : g_strdup_printf("No benchmark ran in %s.", bench->path);
}

GPtrArray *report_bench_labels(const report_bench *bench) {
    static const char prefix[] = "seam_device:";
    GPtrArray *labels = g_ptr_array_new();
    const char *name;
    json_t *value;
    json_object_foreach(bench->context, name, value) {
        if (g_str_has_prefix(name, prefix))
            g_ptr_array_add(labels, (void *)g_intern_string(name + strlen(prefix)));
    }
    return labels;
}

const char *report_bench_about(const report_bench *bench, const char *what, const char *label) {
    g_autofree char *name = g_strdup_printf("seam_%s:%s", what, label);
    return json_member_text(bench->context, name);
}

double report_timing_rate(const report_timing *timing) { return timing->bytes / timing->seconds; }

double report_timing_spread(const report_timing *timing) {
    return (samples_quantile(timing->samples, 0.75) - samples_quantile(timing->samples, 0.25)) /
           timing->seconds;
}

/* Google Benchmark writes a bare NaN for the variation of a counter that is always 0, and copies
   the bytes of a message as they come. Neither is JSON. */
static json_t *parse_leniently(const char *raw, size_t size, json_error_t *problem) {
    size_t mark = g_str_has_prefix(raw, "\xEF\xBB\xBF") ? 3 : 0;
    g_autofree char *text = g_utf8_make_valid(raw + mark, (gssize)(size - mark));
    for (char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at) && *at != '\n') *at = ' ';
    g_autoptr(GRegex) not_a_number = g_regex_new(
        "\"(?:[^\"\\\\]++|\\\\.)*+\"(*SKIP)(*FAIL)|-?(?:NaN|Infinity)", G_REGEX_RAW, 0, NULL);
    g_autofree char *json = g_regex_replace_literal(not_a_number, text, -1, 0, "null", 0, NULL);
    return json_loads(json ? json : text, 0, problem);
}

static void describe_label(const report_bench *bench, report_timing *timing) {
    const char *suffix = "-driver";
    bool is_driver = g_str_has_suffix(timing->label, suffix);
    g_autofree char *owner =
        g_strndup(timing->label, strlen(timing->label) - (is_driver ? strlen(suffix) : 0));
    const char *memory = report_bench_about(bench, "roof", timing->label);
    if (!*memory) memory = report_bench_about(bench, "roof", owner);
    timing->memory = g_intern_string(*memory ? memory : "host");
    timing->is_platform = g_str_equal(timing->workload, "copy") &&
                          (is_driver || g_str_equal(timing->label, "memcpy") ||
                           g_str_equal(timing->label, "memcpy-threads"));
}

bool report_timing_parse_name(const char *name, report_timing *named) {
    g_auto(GStrv) parts = g_strsplit(name, "/", 4);
    if (g_strv_length(parts) < 3 ||
        !g_ascii_string_to_unsigned(parts[2], 10, 1, G_MAXINT64, &named->n, NULL))
        return false;
    named->workload = g_intern_string(parts[0]);
    named->label = g_intern_string(parts[1]);
    return true;
}

/* Finds or adds the timing of that name. NULL if it is no benchmark's name. */
static report_timing *timing_named(report_bench *bench, const char *name) {
    report_timing key = {0};
    if (!report_timing_parse_name(name, &key)) return NULL;
    report_timing *timing = report_bench_find(bench, &key);
    if (timing) return timing;

    timing = g_memdup2(&key, sizeof key);
    timing->samples = g_array_new(false, false, sizeof(double));
    describe_label(bench, timing);
    g_ptr_array_add(bench->timings, timing);
    g_hash_table_add(bench->index, timing);
    return timing;
}

static double number(const json_t *entry, const char *name) {
    return json_number_value(json_object_get(entry, name));
}

/* 0 if the entry has no time in a known unit. */
static double seconds_of(const json_t *entry) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(json_member_text(entry, "time_unit"), units[i]))
            return number(entry, "real_time") / pow(1000, (double)i);
    return 0;
}

static void add_repetition(report_timing *timing, const json_t *entry) {
    if (timing->error) return;
    double seconds = seconds_of(entry);
    if (json_is_true(json_object_get(entry, "error_occurred"))) {
        timing->error = g_intern_string(json_member_text(entry, "error_message"));
    } else if (seconds <= 0) {
        timing->error = "untimed: the file gives no time above zero";
    } else {
        g_array_append_val(timing->samples, seconds);
        timing->bytes = number(entry, "bytes_per_second") * seconds;
        timing->items = number(entry, "items_per_second") * seconds;
        timing->flops = number(entry, "flops_per_second") * seconds;
        timing->is_noisy |= number(entry, "noisy") > 0;
        timing->upload += (number(entry, "upload_seconds") - timing->upload) / timing->samples->len;
        timing->download +=
            (number(entry, "download_seconds") - timing->download) / timing->samples->len;
    }
}

/* The fastest copy in the same memory, at the size nearest in bytes moved. */
static double roof_over(const report_timing *timing, const GPtrArray *copies) {
    double nearest = INFINITY, roof = 0;
    for (guint i = 0; i < copies->len; i++) {
        const report_timing *copy = copies->pdata[i];
        if (copy->memory != timing->memory) continue;
        double bytes_moved = 2.0 * sizeof(uint32_t) * (double)copy->n;
        double distance = fabs(log(bytes_moved / timing->bytes));
        if (distance > nearest) continue;
        roof = MAX(distance < nearest ? 0 : roof, report_timing_rate(copy));
        nearest = distance;
    }
    return roof;
}

static void summarise(report_bench *bench) {
    g_autoptr(GPtrArray) copies = g_ptr_array_new();
    for (guint i = 0; i < bench->timings->len; i++) {
        report_timing *timing = bench->timings->pdata[i];
        if (timing->error) continue;
        samples_sort(timing->samples);
        timing->seconds = samples_quantile(timing->samples, 0.5);
        if (g_str_equal(timing->workload, "copy")) g_ptr_array_add(copies, timing);
    }
    for (guint i = 0; i < bench->timings->len; i++) {
        report_timing *timing = bench->timings->pdata[i];
        if (!timing->error && timing->bytes > 0) timing->roof = roof_over(timing, copies);
    }
}

static bool check_format(const char *path, const json_t *root, GError **error) {
    const json_t *context = json_object_get(root, "context");
    const json_t *format = json_object_get(context, "seam_format");
    double version = json_is_string(format) ? g_ascii_strtod(json_string_value(format), NULL)
                                            : json_number_value(format);
    if (version > BENCH_FORMAT)
        return set_error(error,
                         "%s has benchmark format %g, newer than this seam's %d: upgrade seam",
                         path, version, BENCH_FORMAT);
    if (!json_is_object(context) || !json_is_array(json_object_get(root, "benchmarks")))
        return set_error(error, "%s is neither a results file nor a benchmark file", path);
    return true;
}

report_bench *report_bench_read(const char *path, GError **error) {
    g_autofree char *content = NULL;
    size_t size;
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > LARGEST_FILE_MIB << 20) {
        set_error(error, "%s is past the limit of %d MiB for a benchmark file", path,
                  LARGEST_FILE_MIB);
        return NULL;
    }
    if (!g_file_get_contents(path, &content, &size, error)) return NULL;
    if (json_is_too_dense(content, size)) {
        set_error(error, "%s is not a benchmark file: its entries are too short to hold times",
                  path);
        return NULL;
    }
    json_error_t problem;
    g_autoptr(json_t) root = parse_leniently(content, size, &problem);
    if (!root) {
        set_error(error, "%s:%d: the benchmark file is cut short or damaged: %s", path,
                  problem.line, problem.text);
        return NULL;
    }
    if (!check_format(path, root, error)) return NULL;

    g_autoptr(report_bench) bench = g_new0(report_bench, 1);
    bench->path = g_strdup(path);
    bench->context = json_incref(json_object_get(root, "context"));
    bench->timings = g_ptr_array_new_with_free_func(free_timing);
    bench->left_out = g_ptr_array_new_with_free_func(g_free);
    bench->index = g_hash_table_new(hash_timing, same_timing);

    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(root, "benchmarks"), i, entry) {
        if (g_str_equal(json_member_text(entry, "run_type"), "aggregate")) continue;
        report_timing *timing = timing_named(bench, json_member_text(entry, "name"));
        if (!timing) {
            set_error(error, "%s: the benchmark \"%s\" is not named WORKLOAD/LABEL/N", path,
                      json_member_text(entry, "name"));
            return NULL;
        }
        add_repetition(timing, entry);
    }
    summarise(bench);
    report_bench_read_trust(bench);
    return g_steal_pointer(&bench);
}

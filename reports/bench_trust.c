/* What a benchmark file says besides its times: which are noisy, and what was left out. */
#include "reports/bench.h"

#include "reports/text.h"

/* For a file from before noise was recorded: most repetitions took far longer than two others. */
static bool looks_noisy(const report_timing *timing) {
    enum { LEAST_REPETITIONS = 5, FACTOR = 4 };
    return timing->samples->len >= LEAST_REPETITIONS &&
           timing->seconds > FACTOR * g_array_index(timing->samples, double, 1);
}

static bool has_only_copies(const report_bench *bench) {
    for (guint i = 0; i < bench->timings->len; i++) {
        if (!g_str_equal(((const report_timing *)bench->timings->pdata[i])->workload, "copy"))
            return false;
    }
    return true;
}

static bool asks_for_copies(const report_bench *bench) {
    return g_str_equal(json_member_text(bench->context, "seam_copy"), "named") ||
           has_only_copies(bench);
}

static void read_left_out(report_bench *bench, bool with_copies) {
    g_autoptr(json_t) reasons =
        json_loads(json_member_text(bench->context, "seam_left_out"), 0, NULL);
    const char *name;
    json_t *reason;
    json_object_foreach(reasons, name, reason) {
        report_timing named = {0};
        if (!json_is_string(reason) || !report_timing_parse_name(name, &named)) continue;
        named.error = g_intern_string(json_string_value(reason));
        named.is_roof = !with_copies && g_str_equal(named.workload, "copy");
        g_ptr_array_add(bench->left_out, g_memdup2(&named, sizeof named));
    }
}

void report_bench_read_trust(report_bench *bench) {
    const char *recorded = json_member_text(bench->context, "seam_noisy");
    const bool with_copies = asks_for_copies(bench);
    for (guint i = 0; i < bench->timings->len; i++) {
        report_timing *timing = bench->timings->pdata[i];
        timing->is_roof =
            timing->is_platform || (!with_copies && g_str_equal(timing->workload, "copy"));
        if (!*recorded && !timing->error) timing->is_noisy |= looks_noisy(timing);
        bench->asked += !timing->is_roof && !timing->error;
        bench->noisy += !timing->is_roof && !timing->error && timing->is_noisy;
    }
    bench->is_noisy = *recorded ? g_str_equal(recorded, "yes") : 4 * bench->noisy > bench->asked;
    for (guint i = 0; i < bench->timings->len; i++)
        ((report_timing *)bench->timings->pdata[i])->is_in_noisy_run = bench->is_noisy;
    read_left_out(bench, with_copies);
}

char *report_bench_noise(const report_bench *bench) {
    if (bench->noisy == 0 && !bench->is_noisy) return NULL;
    return g_strdup_printf("%s is noisy%s: %s of %s did not settle, so %s no winner and no cliff.",
                           bench->path, bench->is_noisy ? "" : " in places",
                           report_count(bench->noisy).text,
                           report_counted(bench->asked, "benchmark").text,
                           bench->is_noisy ? "it shows" : "those show");
}

/* Compares two benchmark files. A benchmark is slower or faster if a rank test shows that its time
   moved by more than the threshold, and the same if one shows that it moved by less. */
#include "reports/compare.h"

#include "reports/stats.h"
#include "reports/text.h"

#include <math.h>

enum { MOST_LINES = 30, MOST_NOISY_LINES = 10 };

/* Among all the benchmarks called slower, the share that may be false alarms. So too for faster. */
static const double FALSE_DISCOVERY_RATE = 0.05;
static const double SAME_P_VALUE = 0.05;

typedef enum {
    NEWLY_WRONG,
    WENT_MISSING,
    SLOWER,
    FASTER,
    TOO_NOISY,
    MENDED,
    STILL_WRONG,
    NOT_TIMED_AGAIN,
    ADDED,
    SAME,
    FINDINGS
} finding;

static const struct {
    const char *name;
    guint most_lines;
    bool is_regression;
} findings[FINDINGS] = {
    [NEWLY_WRONG] = {"Newly wrong", MOST_LINES, true},
    [WENT_MISSING] = {"Went missing", MOST_LINES, true},
    [SLOWER] = {"Slower", MOST_LINES, true},
    [FASTER] = {"Faster", MOST_LINES, false},
    [TOO_NOISY] = {"Too noisy to say", MOST_NOISY_LINES, false},
    [MENDED] = {"No longer wrong", MOST_LINES, false},
    [STILL_WRONG] = {"Still wrong", MOST_LINES, false},
    [NOT_TIMED_AGAIN] = {"Missing at this size only", MOST_NOISY_LINES, false},
    [ADDED] = {"Added", 0, false},
    [SAME] = {"Same", 0, false},
};

typedef struct {
    const report_timing *old, *new; /* either may be NULL */
    finding found;
    double ratio; /* of the new time to the old, if there are both; else 0 */
} pair;

static bool has_series(const report_bench *bench, const report_timing *like) {
    for (guint i = 0; i < bench->timings->len; i++) {
        const report_timing *timing = bench->timings->pdata[i];
        if (timing->workload == like->workload && timing->label == like->label) return true;
    }
    return false;
}

static pair pair_of(const report_timing *old, const report_timing *new) {
    if (new->error) return (pair){old, new, old && old->error ? STILL_WRONG : NEWLY_WRONG, 0};
    if (!old || old->error) return (pair){old, new, old ? MENDED : ADDED, 0};
    return (pair){old, new, TOO_NOISY, new->seconds / old->seconds};
}

/* Pairs the timings of the implementations, or else those of the platform's own copies. */
static GArray *pair_up(const report_bench *old, const report_bench *new, bool platform) {
    GArray *pairs = g_array_sized_new(false, false, sizeof(pair), new->timings->len + 1);
    for (guint i = 0; i < new->timings->len; i++) {
        const report_timing *timing = new->timings->pdata[i];
        pair both = pair_of(report_bench_find(old, timing), timing);
        if (timing->is_platform == platform) g_array_append_val(pairs, both);
    }
    for (guint i = 0; i < old->timings->len; i++) {
        const report_timing *timing = old->timings->pdata[i];
        if (timing->is_platform != platform || report_bench_find(new, timing)) continue;
        /* Sizes come and go with the memory that is free. A whole workload does not. */
        pair lone = {timing, NULL, has_series(new, timing) ? NOT_TIMED_AGAIN : WENT_MISSING, 0};
        g_array_append_val(pairs, lone);
    }
    return pairs;
}

static double p_moved(const pair *both, finding way, double factor) {
    const GArray *old = both->old->samples, *new = both->new->samples;
    return way == SLOWER ? report_p_slower(new, old, factor) : report_p_slower(old, new, factor);
}

static void find_moves(GArray *pairs, finding way, double factor) {
    g_autoptr(GArray) p_values = g_array_new(false, false, sizeof(double));
    for (pair *at = (pair *)pairs->data; at < (pair *)pairs->data + pairs->len; at++)
        if (at->ratio > 0) g_array_append_vals(p_values, &(double){p_moved(at, way, factor)}, 1);
    double limit = report_discovery_limit(p_values, FALSE_DISCOVERY_RATE);
    for (pair *at = (pair *)pairs->data; at < (pair *)pairs->data + pairs->len; at++)
        if (at->ratio > 0 && p_moved(at, way, factor) <= limit) at->found = way;
}

static void judge(GArray *pairs, double factor) {
    for (pair *at = (pair *)pairs->data; at < (pair *)pairs->data + pairs->len; at++)
        if (at->ratio > 0 && p_moved(at, SLOWER, 1 / factor) <= SAME_P_VALUE &&
            p_moved(at, FASTER, 1 / factor) <= SAME_P_VALUE)
            at->found = SAME;
    find_moves(pairs, SLOWER, factor);
    find_moves(pairs, FASTER, factor);
}

static guint count_of(const GArray *pairs, finding found) {
    guint count = 0;
    for (guint i = 0; i < pairs->len; i++) count += g_array_index(pairs, pair, i).found == found;
    return count;
}

static int largest_move_first(const void *a, const void *b) {
    const pair *x = a, *y = b;
    double first = x->ratio > 0 ? fabs(log(x->ratio)) : 0;
    double second = y->ratio > 0 ? fabs(log(y->ratio)) : 0;
    return (first < second) - (first > second);
}

static void print_pair(GString *out, const pair *both) {
    const report_timing *timing = both->new ? both->new : both->old;
    g_autofree char *name =
        g_strdup_printf("%s/%s/%" G_GUINT64_FORMAT, timing->workload, timing->label, timing->n);
    if (both->ratio > 0)
        report_append_line(out, "  %-44s %8s -> %8s %+5.0f%%  (spread %.0f%%, %.0f%%)", name,
                           report_duration(both->old->seconds).text,
                           report_duration(timing->seconds).text, 100 * (both->ratio - 1),
                           50 * report_timing_spread(both->old), 50 * report_timing_spread(timing));
    else
        report_append_line(out, "  %s%s%s", name, timing->error ? "  " : "",
                           timing->error ? timing->error : "");
}

static void print_finding(GString *out, const GArray *pairs, finding found) {
    guint count = count_of(pairs, found), shown = 0;
    if (!count) return;
    report_append_line(out, "%s: %s", findings[found].name,
                       report_counted(count, "benchmark").text);
    for (guint i = 0; i < pairs->len && shown < findings[found].most_lines; i++) {
        if (g_array_index(pairs, pair, i).found != found) continue;
        print_pair(out, &g_array_index(pairs, pair, i));
        shown++;
    }
    if (shown && shown < count)
        report_append_line(out, "  and %s more", report_count(count - shown).text);
}

static void warn_of_differences(report_comparison *result, const report_bench *old,
                                const report_bench *new, double factor) {
    static const char *const members[][2] = {{"host", "host_name"},
                                             {"cpu", "seam_cpu"},
                                             {"system", "seam_system"},
                                             {"compiler", "seam_compiler"},
                                             {"cache", "seam_cache"}};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        report_compare_fact(result, "", members[i][0],
                            json_member_text(old->context, members[i][1]),
                            json_member_text(new->context, members[i][1]));
    g_autoptr(GPtrArray) known = report_bench_labels(old);
    g_autoptr(GPtrArray) labels = report_bench_labels(new);
    for (guint i = 0; i < labels->len; i++) {
        const char *label = labels->pdata[i];
        if (!g_ptr_array_find(known, label, NULL)) continue;
        for (const char *const *name = WORDS("device", "driver"); *name; name++)
            report_compare_fact(result, label, *name, report_bench_about(old, *name, label),
                                report_bench_about(new, *name, label));
    }
    g_autofree char *gap = report_bench_gap(old);
    if (gap) report_append_line(result->warnings, "warning: %s", gap);
    g_autoptr(GArray) controls = pair_up(old, new, true);
    judge(controls, factor);
    if (count_of(controls, SLOWER) + count_of(controls, FASTER))
        report_append_line(
            result->warnings,
            "warning: the machine's own speed changed: of the platform's %u copies, %u "
            "are slower and %u faster",
            controls->len, count_of(controls, SLOWER), count_of(controls, FASTER));
}

bool report_compare_benches(report_comparison *result, const report_bench *old,
                            const report_bench *new, double threshold, GError **error) {
    g_autoptr(GArray) pairs = pair_up(old, new, false);
    guint common = 0, worse = 0;
    for (guint i = 0; i < pairs->len; i++)
        common += g_array_index(pairs, pair, i).old && g_array_index(pairs, pair, i).new;
    if (!common)
        return set_error(error, "%s and %s have no benchmark of an implementation in common",
                         old->path, new->path);

    warn_of_differences(result, old, new, 1 + threshold);
    judge(pairs, 1 + threshold);
    g_array_sort(pairs, largest_move_first);
    for (finding found = 0; found < FINDINGS; found++) {
        print_finding(result->text, pairs, found);
        if (findings[found].is_regression) worse += count_of(pairs, found);
    }
    g_autofree char *gap = report_bench_gap(new);
    if (gap) report_append_line(result->text, "%s", gap);
    result->regressed = worse || gap;
    if (worse)
        report_append_line(result->text, "Regression in %s, at a threshold of %g%%.",
                           report_counted(worse, "benchmark").text, 100 * threshold);
    else if (gap)
        report_append_line(result->text, "Regression: the new run is incomplete.");
    else
        report_append_line(
            result->text, "No regression shown, at a threshold of %g%%.%s", 100 * threshold,
            count_of(pairs, TOO_NOISY) ? " More repetitions would settle the rest." : "");
    return true;
}

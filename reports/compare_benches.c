/* Compares two benchmark files. A benchmark is slower or faster if a rank test shows that its time
   moved by more than the threshold, and the same if one shows that it moved by less. */
#include "reports/compare.h"

#include "reports/markdown_text.h"
#include "reports/stats.h"

#include <math.h>

enum { MOST_LINES = 30, MOST_NOISY_LINES = 10 };

/* Among all the benchmarks called slower, the share that may be false alarms. So too for faster. */
static const double FALSE_DISCOVERY_RATE = 0.05;
static const double SAME_P_VALUE = 0.05;
static const double CLEAR_SLOWDOWN = 2; /* beyond the threshold */

typedef enum {
    NEWLY_WRONG,
    NOW_DECLINED,
    WENT_MISSING,
    SLOWER,
    LOOKS_SLOWER,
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
    [NOW_DECLINED] = {"Now declined", MOST_LINES, true},
    [WENT_MISSING] = {"Went missing", MOST_LINES, true},
    [SLOWER] = {"Slower", MOST_LINES, true},
    [LOOKS_SLOWER] = {"Looks slower, but cannot be settled", MOST_LINES, false},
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
    double ratio;       /* of the new time to the old, if there are both; else 0 */
    const char *reason; /* why the new file has no time */
} pair;

static bool has_series(const report_bench *bench, const report_timing *like) {
    for (guint i = 0; i < bench->timings->len; i++) {
        const report_timing *timing = bench->timings->pdata[i];
        if (timing->workload == like->workload && timing->label == like->label) return true;
    }
    return false;
}

static pair pair_of(const report_timing *old, const report_timing *new) {
    if (new->error)
        return (pair){old, new, old && old->error ? STILL_WRONG : NEWLY_WRONG, 0, new->error};
    if (!old || old->error) return (pair){old, new, old ? MENDED : ADDED, 0, NULL};
    return (pair){old, new, TOO_NOISY, new->seconds / old->seconds, NULL};
}

static pair pair_of_absent(const report_timing *old, const report_bench *new) {
    /* Sizes come and go with the memory that is free. A whole workload does not. */
    pair lone = {old, NULL, has_series(new, old) ? NOT_TIMED_AGAIN : WENT_MISSING, 0, NULL};
    for (guint i = 0; i < new->left_out->len; i++) {
        const report_timing *absent = new->left_out->pdata[i];
        if (absent->workload != old->workload || absent->label != old->label || absent->n != old->n)
            continue;
        lone.reason = absent->error;
        if (report_timing_is_declined(absent) && !old->error) lone.found = NOW_DECLINED;
    }
    return lone;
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
        const pair lone = pair_of_absent(timing, new);
        g_array_append_val(pairs, lone);
    }
    return pairs;
}

static double p_moved(const pair *both, finding way, double factor) {
    if (both->old->is_noisy || both->new->is_noisy) return 1;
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

/* Among hundreds of noisy benchmarks some medians always drift, but not this clearly. */
static bool looks_slower(const pair *both, double factor) {
    const GArray *old = both->old->samples, *new = both->new->samples;
    return both->ratio > CLEAR_SLOWDOWN * factor ||
           g_array_index(new, double, 0) > factor * g_array_index(old, double, old->len - 1);
}

static void judge(GArray *pairs, double factor) {
    for (pair *at = (pair *)pairs->data; at < (pair *)pairs->data + pairs->len; at++)
        if (at->ratio > 0 && p_moved(at, SLOWER, 1 / factor) <= SAME_P_VALUE &&
            p_moved(at, FASTER, 1 / factor) <= SAME_P_VALUE)
            at->found = SAME;
    find_moves(pairs, SLOWER, factor);
    find_moves(pairs, FASTER, factor);
    for (pair *at = (pair *)pairs->data; at < (pair *)pairs->data + pairs->len; at++)
        if (at->found == TOO_NOISY && looks_slower(at, factor)) at->found = LOOKS_SLOWER;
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

static void print_pair(report_comparison *result, const pair *both) {
    const report_timing *timing = both->new ? both->new : both->old;
    g_autofree char *name =
        g_strdup_printf("%s/%s/%" G_GUINT64_FORMAT, timing->workload, timing->label, timing->n);
    markdown_put(result->tables, "| %s | %s | %s |", timing->workload, timing->label,
                 report_size(timing->n).text);
    if (both->ratio == 0) {
        const char *reason = both->reason ? both->reason : "";
        report_append_line(result->text, "  %s%s%s", name, *reason ? "  " : "", reason);
        markdown_put(result->tables, " %s |\n", reason);
        return;
    }
    const report_phrase was = report_duration(both->old->seconds);
    const report_phrase is = report_duration(timing->seconds);
    g_autofree char *change = g_strdup_printf("%+.0f%%", 100 * (both->ratio - 1));
    g_autofree char *spread =
        both->old->is_noisy || timing->is_noisy
            ? g_strdup("noisy")
            : g_strdup_printf("%.0f%%, %.0f%%", 50 * report_timing_spread(both->old),
                              50 * report_timing_spread(timing));
    report_append_line(result->text, "  %-44s %8s -> %8s %6s  (spread %s)", name, was.text, is.text,
                       change, spread);
    markdown_put(result->tables, " %s | %s | %s | %s |\n", was.text, is.text, change, spread);
}

static void print_finding(report_comparison *result, const GArray *pairs, finding found) {
    guint count = count_of(pairs, found), shown = 0;
    if (!count) return;
    const report_phrase counted = report_counted(count, "benchmark");
    report_append_line(result->text, "%s: %s", findings[found].name, counted.text);
    markdown_put(result->tables, "\n**%s: %s**\n", findings[found].name, counted.text);
    for (guint i = 0; i < pairs->len && shown < findings[found].most_lines; i++) {
        const pair *both = &g_array_index(pairs, pair, i);
        if (both->found != found) continue;
        if (shown++ == 0)
            markdown_put_head(result->tables,
                              both->ratio > 0 ? WORDS("workload", "implementation", "n", "old",
                                                      "new", "change", "spread")
                                              : WORDS("workload", "implementation", "n", "why"),
                              NULL);
        print_pair(result, both);
    }
    if (shown == 0 || shown == count) return;
    report_append_line(result->text, "  and %s more", report_count(count - shown).text);
    markdown_put(result->tables, "\nAnd %s more.\n", report_count(count - shown).text);
}

static void conclude(report_comparison *result, const GArray *pairs, guint worse,
                     double threshold) {
    const guint unsettled = count_of(pairs, LOOKS_SLOWER);
    guint drifted = 0;
    for (const pair *at = (pair *)pairs->data; at < (pair *)pairs->data + pairs->len; at++)
        drifted += at->found == TOO_NOISY && at->ratio > 1 + threshold;
    result->is_unsettled = unsettled > 0;
    if (worse)
        report_append_line(result->text, "Regression in %s, at a threshold of %g%%.",
                           report_counted(worse, "benchmark").text, 100 * threshold);
    else if (result->regressed)
        report_append_line(result->text, "Regression: the new run is incomplete.");
    else if (unsettled)
        report_append_line(result->text,
                           "Not settled: %s may be slower by over %g%%. Time both again, with more "
                           "repetitions, on an idle machine.",
                           report_counted(unsettled, "benchmark").text, 100 * threshold);
    else if (drifted)
        report_append_line(result->text,
                           "No regression shown, at a threshold of %g%%, though the median is past "
                           "it in %s. More repetitions would settle that.",
                           100 * threshold, report_counted(drifted, "noisy benchmark").text);
    else
        report_append_line(
            result->text, "No regression shown, at a threshold of %g%%.%s", 100 * threshold,
            count_of(pairs, TOO_NOISY) ? " More repetitions would settle the rest." : "");
}

static json_t *definitions_of(const report_bench *bench) {
    return json_loads(json_member_text(bench->context, "seam_definitions"), 0, NULL);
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
    g_autofree char *old_noise = report_bench_noise(old), *new_noise = report_bench_noise(new);
    if (old_noise) report_append_line(result->warnings, "warning: %s", old_noise);
    if (new_noise) report_append_line(result->warnings, "warning: %s", new_noise);
    g_autoptr(json_t) before = definitions_of(old), after = definitions_of(new);
    report_compare_definitions(result, before, after);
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
    for (const pair *at = (pair *)pairs->data; at < (pair *)pairs->data + pairs->len; at++)
        common += at->old && (at->new || at->reason);
    if (!common)
        return set_error(error, "%s and %s have no benchmark of an implementation in common",
                         old->path, new->path);

    warn_of_differences(result, old, new, 1 + threshold);
    judge(pairs, 1 + threshold);
    g_array_sort(pairs, largest_move_first);
    for (finding found = 0; found < FINDINGS; found++) {
        print_finding(result, pairs, found);
        if (findings[found].is_regression) worse += count_of(pairs, found);
    }
    g_autofree char *gap = report_bench_gap(new);
    if (gap) report_append_line(result->text, "%s", gap);
    if (gap) markdown_put(result->tables, "\n%s\n", gap);
    result->regressed = worse || gap;
    conclude(result, pairs, worse, threshold);
    return true;
}

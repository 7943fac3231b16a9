/* The Markdown report, for a pull request. */
#include "reports/formats.h"

#include "reports/advice.h"
#include "reports/markdown_text.h"
#include "reports/standing.h"

enum {
    MOST_NOTES = 20,
    MOST_CAUSES = 15,
    MOST_ROWS = 20,
    LONGEST_COMMAND = 2000,
};

/* An indented block needs no fence, so nothing in it can end it. */
static void put_command(GString *out, const char *command) {
    g_autofree char *line = report_one_line(command, LONGEST_COMMAND);
    g_string_append_printf(out, "\n    %s\n", line);
}

static void put_rest(GString *out, guint total, guint shown, const char *noun) {
    if (total > shown) markdown_put(out, "\nAnd %s.\n", report_counted(total - shown, noun).text);
}

static void put_matrix(GString *out, const report_run *run) {
    g_autoptr(GPtrArray) ops = g_ptr_array_new();
    for (guint i = 0; i < run->cells->len; i++) {
        const char *op = ((const report_cell *)run->cells->pdata[i])->op;
        if (g_ptr_array_find(ops, op, NULL)) continue;
        if (!ops->len) markdown_put_head(out, WORDS("operation"), run->impls);
        g_ptr_array_add(ops, (void *)op);
        markdown_put(out, "| %s |", op);
        for (guint j = 0; j < run->impls->len; j++) {
            const report_cell *cell = report_run_find(run, run->impls->pdata[j], op);
            g_autofree char *words =
                cell ? report_totals_words(&cell->totals) : g_strdup("no cases");
            markdown_put(out, cell && cell->totals.failed ? " **✕ %s** |" : " %s |", words);
        }
        markdown_put(out, "\n");
    }
}

static void put_cause(GString *out, const report_cause *cause) {
    g_autofree char *where = g_strjoinv(", ", cause->where);
    markdown_put(
        out, "\n#### %s on %s: %s\n\n", cause->cell->op, cause->cell->impl,
        report_counted(cause->count, cause->expected ? "expected failure" : "failure").text);
    if (cause->expected) markdown_put(out, "- Expected because: %s\n", cause->expected);
    if (cause->flaky) markdown_put(out, "- Flaky: it did not repeat\n");
    if (!cause->diagnosed) markdown_put(out, "- Not diagnosed\n");
    if (*cause->pattern) markdown_put(out, "- Pattern: %s\n", cause->pattern);
    if (*where) markdown_put(out, "- Only with: %s\n", where);
    if (*cause->message) markdown_put(out, "- What went wrong: %s\n", cause->message);
    markdown_put(out, "\nReplay:\n");
    put_command(out, cause->replay);
}

static void put_coverage(GString *out, const report_run *run) {
    markdown_put(out, "\n#### What the passes covered\n\n");
    for (guint i = 0; i < run->cells->len; i++) {
        const report_cell *cell = run->cells->pdata[i];
        g_autofree char *words = coverage_describe(&cell->coverage);
        if (*words) markdown_put(out, "- %s on %s: %s\n", cell->op, cell->impl, words);
    }
}

static void put_run(GString *out, const report_run *run) {
    g_autofree char *title = report_run_title(run);
    g_auto(conclusion) reached = report_run_conclude(run, true);
    markdown_put(
        out, reached.gaps->len ? "\n### Conformance, incomplete: %s\n" : "\n### Conformance: %s\n",
        title);
    put_matrix(out, run);
    for (guint i = 0; i < MIN(run->causes->len, MOST_CAUSES); i++)
        put_cause(out, run->causes->pdata[i]);
    put_rest(out, run->causes->len, MOST_CAUSES, "more cause");
    if (reached.state == RUN_PASSED) put_coverage(out, run);
}

static void put_untimed(GString *out, const report_speed *speed) {
    guint count = 0;
    for (guint i = 0; i < speed->workloads->len; i++) {
        const GPtrArray *timings = ((const report_workload *)speed->workloads->pdata[i])->timings;
        for (guint j = 0; j < timings->len; j++) {
            const report_timing *timing = timings->pdata[j];
            if (!timing->error || count++ >= MOST_ROWS) continue;
            if (count == 1) markdown_put(out, "\n#### Benchmarks with no time\n\n");
            markdown_put(out, "- **✕** %s on %s at %s: %s\n", timing->workload, timing->label,
                         report_size(timing->n).text, timing->error);
        }
    }
    put_rest(out, count, MOST_ROWS, "more benchmark");
}

static void put_winner(GString *out, const report_workload *workload) {
    const report_timing *best = workload->ranking->pdata[0];
    const report_timing *next = workload->ranking->len > 1 ? workload->ranking->pdata[1] : NULL;
    const report_standing standing =
        next && !next->error ? report_standing_of(next, best) : STANDING_SLOWER;
    if (report_timing_is_doubtful(best) || standing >= STANDING_UNSETTLED)
        markdown_put(out, " too noisy to say (figures of %s)", best->label);
    else if (standing == STANDING_LEVEL)
        markdown_put(out, " %s, level with %s", best->label, next->label);
    else
        markdown_put(out, " %s", best->label);
}

static void put_fastest(GString *out, const report_workload *workload) {
    if (workload->is_roof) return;
    markdown_put(out, "| %s | %s |", workload->name, report_size(workload->n).text);
    const report_timing *best = workload->ranking->pdata[0];
    if (best->error) {
        markdown_put(out, " none | | | | | |\n");
        return;
    }
    put_winner(out, workload);
    double rate = report_timing_rate(best);
    markdown_put(out, " | %s |", report_duration(best->seconds).text);
    if (best->samples->len > 1)
        g_string_append_printf(out, " ±%.0f%%", 50 * report_timing_spread(best));
    markdown_put(out, " | %s | %s |", report_figure(best->items / best->seconds / 1e9).text,
                 report_figure(rate / 1e9).text);
    if (best->roof > 0)
        g_string_append_printf(out, " %s%%", report_figure(100 * rate / best->roof).text);
    markdown_put(out, " |\n");
}

static void put_standing(GString *out, const report_workload *workload, const char *label,
                         const report_timing *base) {
    const report_timing *own = report_workload_find(workload, label, workload->n);
    if (own && own->error)
        markdown_put(out, " **✕** |");
    else if (!own)
        markdown_put(out, " %s |", report_workload_absence(workload, label));
    else if (own == base || !base || base->error)
        markdown_put(out, " %s |", report_duration(own->seconds).text);
    else
        markdown_put(out, " %s |", report_standing_words(own, base).text);
}

/* With no baseline, each is set against the fastest. */
static void put_side_by_side(GString *out, const report_speed *speed, const char *baseline) {
    markdown_put(out, "\n#### Beside %s\n", baseline ? baseline : "the fastest");
    markdown_put_head(out, WORDS("workload", "n"), speed->labels);
    for (guint i = 0; i < speed->workloads->len; i++) {
        const report_workload *workload = speed->workloads->pdata[i];
        if (workload->is_roof) continue;
        const report_timing *base = baseline ? report_workload_find(workload, baseline, workload->n)
                                             : workload->ranking->pdata[0];
        markdown_put(out, "| %s | %s |", workload->name, report_size(workload->n).text);
        for (guint j = 0; j < speed->labels->len; j++)
            put_standing(out, workload, speed->labels->pdata[j], base);
        markdown_put(out, "\n");
    }
}

static void put_advice(GString *out, const report_findings *findings, const report_speed *speed) {
    g_autoptr(GPtrArray) advice = report_advice(speed, findings->runs);
    g_autofree char *title = report_speed_title(speed);
    for (guint i = 0; i < MIN(advice->len, MOST_NOTES); i++) {
        markdown_put(out, i ? "- %s\n" : "\n**%s**", (const char *)advice->pdata[i]);
        if (i == 0) markdown_put(out, findings->speeds->len > 1 ? " On %s.\n\n" : "\n\n", title);
    }
}

static void put_speed(GString *out, const report_speed *speed, const char *baseline) {
    g_autofree char *title = report_speed_title(speed);
    markdown_put(out, "\n### Speed: %s\n", title);
    markdown_put_head(
        out, WORDS("workload", "n", "fastest", "time", "spread", "G elements/s", "GB/s", "of roof"),
        NULL);
    for (guint i = 0; i < speed->workloads->len; i++) put_fastest(out, speed->workloads->pdata[i]);
    put_untimed(out, speed);
    const bool has_baseline = g_ptr_array_find(speed->labels, baseline, NULL);
    if (has_baseline || speed->labels->len > 1)
        put_side_by_side(out, speed, has_baseline ? baseline : NULL);
    if (speed->cliffs->len) markdown_put(out, "\n#### Cliffs\n\n");
    for (guint i = 0; i < MIN(speed->cliffs->len, MOST_ROWS); i++) {
        const report_cliff *cliff = &g_array_index(speed->cliffs, report_cliff, i);
        markdown_put(out, "- **%s×** slower per element at %s than at %s: %s on %s\n",
                     report_figure(cliff->factor).text, report_size(cliff->slow->n).text,
                     report_size(cliff->fast->n).text, cliff->slow->workload, cliff->slow->label);
    }
    put_rest(out, speed->cliffs->len, MOST_ROWS, "more cliff");
}

GString *report_as_markdown(const report_findings *findings) {
    const report_summary *summary = &findings->summary;
    GString *out = g_string_new(NULL);
    g_autofree char *totals = report_totals_words(&summary->totals);
    markdown_put(out, "## seam: %s\n", summary->headline);
    for (guint i = 0; i < findings->speeds->len; i++)
        put_advice(out, findings, findings->speeds->pdata[i]);
    if (*totals) markdown_put(out, "\nCases: %s.\n", totals);
    for (guint i = 0; i < MIN(summary->notes->len, MOST_NOTES); i++)
        markdown_put(out, "\n**Note:** %s\n", (const char *)summary->notes->pdata[i]);
    put_rest(out, summary->notes->len, MOST_NOTES, "more note");
    for (guint i = 0; i < findings->runs->len; i++) put_run(out, findings->runs->pdata[i]);
    for (guint i = 0; i < findings->speeds->len; i++)
        put_speed(out, findings->speeds->pdata[i], findings->baseline);

    markdown_fit(out, "The HTML report has the rest.");
    return out;
}

/* The Markdown report, for a pull request. */
#include "reports/formats.h"

#include "reports/text.h"

#include <string.h>

enum {
    MOST_BYTES = 60000, /* GitHub takes 65,536 characters in a comment */
    MOST_NOTES = 20,
    MOST_CAUSES = 15,
    MOST_ROWS = 20,
    LONGEST_TEXT = 300,
    LONGEST_COMMAND = 2000,
};

/* Appends text so that it shows as it is, even in a table. An escape does not stop GitHub from
   making a mention or a link, but an invisible joiner does. */
static void append_text(GString *out, const char *text) {
    g_autofree char *line = report_one_line(text, LONGEST_TEXT);
    for (const char *at = line; *at; at++) {
        bool inside_word = at > line && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("<>&", *at)) {
            g_string_append(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
            continue;
        }
        if (strchr("\\`*[]|~#$", *at) || (*at == '_' && !inside_word)) g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        if (*at == '@' || *at == '#' || g_str_has_prefix(at, "://"))
            g_string_append(out, "&#8288;");
    }
}

/* Appends `markup`, with the next argument, as text, in place of each %s. */
G_GNUC_PRINTF(2, 3) static void put(GString *out, const char *markup, ...) {
    va_list texts;
    va_start(texts, markup);
    for (const char *slot; (slot = strstr(markup, "%s")); markup = slot + 2) {
        g_string_append_len(out, markup, slot - markup);
        append_text(out, va_arg(texts, const char *));
    }
    va_end(texts);
    g_string_append(out, markup);
}

/* An indented block needs no fence, so nothing in it can end it. */
static void put_command(GString *out, const char *command) {
    g_autofree char *line = report_one_line(command, LONGEST_COMMAND);
    g_string_append_printf(out, "\n    %s\n", line);
}

static void put_rest(GString *out, guint total, guint shown, const char *noun) {
    if (total > shown) put(out, "\nAnd %s.\n", report_counted(total - shown, noun).text);
}

/* The head of a table: `first` is its leading columns, and each name is one more. */
static void put_head(GString *out, const char *const *first, const GPtrArray *names) {
    guint columns = names ? names->len : 0;
    put(out, "\n|");
    for (; *first; first++, columns++) put(out, " %s |", *first);
    for (guint i = 0; names && i < names->len; i++) put(out, " %s |", (char *)names->pdata[i]);
    put(out, "\n|");
    while (columns--) put(out, "---|");
    put(out, "\n");
}

static void put_matrix(GString *out, const report_run *run) {
    g_autoptr(GPtrArray) ops = g_ptr_array_new();
    for (guint i = 0; i < run->cells->len; i++) {
        const char *op = ((const report_cell *)run->cells->pdata[i])->op;
        if (g_ptr_array_find(ops, op, NULL)) continue;
        if (!ops->len) put_head(out, WORDS("operation"), run->impls);
        g_ptr_array_add(ops, (void *)op);
        put(out, "| %s |", op);
        for (guint j = 0; j < run->impls->len; j++) {
            const report_cell *cell = report_run_find(run, run->impls->pdata[j], op);
            g_autofree char *words =
                cell ? report_totals_words(&cell->totals) : g_strdup("no cases");
            put(out, cell && cell->totals.failed ? " **✕ %s** |" : " %s |", words);
        }
        put(out, "\n");
    }
}

static void put_cause(GString *out, const report_cause *cause) {
    g_autofree char *where = g_strjoinv(", ", cause->where);
    put(out, "\n#### %s on %s: %s\n\n", cause->cell->op, cause->cell->impl,
        report_counted(cause->count, cause->expected ? "expected failure" : "failure").text);
    if (cause->expected) put(out, "- Expected because: %s\n", cause->expected);
    if (cause->flaky) put(out, "- Flaky: it did not repeat\n");
    if (!cause->diagnosed) put(out, "- Not diagnosed\n");
    if (*cause->pattern) put(out, "- Pattern: %s\n", cause->pattern);
    if (*where) put(out, "- Only with: %s\n", where);
    if (*cause->message) put(out, "- What went wrong: %s\n", cause->message);
    put(out, "\nReplay:\n");
    put_command(out, cause->replay);
}

static void put_coverage(GString *out, const report_run *run) {
    put(out, "\n#### What the passes covered\n\n");
    for (guint i = 0; i < run->cells->len; i++) {
        const report_cell *cell = run->cells->pdata[i];
        g_autofree char *words = coverage_describe(&cell->coverage);
        if (*words) put(out, "- %s on %s: %s\n", cell->op, cell->impl, words);
    }
}

static void put_run(GString *out, const report_run *run) {
    g_autofree char *title = report_run_title(run);
    g_auto(conclusion) reached = report_run_conclude(run, true);
    put(out, reached.gaps->len ? "\n### Conformance, incomplete: %s\n" : "\n### Conformance: %s\n",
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
            if (count == 1) put(out, "\n#### Benchmarks with no time\n\n");
            put(out, "- **✕** %s on %s at %s: %s\n", timing->workload, timing->label,
                report_size(timing->n).text, timing->error);
        }
    }
    put_rest(out, count, MOST_ROWS, "more benchmark");
}

static void put_fastest(GString *out, const report_workload *workload) {
    put(out, "| %s | %s |", workload->name, report_size(workload->n).text);
    const report_timing *best = workload->ranking->pdata[0];
    if (best->error) {
        put(out, " none | | | | | |\n");
        return;
    }
    put(out, " %s", best->label);
    if (report_workload_is_tied(workload))
        put(out, ", level with %s", ((const report_timing *)workload->ranking->pdata[1])->label);
    double rate = report_timing_rate(best);
    put(out, " | %s |", report_duration(best->seconds).text);
    if (best->samples->len > 1)
        g_string_append_printf(out, " ±%.0f%%", 50 * report_timing_spread(best));
    put(out, " | %s | %s |", report_figure(best->items / best->seconds / 1e9).text,
        report_figure(rate / 1e9).text);
    if (best->roof > 0)
        g_string_append_printf(out, " %s%%", report_figure(100 * rate / best->roof).text);
    put(out, " |\n");
}

static void put_speed_ups(GString *out, const report_speed *speed, const char *baseline) {
    put(out, "\n#### Speed-ups over %s\n", baseline);
    put_head(out, WORDS("workload", "n"), speed->labels);
    for (guint i = 0; i < speed->workloads->len; i++) {
        const report_workload *workload = speed->workloads->pdata[i];
        const report_timing *base = report_workload_find(workload, baseline, workload->n);
        put(out, "| %s | %s |", workload->name, report_size(workload->n).text);
        for (guint j = 0; j < speed->labels->len; j++) {
            const report_timing *other =
                report_workload_find(workload, speed->labels->pdata[j], workload->n);
            if (other && base && !other->error && !base->error)
                put(out, " %s× |", report_figure(base->seconds / other->seconds).text);
            else
                put(out, other && other->error ? " **✕** |" : " – |");
        }
        put(out, "\n");
    }
}

static void put_speed(GString *out, const report_speed *speed, const char *baseline) {
    g_autofree char *title = report_speed_title(speed);
    put(out, "\n### Speed: %s\n", title);
    put_head(out,
             WORDS("workload", "n", "fastest", "time", "spread", "G elements/s", "GB/s", "of roof"),
             NULL);
    for (guint i = 0; i < speed->workloads->len; i++) put_fastest(out, speed->workloads->pdata[i]);
    put_untimed(out, speed);
    if (baseline && g_ptr_array_find(speed->labels, baseline, NULL))
        put_speed_ups(out, speed, baseline);
    if (speed->cliffs->len) put(out, "\n#### Cliffs\n\n");
    for (guint i = 0; i < MIN(speed->cliffs->len, MOST_ROWS); i++) {
        const report_cliff *cliff = &g_array_index(speed->cliffs, report_cliff, i);
        put(out, "- **%s×** slower per element at %s than at %s: %s on %s\n",
            report_figure(cliff->factor).text, report_size(cliff->slow->n).text,
            report_size(cliff->fast->n).text, cliff->slow->workload, cliff->slow->label);
    }
    put_rest(out, speed->cliffs->len, MOST_ROWS, "more cliff");
}

GString *report_as_markdown(const report_findings *findings) {
    const report_summary *summary = &findings->summary;
    GString *out = g_string_new(NULL);
    g_autofree char *totals = report_totals_words(&summary->totals);
    put(out, "## seam: %s\n", summary->headline);
    if (*totals) put(out, "\nCases: %s.\n", totals);
    for (guint i = 0; i < MIN(summary->notes->len, MOST_NOTES); i++)
        put(out, "\n**Note:** %s\n", (const char *)summary->notes->pdata[i]);
    put_rest(out, summary->notes->len, MOST_NOTES, "more note");
    for (guint i = 0; i < findings->runs->len; i++) put_run(out, findings->runs->pdata[i]);
    for (guint i = 0; i < findings->speeds->len; i++)
        put_speed(out, findings->speeds->pdata[i], findings->baseline);

    if (out->len > MOST_BYTES) {
        g_string_truncate(out, g_strrstr_len(out->str, MOST_BYTES, "\n") - out->str);
        put(out, "\n\nCut short to fit a comment. The HTML report has the rest.\n");
    }
    return out;
}

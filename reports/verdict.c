#include "reports/verdict.h"

#include "reports/speed.h"
#include "reports/text.h"

enum { LONGEST_LIST = 48 };

/* What the headline is made from. */
typedef struct {
    report_summary summary;
    GPtrArray *checked, *failing; /* names of implementations */
    uint64_t causes, undiagnosed, problems, gaps;
    bool has_failed_run, is_thin;
} evidence;

static void weigh_impl(evidence *found, const report_run *run, const char *impl) {
    report_totals totals = {0};
    for (guint i = 0; i < run->cells->len; i++) {
        const report_cell *cell = run->cells->pdata[i];
        if (cell->impl == impl) report_totals_add(&totals, &cell->totals);
    }
    if (totals.failed) sentence_add(found->failing, "%s", impl);
    if (report_totals_ran(&totals)) sentence_add(found->checked, "%s", impl);
}

/* A clause of the terminal's becomes a sentence; a name at its start keeps its letter case. */
static guint pass_on(GPtrArray *notes, const char *lead, const GPtrArray *sentences) {
    for (guint i = 0; i < sentences->len; i++) {
        const char *text = sentences->pdata[i];
        const bool starts_with_no = !*lead && g_str_has_prefix(text, "no case");
        sentence_add(notes, "%s%s%s", starts_with_no ? "N" : lead, text + starts_with_no,
                     g_str_has_suffix(text, ".") ? "" : ".");
    }
    return sentences->len;
}

static void note_kept_verdicts(GPtrArray *notes, const report_run *run) {
    uint64_t kept = 0;
    for (guint i = 0; i < run->parts->len; i++)
        kept += json_integer_value(
            json_object_get(((const report_part *)run->parts->pdata[i])->end, "kept"));
    if (kept)
        sentence_add(notes, "Resuming kept %s from an earlier run of this build.",
                     report_counted(kept, "verdict").text);
}

static void weigh_run(evidence *found, const report_run *run) {
    g_auto(conclusion) reached = report_run_conclude(run, true);
    report_totals_add(&found->summary.totals, &run->totals);
    found->has_failed_run |= reached.state == RUN_FAILED;
    found->is_thin |= conclusion_is_thin(&reached);
    found->problems += pass_on(found->summary.notes, "", reached.problems);
    found->gaps += pass_on(found->summary.notes, "", reached.gaps);
    for (int kind = 0; kind < WARNING_KINDS; kind++)
        pass_on(found->summary.notes, "Warning: ", reached.warnings[kind]);
    note_kept_verdicts(found->summary.notes, run);
    for (guint i = 0; i < run->impls->len; i++) weigh_impl(found, run, run->impls->pdata[i]);
    for (guint i = 0; i < run->causes->len; i++) {
        const report_cause *cause = run->causes->pdata[i];
        if (!cause->expected) *(cause->diagnosed ? &found->causes : &found->undiagnosed) += 1;
    }

    size_t i;
    const json_t *absent;
    json_array_foreach(report_run_header(run, "absent"), i, absent) {
        sentence_add(found->summary.notes, "%s was not checked: %s",
                     json_member_text(absent, "impl"), json_member_text(absent, "reason"));
    }
}

static void weigh_bench(evidence *found, const report_bench *bench) {
    g_autofree char *gap = report_bench_gap(bench);
    if (gap) sentence_add(found->summary.notes, "%s", gap);
    found->gaps += gap != NULL;
    g_autofree char *noise = report_bench_noise(bench);
    if (noise) sentence_add(found->summary.notes, "%s", noise);
    for (guint i = 0; i < bench->timings->len; i++) {
        const report_timing *timing = bench->timings->pdata[i];
        *(timing->error ? &found->summary.untimed : &found->summary.timed) += 1;
    }
}

/* "a, b and c", or "7 implementations". */
static char *names_in_words(const GPtrArray *names) {
    GString *words = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        report_append_item(words, i + 1 < names->len ? ", " : " and ", names->pdata[i]);
    if (names->len > 1 && words->len > LONGEST_LIST)
        g_string_assign(words, report_counted(names->len, "implementation").text);
    return g_string_free(words, false);
}

static report_state state_of(const evidence *found) {
    if (found->has_failed_run || found->summary.untimed) return REPORT_FAILED;
    if (found->gaps) return REPORT_INCOMPLETE;
    return found->checked->len ? REPORT_PASSED : REPORT_UNCHECKED;
}

static char *headline_of(const evidence *found) {
    const report_summary *summary = &found->summary;
    const report_totals *totals = &summary->totals;
    g_autofree char *failing = names_in_words(found->failing);
    g_autofree char *checked = names_in_words(found->checked);
    report_phrase ran = report_counted(report_totals_ran(totals), "case");
    if (totals->failed && found->undiagnosed)
        return g_strdup_printf("Failed: %s on %s", report_counted(totals->failed, "case").text,
                               failing);
    if (totals->failed)
        return g_strdup_printf("Failed: %s on %s, from %s",
                               report_counted(totals->failed, "case").text, failing,
                               report_counted(found->causes, "cause").text);
    if (summary->untimed)
        return g_strdup_printf("Failed: %s went wrong",
                               report_counted(summary->untimed, "benchmark").text);
    if (found->has_failed_run)
        return g_strdup_printf("Failed: %s", report_counted(found->problems, "problem").text);
    if (found->gaps && found->checked->len)
        return g_strdup_printf("Incomplete: no verdict after %s", ran.text);
    if (found->gaps && summary->timed)
        return g_strdup_printf("Incomplete: no verdict after %s",
                               report_counted(summary->timed, "benchmark").text);
    if (found->gaps) return g_strdup("Incomplete: nothing ran");
    if (!found->checked->len)
        return g_strdup_printf("Timed: %s, with no conformance run",
                               report_counted(summary->timed, "benchmark").text);
    if (found->is_thin) return g_strdup_printf("Passed, but thinly: %s on %s", ran.text, checked);
    if (totals->expected)
        return g_strdup_printf("Passed, but for %s: %s on %s",
                               report_counted(totals->expected, "expected failure").text, ran.text,
                               checked);
    return g_strdup_printf("Passed: %s on %s", ran.text, checked);
}

report_summary report_summarise(const GPtrArray *runs, const GPtrArray *speeds) {
    g_autoptr(GPtrArray) checked = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) failing = g_ptr_array_new_with_free_func(g_free);
    evidence found = {.summary.notes = g_ptr_array_new_with_free_func(g_free),
                      .checked = checked,
                      .failing = failing};
    for (guint i = 0; i < runs->len; i++) weigh_run(&found, runs->pdata[i]);
    for (guint i = 0; i < speeds->len; i++) {
        const GPtrArray *benches = ((const report_speed *)speeds->pdata[i])->benches;
        for (guint j = 0; j < benches->len; j++) weigh_bench(&found, benches->pdata[j]);
    }
    found.summary.state = state_of(&found);
    found.summary.headline = headline_of(&found);
    return found.summary;
}

void report_summary_clear(report_summary *summary) {
    g_clear_pointer(&summary->headline, g_free);
    g_clear_pointer(&summary->notes, g_ptr_array_unref);
}

#include "reports/verdict.h"

#include "reports/speed.h"
#include "reports/text.h"

enum { LONGEST_LIST = 48 };

G_GNUC_PRINTF(2, 3) static void say(GPtrArray *sentences, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_ptr_array_find_with_equal_func(sentences, sentence, g_str_equal, NULL))
        g_free(sentence);
    else
        g_ptr_array_add(sentences, sentence);
}

/* The lowest shard present from `first` on, or one past the last of the plan. */
static uint64_t next_shard(const report_run *run, uint64_t first) {
    uint64_t next = run->shards + 1;
    for (guint i = 0; i < run->parts->len; i++) {
        uint64_t shard = ((const report_part *)run->parts->pdata[i])->shard;
        if (shard >= first) next = MIN(next, shard);
    }
    return next;
}

static void name_missing_shards(const report_run *run, GPtrArray *gaps) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (uint64_t first = 1, present; first <= run->shards; first = present + 1) {
        present = next_shard(run, first);
        if (present > first) report_append_item(list, ", ", report_count(first).text);
        if (present > first + 1)
            report_append_item(list, present > first + 2 ? " to " : ", ",
                               report_count(present - 1).text);
    }
    bool one = run->shards - run->parts->len == 1;
    if (list->len)
        say(gaps, "%s %s of %s %s missing.", one ? "Shard" : "Shards", list->str,
            report_count(run->shards).text, one ? "is" : "are");
}

static json_int_t exit_status(const report_part *part) {
    return json_integer_value(json_object_get(part->end, "exit"));
}

GPtrArray *report_run_interruptions(const report_run *run) {
    GPtrArray *gaps = g_ptr_array_new_with_free_func(g_free);
    bool nothing_ran = report_tally_ran(&run->tally) == 0;
    for (guint i = 0; i < run->parts->len; i++) {
        const report_part *part = run->parts->pdata[i];
        if (!part->end)
            say(gaps, "%s is unfinished: it has no end record. seam check --resume finishes it.",
                part->path);
        else if (json_is_true(json_object_get(part->end, "stopped")))
            say(gaps, "%s stopped early, and left cases unrun.", part->path);
        else if (exit_status(part) > 1 && !nothing_ran)
            say(gaps, "%s is from a check that could not do all that was asked.", part->path);
    }
    if (nothing_ran) say(gaps, "No case ran in %s.", ((report_part *)run->parts->pdata[0])->path);
    return gaps;
}

GPtrArray *report_run_gaps(const report_run *run) {
    GPtrArray *gaps = report_run_interruptions(run);
    name_missing_shards(run, gaps);
    return gaps;
}

GPtrArray *report_run_problems(const report_run *run) {
    GPtrArray *problems = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < run->parts->len; i++) {
        const report_part *part = run->parts->pdata[i];
        size_t j;
        const json_t *problem;
        json_array_foreach(json_object_get(part->end, "problems"), j, problem) {
            if (json_is_string(problem)) say(problems, "%s", json_string_value(problem));
        }
        if (exit_status(part) == 1 && !run->tally.failed && !problems->len)
            say(problems, "%s is from a check that failed, though no case in it did.", part->path);
    }
    return problems;
}

/* What the headline is made from. */
typedef struct {
    report_summary summary;
    GPtrArray *checked, *failing; /* names of implementations */
    uint64_t causes, undiagnosed, problems, gaps;
} evidence;

static void weigh_impl(evidence *found, const report_run *run, const char *impl) {
    report_tally tally = {0};
    for (guint i = 0; i < run->cells->len; i++) {
        const report_cell *cell = run->cells->pdata[i];
        if (cell->impl == impl) report_tally_add(&tally, &cell->tally);
    }
    if (tally.failed) say(found->failing, "%s", impl);
    if (report_tally_ran(&tally))
        say(found->checked, "%s", impl);
    else if (report_tally_ran(&run->tally))
        say(found->summary.notes, "No case ran on %s.", impl);
}

static guint pass_on(GPtrArray *notes, GPtrArray *sentences) {
    guint count = sentences->len;
    for (guint i = 0; i < count; i++) say(notes, "%s", (const char *)sentences->pdata[i]);
    g_ptr_array_unref(sentences);
    return count;
}

static void weigh_run(evidence *found, const report_run *run) {
    report_tally_add(&found->summary.tally, &run->tally);
    found->problems += pass_on(found->summary.notes, report_run_problems(run));
    found->gaps += pass_on(found->summary.notes, report_run_gaps(run));
    for (guint i = 0; i < run->impls->len; i++) weigh_impl(found, run, run->impls->pdata[i]);
    for (guint i = 0; i < run->causes->len; i++) {
        const report_cause *cause = run->causes->pdata[i];
        if (!cause->expected) *(cause->diagnosed ? &found->causes : &found->undiagnosed) += 1;
    }

    size_t i;
    const json_t *absent;
    json_array_foreach(report_run_header(run, "absent"), i, absent) {
        say(found->summary.notes, "%s was not checked: %s", json_member_text(absent, "impl"),
            json_member_text(absent, "reason"));
    }
}

static void weigh_bench(evidence *found, const report_bench *bench) {
    g_autofree char *gap = report_bench_gap(bench);
    if (gap) say(found->summary.notes, "%s", gap);
    found->gaps += gap != NULL;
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
    if (found->summary.tally.failed || found->summary.untimed || found->problems)
        return REPORT_FAILED;
    if (found->gaps) return REPORT_INCOMPLETE;
    return found->checked->len ? REPORT_PASSED : REPORT_UNCHECKED;
}

static char *headline_of(const evidence *found) {
    const report_summary *summary = &found->summary;
    const report_tally *tally = &summary->tally;
    g_autofree char *failing = names_in_words(found->failing);
    g_autofree char *checked = names_in_words(found->checked);
    report_phrase ran = report_counted(report_tally_ran(tally), "case");
    if (tally->failed && found->undiagnosed)
        return g_strdup_printf("Failed: %s on %s", report_counted(tally->failed, "case").text,
                               failing);
    if (tally->failed)
        return g_strdup_printf("Failed: %s on %s, from %s",
                               report_counted(tally->failed, "case").text, failing,
                               report_counted(found->causes, "cause").text);
    if (summary->untimed)
        return g_strdup_printf("Failed: %s went wrong",
                               report_counted(summary->untimed, "benchmark").text);
    if (found->problems)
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
    if (tally->expected)
        return g_strdup_printf("Passed, but for %s: %s on %s",
                               report_counted(tally->expected, "expected failure").text, ran.text,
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

/* Brings what a run's files say to harness/core/conclusion.h, which decides. */
#include "reports/text.h"
#include "reports/verdict.h"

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
    if (list->len == 0) return;
    bool one = run->shards - run->parts->len == 1;
    sentence_add(gaps, "%s %s of %s %s missing.", one ? "Shard" : "Shards", list->str,
                 report_count(run->shards).text, one ? "is" : "are");
    if (run->rival_build) sentence_add(gaps, "%s", run->rival_build);
}

/* Whether the end record's list of that name holds the start of the sentence. */
static bool lists(const report_part *part, const char *name, const char *sentence) {
    size_t i;
    const json_t *each;
    json_array_foreach(json_object_get(part->end, name), i, each) {
        const char *start = json_string_value(each);
        if (start == NULL || !g_str_has_prefix(sentence, start)) continue;
        if (sentence[strlen(start)] == '\0' || sentence[strlen(start)] == ':') return true;
    }
    return false;
}

/* One shard may be offered only the cases that a plug-in declines, and another the rest. */
static bool is_refuted(const report_run *run, const char *problem) {
    for (guint i = 0; i < run->parts->len; i++) {
        if (lists(run->parts->pdata[i], "refutes", problem)) return true;
    }
    return false;
}

static void take_problems(conclusion *reached, const report_run *run, const report_part *part) {
    const json_int_t exit_status = json_integer_value(json_object_get(part->end, "exit"));
    const json_t *problems = json_object_get(part->end, "problems"), *each;
    /* Without "gaps", the problems of a check that exited 2 are why it could not check. */
    const bool is_unexplained = exit_status > RUN_FAILED && !json_object_get(part->end, "gaps");
    size_t i;
    json_array_foreach(problems, i, each) {
        const char *text = json_string_value(each);
        if (text == NULL || is_refuted(run, text)) continue;
        if (g_str_has_suffix(text, UNMET_IN_BUDGET)) sentence_add(reached->gaps, "%s", text);
        if (!lists(part, "gaps", text))
            sentence_add(is_unexplained ? reached->gaps : reached->problems, "%s", text);
    }
    if (json_array_size(problems) > 0) return;
    if (exit_status == RUN_FAILED && !run->totals.failed)
        sentence_add(reached->problems, "%s is from a check that failed, though no case in it did.",
                     part->path);
    if (is_unexplained && report_totals_ran(&run->totals))
        sentence_add(reached->gaps, "%s is from a check that could not do all that was asked.",
                     part->path);
}

static void take_part(conclusion *reached, const report_part *part) {
    if (!part->end)
        sentence_add(reached->gaps,
                     "%s is unfinished: it has no end record. seam check --resume finishes it.",
                     part->path);
    else if (*json_member_text(part->end, "blame"))
        sentence_add(reached->gaps, "%s", json_member_text(part->end, "blame"));
    else if (json_is_true(json_object_get(part->end, "stopped")))
        sentence_add(reached->gaps, "%s stopped early, and left cases unrun.", part->path);
    reached->ran_out_of_time |= json_is_true(json_object_get(part->end, "out_of_time"));
    size_t i;
    const json_t *warning;
    json_array_foreach(json_object_get(part->end, "warnings"), i, warning) {
        const int kind = word_find(warning_kind_names, json_member_text(warning, "kind"));
        if (kind == WARNING_THIN || kind == WARNING_COVERAGE) continue;
        sentence_add(reached->warnings[kind < 0 ? WARNING_RUN : kind], "%s",
                     json_member_text(warning, "text"));
    }
}

conclusion report_run_conclude(const report_run *run, bool needs_every_shard) {
    conclusion reached = conclusion_new();
    const report_part *first = run->parts->pdata[0];
    for (guint i = 0; i < run->cells->len; i++)
        g_array_append_val(reached.coverage, ((const report_cell *)run->cells->pdata[i])->coverage);
    for (guint i = 0; i < run->parts->len; i++) take_part(&reached, run->parts->pdata[i]);
    const bool is_whole = reached.gaps->len == 0 && run->parts->len == run->shards;
    for (guint i = 0; i < run->parts->len; i++) take_problems(&reached, run, run->parts->pdata[i]);
    if (report_totals_ran(&run->totals) == 0)
        sentence_add(reached.gaps, "No case ran in %s.", first->path);
    if (needs_every_shard) name_missing_shards(run, reached.gaps);
    conclusion_weigh(&reached, first->header, is_whole);
    return reached;
}

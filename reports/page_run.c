/* A run's part of the page's data: the matrix, the causes and their pictures. */
#include "reports/page_data.h"

#include "reports/picture.h"
#include "reports/text.h"
#include "reports/verdict.h"
#include "reports/where.h"

enum { MOST_REASONS = 6, LONGEST_REASON = 200 };

static json_t *totals_data(const report_totals *totals) {
    return json_pack("{sI sI sI sI sI sI}", "passed", (json_int_t)totals->passed, "failed",
                     (json_int_t)totals->failed, "expected", (json_int_t)totals->expected, "flaky",
                     (json_int_t)totals->flaky, "unsupported", (json_int_t)totals->unsupported,
                     "skipped", (json_int_t)totals->skipped);
}

/* Adds the first few reasons that cases gave for one status, and a row for all the others. */
static void add_reasons(json_t *list, const report_cell *cell, case_status status) {
    const char *texts[MOST_REASONS + 1] = {[MOST_REASONS] = "other reasons"};
    json_int_t counts[MOST_REASONS + 1] = {0};
    for (guint i = 0; i < cell->outcomes->len; i++) {
        const report_outcome *outcome = &g_array_index(cell->outcomes, report_outcome, i);
        if (outcome->status != status) continue;
        int row = 0;
        while (row < MOST_REASONS && texts[row] && !g_str_equal(texts[row], outcome->message))
            row++;
        if (!texts[row]) texts[row] = outcome->message;
        counts[row]++;
    }
    for (int row = 0; row <= MOST_REASONS && counts[row]; row++) {
        g_autofree char *text = report_one_line(texts[row], LONGEST_REASON);
        json_array_append_new(list, json_pack("{ss ss sI}", "status", status_names[status], "text",
                                              text, "count", counts[row]));
    }
}

static json_t *cell_data(const report_cell *cell) {
    json_t *reasons = json_array();
    add_reasons(reasons, cell, STATUS_UNSUPPORTED);
    add_reasons(reasons, cell, STATUS_SKIPPED);
    g_autofree char *covered = coverage_describe(&cell->coverage);
    return json_pack("{so so so so so}", "covered", report_page_text(covered), "impl",
                     report_page_text(cell->impl), "op", report_page_text(cell->op), "totals",
                     totals_data(&cell->totals), "reasons", reasons);
}

static int64_t json_bytes(const json_t *json) {
    return (int64_t)json_dumpb(json, NULL, 0, JSON_COMPACT);
}

static bool any_failed(const GPtrArray *cases) {
    for (guint i = 0; i < cases->len; i++)
        if (report_outcome_failed(cases->pdata[i])) return true;
    return false;
}

static void add_picture(json_t *data, const report_cause *cause, report_budget *budget) {
    if (budget->picture_bytes <= 0 || budget->cases_to_visit <= 0) {
        json_object_set_new(data, "no_picture", json_string("No picture: the report is full."));
        return;
    }
    budget->cases_to_visit -= cause->cell->outcomes->len;
    g_autoptr(GPtrArray) cases = report_cases_meeting(cause);
    if (!any_failed(cases)) {
        json_object_set_new(data, "no_picture",
                            json_string("No picture: no recorded failure meets the conditions."));
        return;
    }
    json_t *picture = json_object();
    if (*((const report_outcome *)cases->pdata[0])->extents == '\0')
        report_picture_maps(picture, cases);
    report_picture_strips(picture, cases);
    budget->picture_bytes -= json_bytes(picture);
    json_object_set_new(data, "picture", picture);
}

static json_t *cause_data(const report_cause *cause, report_budget *budget) {
    g_autofree char *where = g_strjoinv(", ", cause->where);
    const char *expected = !cause->expected ? "" : *cause->expected ? cause->expected : "listed";
    const char *const texts[][2] = {
        {"impl", cause->cell->impl}, {"op", cause->cell->op},   {"where", where},
        {"pattern", cause->pattern}, {"case", cause->id},       {"message", cause->message},
        {"replay", cause->replay},   {"vector", cause->vector}, {"expected", expected}};
    json_t *data = json_pack("{sI sb sb}", "count", (json_int_t)cause->count, "flaky", cause->flaky,
                             "diagnosed", cause->diagnosed);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        json_object_set_new(data, texts[i][0], report_page_text(texts[i][1]));
    budget->text_bytes -= json_bytes(data);
    add_picture(data, cause, budget);
    return data;
}

static void add_part_facts(json_t *facts, const report_part *part) {
    const json_t *machine = json_object_get(part->header, "machine"), *impl;
    g_autofree char *build =
        g_strdup_printf("%s, commit %s", json_member_text(part->header, "seam"),
                        json_member_text(part->header, "commit"));
    report_page_fact(facts, "seam", build);
    for (const char *const *name = WORDS("host", "cpu", "system", "compiler"); *name; name++)
        report_page_fact(facts, *name, json_member_text(machine, *name));
    size_t i;
    json_array_foreach(json_object_get(part->header, "impls"), i, impl) {
        report_page_impl_fact(facts, json_member_text(impl, "impl"),
                              json_member_text(impl, "version"), json_member_text(impl, "device"),
                              json_member_text(impl, "driver"));
    }
}

static json_t *facts_of(const report_run *run) {
    json_t *facts = json_array();
    const report_part *first = run->parts->pdata[0];
    const json_t *plan = report_run_header(run, "plan");
    g_autoptr(GString) files = g_string_new(NULL);
    for (guint i = 0; i < run->parts->len; i++)
        report_append_item(files, ", ", ((const report_part *)run->parts->pdata[i])->path);
    report_page_fact(facts, "file", files->str);
    report_page_fact(facts, "started", json_member_text(first->header, "started"));
    for (const char *const *name = WORDS("seed", "match"); *name; name++) {
        const json_t *value = json_object_get(plan, *name);
        g_autofree char *text = value ? json_dumps(value, JSON_ENCODE_ANY) : NULL;
        if (text && !g_str_equal(text, "[]")) report_page_fact(facts, *name, text);
    }
    for (guint i = 0; i < run->parts->len; i++) add_part_facts(facts, run->parts->pdata[i]);
    return facts;
}

json_t *report_page_run(const report_run *run, report_budget budget) {
    json_t *impls = json_array(), *absent = json_array();
    json_t *cells = json_array(), *causes = json_array();
    for (guint i = 0; i < run->impls->len; i++) {
        const char *impl = run->impls->pdata[i];
        bool simulator = json_is_true(json_object_get(report_run_impl(run, impl), "simulator"));
        json_array_append_new(
            impls, json_pack("{so sb}", "name", report_page_text(impl), "simulator", simulator));
    }
    size_t index;
    const json_t *entry;
    json_array_foreach(report_run_header(run, "absent"), index, entry) {
        json_array_append_new(
            absent, json_pack("{so so}", "name", report_page_text(json_member_text(entry, "impl")),
                              "reason", report_page_text(json_member_text(entry, "reason"))));
    }
    for (guint i = 0; i < run->cells->len; i++)
        json_array_append_new(cells, cell_data(run->cells->pdata[i]));
    for (guint i = 0; i < run->causes->len && budget.text_bytes > 0; i++)
        json_array_append_new(causes, cause_data(run->causes->pdata[i], &budget));

    g_autofree char *title = report_run_title(run);
    g_auto(conclusion) reached = report_run_conclude(run, true);
    return json_pack("{so so sb so so so so so si}", "title", report_page_text(title), "facts",
                     facts_of(run), "complete", reached.gaps->len == 0, "totals",
                     totals_data(&run->totals), "impls", impls, "absent", absent, "cells", cells,
                     "causes", causes, "causes_left_out",
                     (int)(run->causes->len - json_array_size(causes)));
}

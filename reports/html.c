/* The HTML report: page/page.html, with its style, its scripts and the data put in. */
#include "reports/formats.h"

#include "reports/page_data.h"
#include "reports/text.h"

#include <string.h>

/* Made from page/ and Chart.js by embed.cmake. */
extern const char page_html[], page_style[], page_script[], page_chart_js[];

enum { LONGEST_TEXT = 4000, SIGNIFICANT_DIGITS = 6 };

static const report_budget PAGE_BUDGET = {
    .text_bytes = 600000, .picture_bytes = 2000000, .cases_to_visit = 5000000};

json_t *report_page_text(const char *text) {
    g_autofree char *printable = report_printable(text, LONGEST_TEXT);
    return json_string(printable);
}

void report_page_fact(json_t *facts, const char *name, const char *value) {
    g_autoptr(json_t) fact = json_pack("[oo]", report_page_text(name), report_page_text(value));
    for (size_t i = 0; i < json_array_size(facts); i++)
        if (json_equal(json_array_get(facts, i), fact)) return;
    json_array_append(facts, fact);
}

void report_page_impl_fact(json_t *facts, const char *label, const char *version,
                           const char *device, const char *driver) {
    g_autoptr(GString) value = g_string_new(version);
    report_append_item(value, "; ", device);
    report_append_item(value, "; ", driver);
    report_page_fact(facts, label, value->str);
}

static json_t *verdict_data(const report_summary *summary) {
    static const char *const states[] = {"passed", "unchecked", "incomplete", "failed"};
    const struct {
        const char *name;
        uint64_t n;
    } counts[] = {{"failed", summary->totals.failed},
                  {"failed as expected", summary->totals.expected},
                  {"flaky", summary->totals.flaky},
                  {"passed", summary->totals.passed},
                  {"unsupported", summary->totals.unsupported},
                  {"skipped", summary->totals.skipped},
                  {"benchmarks timed", summary->timed},
                  {"with no time", summary->untimed}};
    json_t *totals = json_object(), *notes = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        json_object_set_new(totals, counts[i].name, json_integer((json_int_t)counts[i].n));
    for (guint i = 0; i < summary->notes->len; i++)
        json_array_append_new(notes, report_page_text(summary->notes->pdata[i]));
    return json_pack("{ss so so so}", "state", states[summary->state], "headline",
                     report_page_text(summary->headline), "notes", notes, "totals", totals);
}

static char *data_of(const report_findings *findings) {
    json_t *runs = json_array(), *machines = json_array();
    int64_t failing_runs = 0;
    for (guint i = 0; i < findings->runs->len; i++)
        failing_runs += ((const report_run *)findings->runs->pdata[i])->causes->len > 0;
    int64_t shares = MAX(1, failing_runs);
    report_budget share = {PAGE_BUDGET.text_bytes / shares, PAGE_BUDGET.picture_bytes / shares,
                           PAGE_BUDGET.cases_to_visit / shares};
    for (guint i = 0; i < findings->runs->len; i++)
        json_array_append_new(runs, report_page_run(findings->runs->pdata[i], share));
    for (guint i = 0; i < findings->speeds->len; i++)
        json_array_append_new(machines,
                              report_page_machine(findings->speeds->pdata[i], findings->runs));
    g_autoptr(json_t) data = json_pack(
        "{so so so so*}", "verdict", verdict_data(&findings->summary), "runs", runs, "machines",
        machines, "baseline", findings->baseline ? report_page_text(findings->baseline) : NULL);

    /* Without a "<", nothing in the data can end the element that holds it. */
    g_autofree char *json =
        json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    g_auto(GStrv) pieces = g_strsplit(json, "<", -1);
    return g_strjoinv("\\u003c", pieces);
}

GString *report_as_html(const report_findings *findings) {
    g_autofree char *data = data_of(findings);
    g_autofree char *line = report_one_line(findings->summary.headline, LONGEST_TEXT);
    g_autofree char *headline = g_markup_escape_text(line, -1);
    const char *const slots[][2] = {{"headline", headline},
                                    {"data", data},
                                    {"style", page_style},
                                    {"script", page_script},
                                    {"chart_js", page_chart_js}};

    /* Every second piece is the name of a slot. What is put in is not searched again. */
    GString *page = g_string_new(NULL);
    g_auto(GStrv) pieces = g_strsplit(page_html, "@", -1);
    for (size_t i = 0; pieces[i]; i++) {
        const char *text = pieces[i];
        for (size_t slot = 0; i % 2 && slot < G_N_ELEMENTS(slots); slot++)
            if (g_str_equal(pieces[i], slots[slot][0])) text = slots[slot][1];
        g_string_append(page, text);
    }
    return page;
}

/* The JUnit report, for CI: a suite for each run and each machine, and in it a test for each
   implementation and operation or workload. */
#include "reports/formats.h"

#include "reports/text.h"

enum { LONGEST_NAME = 300, LONGEST_BODY = 20000 };

typedef enum { TEST_PASSED, TEST_FAILURE, TEST_ERROR, TEST_SKIPPED, TEST_KINDS } test_kind;

/* Elements, and how many tests of each kind they hold. */
typedef struct {
    GString *xml;
    guint counts[TEST_KINDS];
    double seconds;
} test_list;

static void add_attribute(GString *xml, const char *name, const char *value) {
    g_autofree char *line = report_one_line(value, LONGEST_NAME);
    g_autofree char *escaped = g_markup_escape_text(line, -1);
    g_string_append_printf(xml, " %s=\"%s\"", name, escaped);
}

static void add_time(GString *xml, double seconds) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    add_attribute(xml, "time",
                  g_ascii_formatd(digits, sizeof digits, "%.3f", CLAMP(seconds, 0, 1e9)));
}

/* The schemas of Jenkins give `skipped` no attribute, so its message is part of its text. */
static void add_test(test_list *suite, const char *group, const char *name, test_kind kind,
                     const char *message, const char *body, double seconds) {
    static const char *const elements[] = {"system-out", "failure", "error", "skipped"};
    g_autofree char *printable = report_printable(body, LONGEST_BODY);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(suite->xml, "    <testcase");
    add_attribute(suite->xml, "classname", group);
    add_attribute(suite->xml, "name", name);
    add_time(suite->xml, seconds);
    g_string_append_printf(suite->xml, ">\n      <%s", elements[kind]);
    if (kind == TEST_FAILURE || kind == TEST_ERROR) add_attribute(suite->xml, "message", message);
    g_string_append_printf(suite->xml, ">%s</%s>\n    </testcase>\n", escaped, elements[kind]);
    suite->counts[kind]++;
    suite->seconds += seconds;
}

/* Wraps the tests of `inner` in an element of `outer`, and frees them. */
static void enclose(test_list *outer, const char *indent, const char *element, const char *name,
                    test_list *inner) {
    guint total = 0;
    for (int kind = 0; kind < TEST_KINDS; kind++) {
        outer->counts[kind] += inner->counts[kind];
        total += inner->counts[kind];
    }
    g_string_append_printf(outer->xml, "%s<%s", indent, element);
    add_attribute(outer->xml, "name", name);
    g_string_append_printf(outer->xml, " tests=\"%u\" failures=\"%u\" errors=\"%u\"", total,
                           inner->counts[TEST_FAILURE], inner->counts[TEST_ERROR]);
    if (g_str_equal(element, "testsuite")) /* the same schemas refuse it on the root */
        g_string_append_printf(outer->xml, " skipped=\"%u\"", inner->counts[TEST_SKIPPED]);
    add_time(outer->xml, inner->seconds);
    outer->seconds += inner->seconds;
    g_string_append_printf(outer->xml, ">\n%s%s</%s>\n", inner->xml->str, indent, element);
    g_string_free(inner->xml, true);
}

static void describe_cause(GString *body, const report_cause *cause) {
    g_autofree char *where = g_strjoinv(", ", cause->where);
    g_string_append_printf(body, "\n%s%s%s%s\n", report_counted(cause->count, "failure").text,
                           cause->flaky ? " (flaky)" : "", *cause->pattern ? ": " : "",
                           cause->pattern);
    if (cause->expected) g_string_append_printf(body, "expected: %s\n", cause->expected);
    if (*where) g_string_append_printf(body, "only with: %s\n", where);
    g_string_append_printf(body, "replay: %s\n%s\n", cause->replay, cause->message);
}

static void add_cell(test_list *suite, const report_run *run, const report_cell *cell) {
    g_autofree char *totals = report_totals_words(&cell->totals);
    g_autoptr(GString) message = g_string_new(totals);
    g_autoptr(GString) body = g_string_append_c(g_string_new(totals), '\n');
    for (guint i = 0; i < run->causes->len; i++) {
        const report_cause *cause = run->causes->pdata[i];
        if (cause->cell != cell) continue;
        report_append_item(message, "; ", *cause->pattern ? cause->pattern : cause->message);
        describe_cause(body, cause);
    }
    g_autofree char *covered = coverage_describe(&cell->coverage);
    if (*covered) g_string_append_printf(body, "\nThe passes covered: %s\n", covered);
    test_kind kind = cell->totals.failed                             ? TEST_FAILURE
                     : cell->totals.expected || !cell->totals.passed ? TEST_SKIPPED
                                                                     : TEST_PASSED;
    add_test(suite, cell->impl, cell->op, kind, message->str, body->str, cell->coverage.seconds);
}

/* One test of that kind with these sentences, if there are any. */
static void add_complaints(test_list *suite, const char *name, test_kind kind,
                           const GPtrArray *sentences) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < sentences->len; i++) report_append_item(text, "\n", sentences->pdata[i]);
    if (sentences->len) add_test(suite, "seam", name, kind, text->str, text->str, 0);
}

static void add_run(test_list *all, const report_run *run) {
    test_list suite = {.xml = g_string_new(NULL)};
    g_auto(conclusion) reached = report_run_conclude(run, true);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    for (int kind = 0; kind < WARNING_KINDS; kind++)
        g_ptr_array_extend(warnings, reached.warnings[kind], NULL, NULL);
    add_complaints(&suite, "the run is complete", TEST_ERROR, reached.gaps);
    add_complaints(&suite, "the run has no other problem", TEST_FAILURE, reached.problems);
    add_complaints(&suite, "the run has warnings", TEST_SKIPPED, warnings);
    for (guint i = 0; i < run->cells->len; i++) add_cell(&suite, run, run->cells->pdata[i]);
    size_t i;
    const json_t *absent;
    json_array_foreach(report_run_header(run, "absent"), i, absent) {
        add_test(&suite, json_member_text(absent, "impl"), "every operation", TEST_SKIPPED, NULL,
                 json_member_text(absent, "reason"), 0);
    }
    suite.seconds = report_run_seconds(run);
    g_autofree char *title = report_run_title(run);
    enclose(all, "  ", "testsuite", title, &suite);
}

/* One test for each label. A workload's timings are in order of label. */
static void add_workload(test_list *suite, const report_workload *workload) {
    for (guint i = 0; i < workload->timings->len;) {
        const char *label = ((const report_timing *)workload->timings->pdata[i])->label;
        const char *error = NULL;
        double seconds = 0;
        g_autoptr(GString) body = g_string_new(NULL);
        for (; i < workload->timings->len; i++) {
            const report_timing *timing = workload->timings->pdata[i];
            if (timing->label != label) break;
            if (!error) error = timing->error;
            seconds += timing->seconds;
            report_append_line(body, "n = %s: %s%s", report_size(timing->n).text,
                               timing->error ? timing->error
                                             : report_duration(timing->seconds).text,
                               timing->is_noisy ? " (noisy)" : "");
        }
        add_test(suite, label, workload->name, error ? TEST_FAILURE : TEST_PASSED, error, body->str,
                 seconds);
    }
}

static void add_speed(test_list *all, const report_speed *speed) {
    test_list suite = {.xml = g_string_new(NULL)};
    for (guint i = 0; i < speed->benches->len; i++) {
        const report_bench *bench = speed->benches->pdata[i];
        g_autofree char *gap = report_bench_gap(bench);
        if (gap) add_test(&suite, "seam", bench->path, TEST_ERROR, gap, gap, 0);
        g_autofree char *noise = report_bench_noise(bench);
        g_autofree char *name = g_strconcat(bench->path, " is steady", NULL);
        if (noise) add_test(&suite, "seam", name, TEST_SKIPPED, noise, noise, 0);
    }
    for (guint i = 0; i < speed->workloads->len; i++)
        add_workload(&suite, speed->workloads->pdata[i]);
    g_autofree char *machine = report_speed_title(speed);
    g_autofree char *title = g_strconcat("benchmarks on ", machine, NULL);
    enclose(all, "  ", "testsuite", title, &suite);
}

GString *report_as_junit(const report_findings *findings) {
    test_list all = {.xml = g_string_new(NULL)};
    for (guint i = 0; i < findings->runs->len; i++) add_run(&all, findings->runs->pdata[i]);
    for (guint i = 0; i < findings->speeds->len; i++) add_speed(&all, findings->speeds->pdata[i]);
    test_list document = {.xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n")};
    enclose(&document, "", "testsuites", "seam", &all);
    return document.xml;
}

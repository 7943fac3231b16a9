/* seam report: results files and benchmark files into one HTML, Markdown or JUnit file. */
#include "cli/command.h"

#include "harness/core/file.h"
#include "reports/advice.h"
#include "reports/formats.h"
#include "reports/inputs.h"
#include "reports/text.h"

#include <string.h>

enum { OPTION_OUT = FIRST_OPTION_KEY, OPTION_BASELINE, OPTION_EXIT_STATUS };

typedef struct {
    GPtrArray *paths;
    const char *out, *baseline;
    bool exits_with_verdict;
} options;

typedef GString *(*renderer)(const report_findings *findings);

static bool take_option(void *data, int key, const char *text, G_GNUC_UNUSED GError **error) {
    options *chosen = data;
    if (key == OPTION_OUT) chosen->out = text;
    if (key == OPTION_BASELINE) chosen->baseline = g_intern_string(text);
    if (key == OPTION_EXIT_STATUS) chosen->exits_with_verdict = true;
    if (key == ARGP_KEY_ARG) g_ptr_array_add(chosen->paths, (void *)text);
    return true;
}

static const usage report_usage = {
    (const struct argp_option[]){
        {"out", OPTION_OUT, "FILE", 0, "What to write: FILE.html, FILE.md or FILE.xml (JUnit)", 0},
        {"baseline", OPTION_BASELINE, "IMPL", 0, "Set the others beside this one, not the fastest",
         0},
        {"exit-status", OPTION_EXIT_STATUS, NULL, 0,
         "Exit 1 if the verdict is Failed, and 2 if it is Incomplete", 0},
        {0}},
    "FILE... --out FILE",
    "Makes one report from any mix of results files and benchmark files. Exits 0 if it wrote the "
    "report, whatever the verdict in it, unless --exit-status is given.\v"
    "Example:\n  seam report results.jsonl bench.json --baseline openmp --out report.html",
    take_option};

static renderer renderer_for(const char *path) {
    static const struct {
        const char *extension;
        renderer render;
    } formats[] = {
        {".html", report_as_html}, {".md", report_as_markdown}, {".xml", report_as_junit}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(extension, formats[i].extension) == 0) return formats[i].render;
    return NULL;
}

static bool check_options(const options *chosen, GError **error) {
    if (!chosen->paths->len) return set_error(error, "name a results file or a benchmark file");
    if (!chosen->out) return set_error(error, "give --out FILE.html, FILE.md or FILE.xml");
    for (guint i = 0; i < chosen->paths->len; i++)
        if (file_is_same(chosen->paths->pdata[i], chosen->out))
            return set_error(error, "--out %s would overwrite an input", chosen->out);
    return renderer_for(chosen->out) ||
           set_error(error, "--out %s must end in .html, .md or .xml", chosen->out);
}

static bool check_baseline(const char *baseline, const GPtrArray *speeds, GError **error) {
    g_autoptr(GString) choices = g_string_new(NULL);
    for (guint i = 0; i < speeds->len; i++) {
        const GPtrArray *labels = ((const report_speed *)speeds->pdata[i])->labels;
        for (guint j = 0; j < labels->len; j++) {
            if (labels->pdata[j] == baseline) return true;
            report_append_item(choices, ", ", labels->pdata[j]);
        }
    }
    return set_error(error, "no benchmark is of the baseline '%s': %s%s", baseline,
                     choices->len ? "choose from " : "add a file from seam bench", choices->str);
}

int command_report(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    options chosen = {.paths = paths};
    parse_arguments(&report_usage, argc, argv, &chosen);
    if (!check_options(&chosen, &error)) return complain(error);

    g_auto(report_inputs) inputs = {0};
    g_ptr_array_add(paths, NULL);
    if (!report_inputs_load(&inputs, (const char *const *)paths->pdata, &error))
        return complain(error);
    g_autoptr(GPtrArray) speeds = report_speeds_new(inputs.benches);
    if (chosen.baseline && !check_baseline(chosen.baseline, speeds, &error)) return complain(error);

    g_auto(report_summary) summary = report_summarise(inputs.runs, speeds);
    report_findings findings = {inputs.runs, speeds, summary, chosen.baseline};
    g_autoptr(GString) report = renderer_for(chosen.out)(&findings);
    if (!report_check_replaceable(chosen.out, &error) ||
        !file_replace(chosen.out, report->str, report->len, &error))
        return complain(error);

    g_autoptr(GString) lines = g_string_new(NULL);
    report_append_line(lines, "%s", summary.headline);
    for (guint i = 0; i < summary.notes->len; i++)
        report_append_line(lines, "  %s", (const char *)summary.notes->pdata[i]);
    for (guint i = 0; i < speeds->len; i++) {
        g_autoptr(GPtrArray) advice = report_advice(speeds->pdata[i], inputs.runs);
        if (advice->len) report_append_line(lines, "  %s", (const char *)advice->pdata[0]);
    }
    report_append_line(lines, "Wrote %s", chosen.out);
    fputs(lines->str, stdout);
    if (!chosen.exits_with_verdict) return EXIT_ALL_WELL;
    return summary.state == REPORT_FAILED       ? EXIT_FAILED
           : summary.state == REPORT_INCOMPLETE ? EXIT_COULD_NOT
                                                : EXIT_ALL_WELL;
}

/* seam compare: what changed between two results files, or two benchmark files. */
#include "cli/command.h"

#include "harness/core/file.h"
#include "reports/compare.h"
#include "reports/inputs.h"

enum { OPTION_THRESHOLD = FIRST_OPTION_KEY, OPTION_OUT };

static const double DEFAULT_THRESHOLD = 0.1;

typedef struct {
    const char *paths[2];
    size_t path_count;
    double threshold;
    const char *out;
} options;

static bool take_option(void *data, int key, const char *text, GError **error) {
    options *chosen = data;
    if (key == OPTION_THRESHOLD)
        return percent_parse("--threshold", text, &chosen->threshold, error);
    if (key == OPTION_OUT) {
        chosen->out = text;
        const char *ending = strrchr(text, '.');
        return (ending && g_ascii_strcasecmp(ending, ".md") == 0) ||
               set_error(error, "--out %s must end in .md", text);
    }
    if (chosen->path_count == G_N_ELEMENTS(chosen->paths))
        return set_error(error, "unexpected argument '%s': compare takes two files", text);
    chosen->paths[chosen->path_count++] = text;
    return true;
}

static const usage compare_usage = {
    (const struct argp_option[]){
        {"threshold", OPTION_THRESHOLD, "PERCENT", 0,
         "The change in a benchmark's time that matters (default 10)", 0},
        {"out", OPTION_OUT, "FILE.md", 0, "Also write it as Markdown, for a pull request", 0},
        {0}},
    "OLD NEW",
    "Says what changed between two results files, or between two benchmark files. Exits 1 on a "
    "regression, and 2 on a slowdown that the files cannot settle.\vExample:\n  seam compare "
    "main.json branch.json --threshold 5",
    take_option};

static bool write_markdown(const char *path, const report_comparison *result, GError **error) {
    g_autoptr(GString) text = report_comparison_as_markdown(result);
    return report_check_replaceable(path, error) && file_replace(path, text->str, text->len, error);
}

int command_compare(int argc, char **argv) {
    options chosen = {.threshold = DEFAULT_THRESHOLD};
    parse_arguments(&compare_usage, argc, argv, &chosen);
    if (chosen.path_count < 2) return complain_that("name two files: seam compare OLD NEW");

    g_autoptr(GError) error = NULL;
    g_auto(report_inputs) old = {0}, new = {0};
    if (!report_inputs_load(&old, WORDS(chosen.paths[0]), &error) ||
        !report_inputs_load(&new, WORDS(chosen.paths[1]), &error))
        return complain(error);
    if (old.runs->len != new.runs->len)
        return complain_that("%s is a results file and %s is a benchmark file: give two of a kind",
                             chosen.paths[new.runs->len], chosen.paths[old.runs->len]);

    g_auto(report_comparison) result = report_comparison_new();
    if (old.runs->len)
        report_compare_runs(&result, old.runs->pdata[0], new.runs->pdata[0]);
    else if (!report_compare_benches(&result, old.benches->pdata[0], new.benches->pdata[0],
                                     chosen.threshold, &error))
        return complain(error);
    fputs(result.warnings->str, stderr);
    fputs(result.text->str, stdout);
    if (chosen.out && !write_markdown(chosen.out, &result, &error)) return complain(error);
    return result.regressed ? EXIT_FAILED : result.is_unsettled ? EXIT_COULD_NOT : EXIT_ALL_WELL;
}

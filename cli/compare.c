/* seam compare: what changed between two results files, or two benchmark files. */
#include "cli/command.h"

#include "reports/compare.h"
#include "reports/inputs.h"

#include <math.h>

enum { OPTION_THRESHOLD = FIRST_OPTION_KEY, DEFAULT_PERCENT = 10 };

typedef struct {
    const char *paths[2];
    size_t path_count;
    double percent;
} options;

static bool take_option(void *data, int key, const char *text, GError **error) {
    options *chosen = data;
    if (key == OPTION_THRESHOLD) {
        g_autofree char *number = g_strndup(text, strlen(text) - g_str_has_suffix(text, "%"));
        return (real_parse("--threshold", number, &chosen->percent, NULL) &&
                isfinite(chosen->percent) && chosen->percent >= 0) ||
               set_error(error, "--threshold must be a percentage such as 10, not '%s'", text);
    }
    if (chosen->path_count == G_N_ELEMENTS(chosen->paths))
        return set_error(error, "unexpected argument '%s': compare takes two files", text);
    chosen->paths[chosen->path_count++] = text;
    return true;
}

static const usage compare_usage = {
    (const struct argp_option[]){{"threshold", OPTION_THRESHOLD, "PERCENT", 0,
                                  "The change in a benchmark's time that matters (default 10)", 0},
                                 {0}},
    "OLD NEW",
    "Says what changed between two results files, or between two benchmark files. Exits 1 on a "
    "regression.\vExample:\n  seam compare main.json branch.json --threshold 5",
    take_option};

int command_compare(int argc, char **argv) {
    options chosen = {.percent = DEFAULT_PERCENT};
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
                                     chosen.percent / 100, &error))
        return complain(error);
    fputs(result.warnings->str, stderr);
    fputs(result.text->str, stdout);
    return result.regressed ? EXIT_FAILED : EXIT_ALL_WELL;
}

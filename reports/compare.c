#include "reports/compare.h"

#include "reports/text.h"

report_comparison report_comparison_new(void) {
    return (report_comparison){.text = g_string_new(NULL), .warnings = g_string_new(NULL)};
}

void report_comparison_clear(report_comparison *comparison) {
    g_string_free(comparison->text, true);
    g_string_free(comparison->warnings, true);
}

void report_compare_fact(report_comparison *result, const char *label, const char *what,
                         const char *old, const char *new) {
    if (g_str_equal(old, new)) return;
    report_append_line(result->warnings,
                       "warning: the machines differ: %s%s%s was '%s', and is '%s'", what,
                       *label ? " of " : "", label, old, new);
}

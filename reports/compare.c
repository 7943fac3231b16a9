#include "reports/compare.h"

#include "reports/markdown_text.h"

report_comparison report_comparison_new(void) {
    return (report_comparison){
        .text = g_string_new(NULL), .warnings = g_string_new(NULL), .tables = g_string_new(NULL)};
}

void report_comparison_clear(report_comparison *comparison) {
    g_string_free(comparison->text, true);
    g_string_free(comparison->warnings, true);
    g_string_free(comparison->tables, true);
}

void report_compare_fact(report_comparison *result, const char *label, const char *what,
                         const char *old, const char *new) {
    if (g_str_equal(old, new)) return;
    report_append_line(result->warnings,
                       "warning: the machines differ: %s%s%s was '%s', and is '%s'", what,
                       *label ? " of " : "", label, old, new);
}

void report_compare_definitions(report_comparison *result, const json_t *old, const json_t *new) {
    size_t i, j;
    const json_t *before, *after;
    json_array_foreach(old, i, before) {
        json_array_foreach(new, j, after) {
            const char *name = json_member_text(after, "name");
            const char *was = json_member_text(before, "sha1"),
                       *is = json_member_text(after, "sha1");
            if (!g_str_equal(name, json_member_text(before, "name")) || g_str_equal(was, is))
                continue;
            report_append_line(result->warnings,
                               "warning: the definitions of %s differ: its digest was %.12s, and "
                               "is %.12s, so the two runs may not have done the same work",
                               name, was, is);
        }
    }
}

/* Each two spaces in front of a line are a level of a list. */
static void put_line(GString *out, const char *words) {
    const size_t indent = strspn(words, " ");
    markdown_put(out,
                 indent == 0   ? "\n**%s**\n\n"
                 : indent == 2 ? "- %s\n"
                               : "  - %s\n",
                 words + indent);
}

GString *report_comparison_as_markdown(const report_comparison *result) {
    g_auto(GStrv) lines = g_strsplit(result->text->str, "\n", -1);
    g_auto(GStrv) warnings = g_strsplit(result->warnings->str, "\n", -1);
    const guint last = g_strv_length(lines) - 2; /* the text ends in a newline */
    GString *out = g_string_new(NULL);
    markdown_put(out, "## seam: %s\n", lines[last]);
    for (char **warning = warnings; *warning && **warning; warning++)
        markdown_put(out, "\n**Warning:** %s\n", *warning + strlen("warning: "));
    g_string_append(out, result->tables->str);
    for (guint i = 0; i < last && result->tables->len == 0; i++) put_line(out, lines[i]);
    markdown_fit(out, "The terminal has the rest.");
    return out;
}

/* A run as a person sees it: its progress, then the counts and each cause in five lines. */
#include "cli/check/output.h"
#include "cli/progress.h"

#include <inttypes.h>

enum { LONGEST_TERM = 80, LINE_WIDTH = 100 };

void summary_draw_progress(const session *run) {
    if (!progress_is_due()) return;
    double done = 0;
    int64_t failures = 0;
    for (int i = 0; i < run->impl_count; i++) {
        const tally all = impl_run_tally(&run->impl_runs[i]);
        done += case_iterator_progress(&run->impl_runs[i].cases) / run->impl_count;
        failures += tally_failures(&all) - all.expected;
    }
    g_autofree char *counts =
        g_strdup_printf("%" PRId64 " cases, %" PRId64 " failed%s", run->recorded, failures,
                        done >= 1 && failures ? "; shrinking" : "");
    progress_draw(done, counts);
}

static void print_failure(FILE *to, const char *lead, const impl_run *by, const queued_case *failed,
                          const verdict *outcome) {
    g_autofree char *message = text_printable(outcome->message);
    message[strcspn(message, "\n")] = '\0';
    progress_erase();
    fprintf(to, "%sfirst failure: %s %s: %s\n", lead, by->impl->label, failed->id, message);
    fflush(to);
}

void summary_print_first_failure(const impl_run *by, const queued_case *failed,
                                 const verdict *outcome) {
    print_failure(stdout, "", by, failed, outcome);
    putchar('\n');
}

void summary_comment_on_first_failure(const impl_run *by, const queued_case *failed,
                                      const verdict *outcome) {
    print_failure(stderr, "# ", by, failed, outcome);
}

char *cause_conditions(const cause *blamed, size_t longest_term) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < blamed->where->len; i++) {
        const char *term = blamed->where->pdata[i];
        g_auto(GStrv) choices = g_strsplit(term, "|", strlen(term) > longest_term ? -1 : 1);
        g_string_append_printf(text, "%s%s", i ? ", " : "", choices[0]);
        if (choices[1]) g_string_append_printf(text, " or %u more", g_strv_length(choices) - 1);
    }
    return g_string_free(text, false);
}

static void print_field(const char *name, const char *text) {
    if (text == NULL || *text == '\0') return;
    g_autofree char *printable = text_printable(text);
    g_auto(GStrv) lines = g_strsplit(printable, "\n", -1);
    for (char **each = lines; *each; each++)
        printf("  %-9s %s\n", each == lines ? name : "", *each);
}

static void print_cause(const impl_run *by, const cause *blamed) {
    g_autofree char *kind = g_ascii_strup(status_names[blamed->status], -1);
    g_autofree char *conditions = cause_conditions(blamed, LONGEST_TERM);
    printf("%s %s %s: %" PRId64 " case%s%s%s%s\n", blamed->expected ? "KNOWN" : kind,
           by->impl->label, blamed->test.request.op->name, blamed->count,
           blamed->count == 1 ? "" : "s", *conditions ? " with " : "", conditions,
           blamed->is_flaky ? " (flaky: it does not always repeat)" : "");
    if (blamed->expected) {
        print_field("reason:", blamed->expected->reason);
    } else {
        print_field("pattern:", blamed->pattern->str);
        print_field("wrong:", blamed->message);
        print_field("replay:", blamed->replay);
        print_field("saved:", blamed->vector);
    }
    putchar('\n');
}

static void print_row(const char *name, const tally *counts) {
    printf("  %-16s", name);
    for (int status = 0; status < STATUS_COUNT; status++) {
        printf(" %*" PRId64, (int)MAX(strlen(status_names[status]), 8), counts->counts[status]);
    }
    if (counts->expected) printf("  (%" PRId64 " known)", counts->expected);
    putchar('\n');
}

static void print_table(const impl_run *share) {
    g_autofree char *device_name = text_one_line(json_member_text(share->impl->facts, "device"));
    printf("%s on %s\n  %-16s", share->impl->label, device_name, "operation");
    for (int status = 0; status < STATUS_COUNT; status++) printf(" %8s", status_names[status]);
    putchar('\n');
    int rows = 0;
    for (int op = 0; op < operation_count(); op++) {
        if (tally_offered(&share->coverage[op].tally) == 0) continue;
        print_row(operation_at(op)->name, &share->coverage[op].tally);
        rows++;
    }
    const tally all = impl_run_tally(share);
    if (rows != 1) print_row("all", &all);
    putchar('\n');
}

/* Breaks a long line after a comma or a semicolon. */
static void print_wrapped(const char *name, const char *text) {
    g_auto(GStrv) pieces = g_regex_split_simple("(?<=[,;]) ", text, 0, 0);
    int column = printf("  %-16s", name);
    for (char **piece = pieces; *piece; piece++) {
        if (piece > pieces && column + (int)strlen(*piece) >= LINE_WIDTH)
            column = printf("\n  %-16s", "") - 1;
        column += printf(" %s", *piece);
    }
    putchar('\n');
}

static void print_coverage(const impl_run *share) {
    if (impl_run_tally(share).counts[STATUS_PASS] == 0) return;
    printf("What the passes of %s covered\n", share->impl->label);
    for (int op = 0; op < operation_count(); op++) {
        g_autofree char *words = coverage_describe(&share->coverage[op]);
        if (*words) print_wrapped(operation_at(op)->name, words);
    }
    putchar('\n');
}

static void print_lines(const char *label, const GPtrArray *lines, guint first) {
    for (guint i = first; i < lines->len; i++) {
        g_autofree char *text = text_one_line(lines->pdata[i]);
        printf("%s: %s\n", label, text);
    }
}

static void print_verdict(const session *run) {
    const char *const words[] = {"PASSED", "FAILED",
                                 interrupt_arrived() ? "INTERRUPTED" : "NOT CHECKED"};
    const tally *all = &run->conclusion.tally;
    printf("%s: %" PRId64 " passed, %" PRId64 " failed", words[run->conclusion.state],
           all->counts[STATUS_PASS], tally_failures(all) - all->expected);
    if (all->expected) printf(", %" PRId64 " known failures", all->expected);
    printf(", %" PRId64 " unsupported, %" PRId64 " skipped in %.1f s",
           all->counts[STATUS_UNSUPPORTED], all->counts[STATUS_SKIPPED],
           (double)(g_get_monotonic_time() - run->started) / G_USEC_PER_SEC);
    const plan_spec *plan = &run->selection->plan;
    if (run->selection->listed->len == 0)
        printf(" (%s suite, seed %" PRIu64 ")", suite_names[plan->suite], plan->seed);
    if (run->has_stopped) fputs(", stopping at the first failure", stdout);
    if (run->ran_out_of_time) fputs(", stopping at the time budget", stdout);
    puts(conclusion_is_thin(&run->conclusion) ? ", BUT THINLY: see the warning above" : "");
}

void summary_print(const session *run) {
    const conclusion *reached = &run->conclusion;
    for (const impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        print_table(by);
        if (reached->state == RUN_PASSED) print_coverage(by);
    }
    for (const impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        for (guint i = 0; i < by->causes->len; i++) print_cause(by, by->causes->pdata[i]);
    }
    for (guint i = 0; i < run->impl_set.impls->len; i++) {
        const impl *each = run->impl_set.impls->pdata[i];
        if (each->facts == NULL) printf("%s did not run: %s\n", each->label, each->absence);
    }
    print_lines("note", run->notes, 0);
    for (int kind = WARNING_KINDS - 1; kind >= 0; kind--) {
        print_lines(kind == WARNING_THIN ? "WARNING" : "warning", reached->warnings[kind], 0);
    }
    print_lines("problem", reached->problems, 0);
    /* If the first gap decides the exit status, it is the command's line on standard error. */
    print_lines("not checked", reached->gaps, reached->state == RUN_NOT_CHECKED);
    print_verdict(run);
}

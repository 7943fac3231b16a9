/* TAP version 13, flat, with one test point per implementation, operation and type. */
#include "cli/check/output.h"

#include <inttypes.h>

/* In a description, # would start a directive. */
static char *escape_description(const char *text) {
    g_autofree char *one_line = text_one_line(text);
    GString *escaped = g_string_new(one_line);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "#", "\\#", 0);
    return g_string_free(escaped, false);
}

/* A JSON string is also a YAML one. */
static void print_yaml(const char *lead, const char *name, const char *text) {
    if (text == NULL || *text == '\0') return;
    g_autofree char *printable = text_printable(text);
    g_autoptr(json_t) string = json_text(printable);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    printf("%s%s: %s\n", lead, name, quoted);
}

static void print_causes(const impl_run *by, int op, seam_type type) {
    bool has_begun = false;
    for (guint i = 0; i < by->causes->len; i++) {
        const cause *each = by->causes->pdata[i];
        if (each->test.request.op != operation_at(op) || !(each->types & TYPE_BIT(type))) continue;
        if (!has_begun) puts("  ---\n  causes:");
        has_begun = true;
        g_autofree char *conditions = cause_conditions(each, SIZE_MAX);
        printf("    -\n      status: %s\n", status_names[each->status]);
        print_yaml("      ", "where", conditions);
        print_yaml("      ", "pattern", each->pattern->str);
        print_yaml("      ", "message", each->message);
        print_yaml("      ", "replay", each->replay);
        print_yaml("      ", "expected", each->expected ? each->expected->reason : NULL);
        if (each->is_flaky) puts("      flaky: true");
    }
    if (has_begun) puts("  ...");
}

static void print_point(int point, const impl_run *by, int op, seam_type type) {
    const tally *counted = &by->tallies[op][type];
    const int64_t failures = tally_failures(counted);
    const char *skip_reason = by->coverage[op].skip_reason;
    g_autofree char *label = escape_description(by->impl->label);
    printf("%s %d - %s %s %s: %" PRId64 " passed, %" PRId64 " failed, %" PRId64
           " unsupported, %" PRId64 " skipped",
           failures ? "not ok" : "ok", point, label, operation_at(op)->name, seam_type_name(type),
           counted->counts[STATUS_PASS], failures, counted->counts[STATUS_UNSUPPORTED],
           counted->counts[STATUS_SKIPPED]);
    if (failures > 0 && failures == counted->expected)
        printf(" # TODO %s", by->first_rules[op][type]->reason);
    if (tally_ran(counted) == 0)
        printf(" # SKIP %s",
               counted->counts[STATUS_SKIPPED] && skip_reason ? skip_reason : "unsupported");
    putchar('\n');
    if (failures) print_causes(by, op, type);
}

static int print_impl_run(int point, const impl_run *by) {
    for (int op = 0; op < operation_count(); op++) {
        for (int type = 0; type < SEAM_TYPE_COUNT; type++) {
            const tally *counted = &by->tallies[op][type];
            if (tally_offered(counted) > 0) print_point(++point, by, op, type);
        }
        g_autofree char *words = coverage_describe(&by->coverage[op]);
        if (*words) printf("# %s %s covered: %s\n", by->impl->label, operation_at(op)->name, words);
    }
    return point;
}

void tap_bail_out(const char *reason) {
    g_autofree char *one_line = text_one_line(reason);
    printf("TAP version 13\nBail out! %s\n", one_line);
}

static void print_comments(const char *lead, const GPtrArray *sentences) {
    for (guint i = 0; i < sentences->len; i++) {
        g_autofree char *text = text_one_line(sentences->pdata[i]);
        printf("# %s%s\n", lead, text);
    }
}

void tap_print(const session *run) {
    const conclusion *reached = &run->conclusion;
    puts("TAP version 13");
    int point = 0;
    for (int i = 0; i < run->impl_count; i++) point = print_impl_run(point, &run->impl_runs[i]);
    for (guint i = 0; i < run->impl_set.impls->len; i++) {
        const impl *each = run->impl_set.impls->pdata[i];
        if (each->facts == NULL)
            printf("ok %d - %s # SKIP %s\n", ++point, each->label, each->absence);
    }
    for (guint i = 0; i < reached->problems->len; i++) {
        g_autofree char *problem = escape_description(reached->problems->pdata[i]);
        printf("not ok %d - %s\n", ++point, problem);
    }
    print_comments("", run->notes);
    for (int kind = 0; kind < WARNING_KINDS; kind++)
        print_comments("WARNING: ", reached->warnings[kind]);
    print_comments("not checked: ", reached->gaps);
    if (run->selection->listed->len == 0) printf("# seed %" PRIu64 "\n", run->selection->plan.seed);
    if (reached->state == RUN_NOT_CHECKED) {
        g_autofree char *reason = text_one_line(reached->gaps->pdata[0]);
        printf("Bail out! %s\n", reason);
    } else {
        printf("1..%d\n", point);
    }
}

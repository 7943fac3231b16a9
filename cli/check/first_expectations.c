#include "cli/check/output.h"
#include "harness/core/file.h"

#include <inttypes.h>

static void append_start(GString *text, const session *run, const impl_run *by, const char *kind,
                         const char *op) {
    g_string_append_printf(text, "%s %s", kind, op);
    if (run->impl_count == 1) return;
    g_autofree char *label = g_strdelimit(g_strdup(by->impl->label), " ,#|", '*');
    g_string_append_printf(text, " impl=%s", label);
}

static void append_failure(GString *text, const session *run, const impl_run *by,
                           const cause *known) {
    if (known->expected) {
        g_string_append_printf(text, "fail %s # %s\n", known->expected->text,
                               known->expected->reason);
        return;
    }
    append_start(text, run, by, "fail", known->test.request.op->name);
    for (guint i = 0; i < known->where->len; i++) {
        g_string_append_printf(text, " %s", (char *)known->where->pdata[i]);
    }
    const char *separator = " status=";
    for (int status = 0; status < STATUS_COUNT; status++) {
        if (!(known->statuses >> status & 1)) continue;
        g_string_append_printf(text, "%s%s", separator, status_names[status]);
        separator = "|";
    }
    if (known->least_size > 0) g_string_append_printf(text, " n>=%" PRId64, known->least_size);
    if (known->is_bounded) g_string_append_printf(text, " n<=%" PRId64, known->most_size);
    g_autofree char *message = text_one_line(known->message);
    g_string_append_printf(text, " # in %s, %s\n", known->id, message);
}

static void append_support(GString *text, const session *run, const impl_run *by) {
    for (int op = 0; op < operation_count(); op++) {
        for (int type = 0; type < SEAM_TYPE_COUNT; type++) {
            if (tally_ran(&by->tallies[op][type]) == 0) continue;
            append_start(text, run, by, "require", operation_at(op)->name);
            g_string_append_printf(text, " %s\n", seam_type_name(type));
        }
    }
}

bool first_expectations_write(const session *run, const char *path, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "version %d\n\n# Known failures. Narrow each, and give its real reason.\n",
                    EXPECTATIONS_VERSION);
    for (const impl_run *by = run->impl_runs; by < run->impl_runs + run->impl_count; by++) {
        for (guint i = 0; i < by->causes->len; i++)
            append_failure(text, run, by, by->causes->pdata[i]);
    }
    g_string_append(text, "\n# What is supported now, and must stay so.\n");
    for (int i = 0; i < run->impl_count; i++) append_support(text, run, &run->impl_runs[i]);
    return file_replace(path, text->str, text->len, error);
}

#include "reports/run.h"

#include "harness/ops/registry.h"
#include "harness/supervisor/definition_files.h"
#include "reports/causes.h"
#include "reports/text.h"

static void free_part(void *data) {
    report_part *part = data;
    g_string_chunk_free(part->strings);
    json_decref(part->header);
    json_decref(part->end);
    json_decref(part->builds);
    g_free(part->path);
    g_free(part);
}

static void free_cell(void *data) {
    report_cell *cell = data;
    g_array_unref(cell->outcomes);
    g_free(cell);
}

report_run *report_run_new(void) {
    report_run *run = g_new0(report_run, 1);
    run->parts = g_ptr_array_new_with_free_func(free_part);
    run->impls = g_ptr_array_new();
    run->cells = g_ptr_array_new_with_free_func(free_cell);
    run->causes = g_ptr_array_new_with_free_func((GDestroyNotify)report_cause_free);
    return run;
}

void report_run_free(report_run *run) {
    g_ptr_array_unref(run->causes);
    g_ptr_array_unref(run->cells);
    g_ptr_array_unref(run->impls);
    g_ptr_array_unref(run->parts);
    g_free(run->rival_build);
    g_free(run);
}

report_cell *report_run_find(const report_run *run, const char *impl, const char *op) {
    for (guint i = run->cells->len; i-- > 0;) {
        report_cell *cell = run->cells->pdata[i];
        if (cell->impl == impl && cell->op == op) return cell;
    }
    return NULL;
}

void report_run_add_impl(report_run *run, const char *impl) {
    if (!g_ptr_array_find(run->impls, impl, NULL)) g_ptr_array_add(run->impls, (void *)impl);
}

report_cell *report_run_cell_for(report_run *run, const char *impl, const char *op) {
    report_cell *cell = report_run_find(run, impl, op);
    if (cell) return cell;
    cell = g_new(report_cell, 1);
    *cell = (report_cell){
        impl, op, g_array_new(false, false, sizeof(report_outcome)), {0}, {.impl = impl, .op = op}};
    g_ptr_array_add(run->cells, cell);
    report_run_add_impl(run, impl);
    return cell;
}

void report_run_add(report_run *run, report_cell *cell, const report_outcome *outcome) {
    bool failed = report_outcome_failed(outcome);
    report_totals one = {
        .passed = outcome->status == STATUS_PASS,
        .failed = failed && !outcome->expected,
        .expected = failed && outcome->expected,
        .flaky = failed && outcome->flaky,
        .unsupported = outcome->status == STATUS_UNSUPPORTED,
        .skipped = outcome->status == STATUS_SKIPPED,
    };
    g_array_append_vals(cell->outcomes, outcome, 1);
    report_totals_add(&cell->totals, &one);
    report_totals_add(&run->totals, &one);
}

double report_run_seconds(const report_run *run) {
    double seconds = 0;
    for (guint i = 0; i < run->parts->len; i++) {
        seconds += json_number_value(
            json_object_get(((const report_part *)run->parts->pdata[i])->end, "seconds"));
    }
    return seconds;
}

const json_t *report_run_header(const report_run *run, const char *name) {
    return json_object_get(((const report_part *)run->parts->pdata[0])->header, name);
}

const json_t *report_run_impl(const report_run *run, const char *impl) {
    size_t i;
    const json_t *entry;
    json_array_foreach(report_run_header(run, "impls"), i, entry) {
        if (g_str_equal(json_member_text(entry, "impl"), impl)) return entry;
    }
    return NULL;
}

char *report_run_title(const report_run *run) {
    const char *suite = json_member_text(report_run_header(run, "plan"), "suite");
    const char *host = json_member_text(report_run_header(run, "machine"), "host");
    g_autofree char *file = g_path_get_basename(((const report_part *)run->parts->pdata[0])->path);
    if (run->shards > 1)
        return g_strdup_printf("%s suite in %s (%s%s)", suite,
                               report_counted(run->shards, "shard").text, file,
                               run->parts->len > 1 ? ", ..." : "");
    return g_strdup_printf("%s suite%s%s (%s)", suite, *host ? " on " : "", host, file);
}

void report_run_register_definitions(const report_run *run) {
    size_t i;
    const json_t *each;
    json_array_foreach(report_run_header(run, "definitions"), i, each) {
        const operation *known = operation_named(json_member_text(each, "name"));
        if (known == NULL || g_strcmp0(known->origin.sha1, json_member_text(each, "sha1")) != 0)
            operation_register_json(each, NULL);
    }
}

char *report_run_replay(const report_run *run, const char *impl, const char *id) {
    const char *spec = json_member_text(report_run_impl(run, impl), "spec");
    GString *command = g_string_new("seam check");
    g_autofree char *op = g_strndup(id, strcspn(id, "/"));
    report_run_register_definitions(run);
    if (report_run_header(run, "definitions"))
        definition_append_option(command, operation_named(op));
    g_string_append(command, " --impl");
    shell_append(command, *spec ? spec : impl);
    g_string_append(command, " --case");
    shell_append(command, id);
    return g_string_free(command, false);
}

void report_totals_add(report_totals *total, const report_totals *more) {
    total->passed += more->passed;
    total->failed += more->failed;
    total->expected += more->expected;
    total->flaky += more->flaky;
    total->unsupported += more->unsupported;
    total->skipped += more->skipped;
}

uint64_t report_totals_ran(const report_totals *totals) {
    return totals->passed + totals->failed + totals->expected;
}

char *report_totals_words(const report_totals *totals) {
    const struct {
        uint64_t n;
        const char *word;
    } kinds[] = {{totals->failed, "failed"},
                 {totals->expected, "failed as expected"},
                 {totals->flaky, "flaky"},
                 {totals->passed, "passed"},
                 {totals->unsupported, "unsupported"},
                 {totals->skipped, "skipped"}};
    GString *words = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (kinds[i].n)
            g_string_append_printf(words, "%s%s %s", words->len ? ", " : "",
                                   report_count(kinds[i].n).text, kinds[i].word);
    return g_string_free(words, false);
}

bool report_outcome_failed(const report_outcome *outcome) {
    return status_is_failure(outcome->status);
}

double report_outcome_elements(const report_outcome *outcome) {
    double elements = 1;
    for (int axis = 0; axis < outcome->rank; axis++) elements *= (double)outcome->shape[axis];
    return elements;
}

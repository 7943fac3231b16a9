/* Reads a results file into a run. */
#include "reports/run.h"

#include "harness/ops/registry.h"
#include "reports/causes.h"
#include "reports/text.h"

#include <math.h>
#include <string.h>

/* Bounds on memory, for a file in which every case fails with a message of its own. */
enum { MESSAGE_BYTES_KEPT = 64 << 20 };

typedef struct {
    report_run *run;
    GStringChunk *strings;
    GHashTable *messages; /* a set of those in `strings` */
    size_t message_bytes;
    report_cell *cell; /* of the last case */
    GString *scratch;
    int main_input; /* of that cell's operation */
} loader;

static const char *params_text(loader *load, json_t *params) {
    const char *name;
    GString *text = g_string_truncate(load->scratch, 0);
    json_t *value;
    json_object_foreach(params, name, value) {
        if (text->len) g_string_append_c(text, ',');
        g_string_append_c(g_string_append(text, name), '=');
        if (json_is_string(value)) g_string_append(text, json_string_value(value));
        if (!json_is_number(value)) continue;
        const double real = json_number_value(value); /* most are one digit, and printf is slow */
        if (real >= 0 && real <= 9 && real == (int)real && !signbit(real)) {
            g_string_append_c(text, (char)('0' + (int)real));
        } else {
            real_append(text, real);
        }
    }
    return g_string_chunk_insert_const(load->strings, text->str);
}

static const char *types_text(loader *load, const json_t *types) {
    GString *text = g_string_truncate(load->scratch, 0);
    for (size_t i = 0; json_is_string(json_array_get(types, i)); i++) {
        if (i) g_string_append_c(text, '+');
        g_string_append(text, json_string_value(json_array_get(types, i)));
    }
    return g_intern_string(text->str);
}

static const char *message_text(loader *load, const char *message) {
    if (!*message) return "";
    char *kept = g_hash_table_lookup(load->messages, message);
    if (kept) return kept;
    load->message_bytes += strlen(message);
    if (load->message_bytes > MESSAGE_BYTES_KEPT) return "(the message is in the results file)";
    kept = g_string_chunk_insert(load->strings, message);
    g_hash_table_add(load->messages, kept);
    return kept;
}

/* From the cases alone, for a file whose end record does not say. */
static void cover(loader *load, const json_t *record, const report_outcome *outcome) {
    coverage *covered = &load->cell->coverage;
    const json_t *type = json_array_get(json_object_get(record, "types"), load->main_input);
    covered_case counted = {.status = outcome->status,
                            .message = outcome->message,
                            .type = SEAM_TYPE_COUNT,
                            .rank = outcome->rank,
                            .elements = (int64_t)MIN(report_outcome_elements(outcome), 0x1p62),
                            .is_expected = outcome->expected != NULL,
                            .is_weak = json_is_true(json_object_get(record, "weak"))};
    counted.is_empty = counted.elements == 0;
    if (json_is_string(type)) type_parse(json_string_value(type), &counted.type, NULL);
    coverage_count(covered, &counted);
    if (outcome->status == STATUS_PASS) coverage_add_extent(covered, "elements", counted.elements);
}

/* The end record also knows each extent by name. The verdict still rests on the cases' own lines.
 */
static void take_coverage(report_run *run, const json_t *end) {
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(end, "coverage"), i, entry) {
        coverage stated = coverage_from_json(entry);
        report_cell *cell = report_run_find(run, stated.impl, stated.op);
        if (cell == NULL) continue;
        const int64_t nonempty = stated.tally.nonempty;
        stated.tally = cell->coverage.tally;
        stated.tally.nonempty = MIN(stated.tally.nonempty, nonempty);
        cell->coverage = stated;
    }
}

static void add_build(report_part *part, const json_t *record) {
    const char *impl = json_member_text(record, "impl");
    if (!json_object_get(part->builds, impl))
        json_object_set_new(part->builds, impl, json_object());
    json_object_update(json_object_get(part->builds, impl), json_object_get(record, "files"));
}

static void add_case(loader *load, const json_t *record, case_status status) {
    const char *impl = json_member_text(record, "impl"), *op = json_member_text(record, "op");
    if (!load->cell || !g_str_equal(load->cell->impl, impl) || !g_str_equal(load->cell->op, op)) {
        load->cell = report_run_cell_for(load->run, g_intern_string(impl), g_intern_string(op));
        load->main_input = operation_named(op) ? operation_named(op)->main_input : 0;
    }

    const json_t *shape = json_object_get(record, "shape");
    report_outcome outcome = {
        .id = g_string_chunk_insert(load->strings, json_member_text(record, "case")),
        .types = types_text(load, json_object_get(record, "types")),
        .params = params_text(load, json_object_get(record, "params")),
        .extents = params_text(load, json_object_get(record, "extents")),
        .message = message_text(load, json_member_text(record, "message")),
        .expected = g_intern_string(json_string_value(json_object_get(record, "expected"))),
        .rank = MIN(json_array_size(shape), MAX_RANK),
        .status = status,
        .flaky = json_is_true(json_object_get(record, "flaky")),
    };
    for (int axis = 0; axis < outcome.rank; axis++)
        outcome.shape[axis] = MAX(0, json_integer_value(json_array_get(shape, axis)));
    report_run_add(load->run, load->cell, &outcome);
    cover(load, record, &outcome);
}

static bool read_records(report_run *run, report_part *part, results_reader *reader,
                         GError **error) {
    g_autoptr(GHashTable) messages = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) scratch = g_string_new(NULL);
    loader load = {.run = run, .strings = part->strings, .messages = messages, .scratch = scratch};
    GError *problem = NULL;
    while (results_next(reader, &problem)) {
        /* Only a file that ends with its end record has finished. */
        g_clear_pointer(&part->end, json_decref);
        switch (reader->kind) {
        case RECORD_CASE: add_case(&load, reader->record, reader->status); break;
        case RECORD_BUILD: add_build(part, reader->record); break;
        case RECORD_CAUSE: report_causes_add(run, reader->record); break;
        case RECORD_END: part->end = json_incref(reader->record); break;
        }
    }
    if (!problem) return true;
    g_propagate_error(error, problem);
    return false;
}

report_run *report_run_read(const char *path, GError **error) {
    g_auto(results_reader) reader = {0};
    if (!results_open(&reader, path, error)) return NULL;

    g_autoptr(report_run) run = report_run_new();
    const json_t *plan = json_object_get(reader.header, "plan"), *impl;
    run->shards = MAX(1, json_integer_value(json_object_get(plan, "shards")));
    report_part *part = g_new(report_part, 1);
    *part = (report_part){
        .path = g_strdup(path),
        .header = json_incref(reader.header),
        .builds = json_object(),
        .shard = MAX(1, json_integer_value(json_object_get(plan, "shard"))),
        .strings = g_string_chunk_new(1 << 16),
    };
    g_ptr_array_add(run->parts, part);
    size_t i;
    json_array_foreach(json_object_get(reader.header, "impls"), i, impl) {
        report_run_add_impl(run, g_intern_string(json_member_text(impl, "impl")));
    }
    report_run_register_definitions(run);
    if (!read_records(run, part, &reader, error)) return NULL;
    take_coverage(run, part->end);
    report_causes_complete(run);
    return g_steal_pointer(&run);
}

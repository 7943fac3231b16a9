#include "harness/core/coverage.h"

#include "harness/core/tensor.h"
#include "harness/core/verdict.h"

#include <inttypes.h>

enum { LONGEST_REASON = 400 };

void tally_count(tally *counted, const covered_case *done) {
    const bool has_passed = done->status == STATUS_PASS,
               has_failed = status_is_failure(done->status);
    counted->counts[done->status]++;
    counted->expected += has_failed && done->is_expected;
    counted->weak += has_passed && done->is_weak;
    counted->nonempty += (has_passed || has_failed) && !done->is_empty;
}

static void keep_first_reason(const char **reason, const char *text) {
    if (*reason || text == NULL || *text == '\0' || strcmp(text, NO_REASON_GIVEN) == 0) return;
    g_autofree char *start = g_strndup(text, MIN(strcspn(text, "\n"), LONGEST_REASON));
    g_autofree char *one_line = text_one_line(start);
    *reason = g_intern_string(one_line);
}

void coverage_count(coverage *covered, const covered_case *done) {
    const unsigned type = done->type < SEAM_TYPE_COUNT ? 1U << done->type : 0;
    tally_count(&covered->tally, done);
    covered->largest_offered = MAX(covered->largest_offered, done->elements);
    if (done->status == STATUS_SKIPPED) keep_first_reason(&covered->skip_reason, done->message);
    if (done->status == STATUS_UNSUPPORTED)
        keep_first_reason(&covered->decline_reason, done->message);
    if (done->status == STATUS_PASS || status_is_failure(done->status)) covered->ran_types |= type;
    if (done->status != STATUS_PASS) return;
    covered->types |= type;
    covered->ranks |= 1U << done->rank;
    covered->largest = MAX(covered->largest, done->elements);
}

/* In the order of their names, which does not depend on the order of the cases. */
void coverage_add_extent(coverage *covered, const char *name, int64_t extent) {
    extent_range *range = covered->extents, *end = range + covered->extent_count;
    while (range < end && strcmp(range->name, name) < 0) range++;
    if (range < end && strcmp(range->name, name) == 0) {
        range->least = MIN(range->least, extent);
        range->most = MAX(range->most, extent);
    } else if (covered->extent_count < MOST_EXTENT_RANGES) {
        memmove(range + 1, range, (size_t)(end - range) * sizeof *range);
        *range = (extent_range){g_intern_string(name), extent, extent};
        covered->extent_count++;
    }
}

void coverage_merge(coverage *covered, const coverage *more) {
    tally_add(&covered->tally, &more->tally);
    covered->seconds += more->seconds;
    keep_first_reason(&covered->skip_reason, more->skip_reason);
    keep_first_reason(&covered->decline_reason, more->decline_reason);
    covered->declared_types |= more->declared_types;
    covered->ran_types |= more->ran_types;
    covered->claims_types |= more->claims_types;
    covered->largest_offered = MAX(covered->largest_offered, more->largest_offered);
    covered->types |= more->types;
    covered->ranks |= more->ranks;
    covered->largest = MAX(covered->largest, more->largest);
    for (int i = 0; i < more->extent_count; i++) {
        coverage_add_extent(covered, more->extents[i].name, more->extents[i].least);
        coverage_add_extent(covered, more->extents[i].name, more->extents[i].most);
    }
}

char *type_set_describe(unsigned types) {
    GString *text = g_string_new(NULL);
    for (int type = 0; type < SEAM_TYPE_COUNT; type++) {
        if (types >> type & 1)
            g_string_append_printf(text, "%s%s", text->len ? " " : "", seam_type_name(type));
    }
    return g_string_free(text, false);
}

char *coverage_describe(const coverage *covered) {
    enum { MOST_NAMED_TYPES = 4 };
    if (covered->ranks == 0) return g_strdup("");
    const int type_count = __builtin_popcount(covered->types);
    g_autofree char *types =
        covered->types == covered->declared_types && type_count > MOST_NAMED_TYPES
            ? g_strdup_printf("all %d types", type_count)
            : type_set_describe(covered->types);
    GString *text = g_string_new(types);
    g_string_append_printf(text, "%srank%s", *types ? "; " : "",
                           covered->ranks & (covered->ranks - 1) ? "s" : "");
    for (int rank = 0; covered->ranks >> rank; rank++) {
        if (covered->ranks >> rank & 1) g_string_append_printf(text, " %d", rank);
    }
    for (int i = 0; i < covered->extent_count; i++) {
        const extent_range *range = &covered->extents[i];
        g_string_append_printf(text, "%s %s %" PRId64, i ? "," : ";", range->name, range->least);
        if (range->most > range->least) g_string_append_printf(text, " to %" PRId64, range->most);
    }
    return g_string_free(text, false);
}

static json_t *types_to_json(unsigned types) {
    json_t *names = json_array();
    for (int type = 0; type < SEAM_TYPE_COUNT; type++) {
        if (types >> type & 1) json_array_append_new(names, json_string(seam_type_name(type)));
    }
    return names;
}

json_t *coverage_to_json(const coverage *covered) {
    json_t *counts = json_object(), *ranks = json_array(), *extents = json_object();
    for (int status = 0; status < STATUS_COUNT; status++) {
        json_object_set_new(counts, status_names[status],
                            json_integer(covered->tally.counts[status]));
    }
    json_object_set_new(counts, "expected", json_integer(covered->tally.expected));
    json_object_set_new(counts, "weak", json_integer(covered->tally.weak));
    json_object_set_new(counts, "nonempty", json_integer(covered->tally.nonempty));
    for (int rank = 0; covered->ranks >> rank; rank++) {
        if (covered->ranks >> rank & 1) json_array_append_new(ranks, json_integer(rank));
    }
    for (int i = 0; i < covered->extent_count; i++) {
        const extent_range *range = &covered->extents[i];
        json_object_set_new(extents, range->name,
                            json_pack("[II]", (json_int_t)range->least, (json_int_t)range->most));
    }
    return json_pack("{ss ss so so so so sI sI so so sb ss* ss* sI}", "impl", covered->impl, "op",
                     covered->op, "counts", counts, "types", types_to_json(covered->types), "ranks",
                     ranks, "extents", extents, "largest", (json_int_t)covered->largest,
                     "largest_offered", (json_int_t)covered->largest_offered, "ran_types",
                     types_to_json(covered->ran_types), "declared_types",
                     types_to_json(covered->declared_types), "claims_types", covered->claims_types,
                     "skip_reason", covered->skip_reason, "decline_reason", covered->decline_reason,
                     "milliseconds", (json_int_t)(covered->seconds * 1000));
}

static unsigned types_from_json(const json_t *names) {
    unsigned types = 0;
    for (size_t i = 0; json_is_string(json_array_get(names, i)); i++) {
        seam_type type = 0;
        if (type_parse(json_string_value(json_array_get(names, i)), &type, NULL))
            types |= 1U << type;
    }
    return types;
}

/* Within a bound that leaves room for sums. */
static int64_t count_from_json(const json_t *count) {
    return CLAMP(json_integer_value(count), 0, INT64_C(1) << 48);
}

coverage coverage_from_json(const json_t *record) {
    const json_t *counts = json_object_get(record, "counts"), *each = NULL;
    coverage read = {
        .impl = g_intern_string(json_member_text(record, "impl")),
        .op = g_intern_string(json_member_text(record, "op")),
        .tally.expected = count_from_json(json_object_get(counts, "expected")),
        .tally.weak = count_from_json(json_object_get(counts, "weak")),
        .tally.nonempty = count_from_json(json_object_get(counts, "nonempty")),
        .seconds = (double)count_from_json(json_object_get(record, "milliseconds")) / 1000,
        .declared_types = types_from_json(json_object_get(record, "declared_types")),
        .ran_types = types_from_json(json_object_get(record, "ran_types")),
        .claims_types = json_is_true(json_object_get(record, "claims_types")),
        .largest_offered = count_from_json(json_object_get(record, "largest_offered")),
        .types = types_from_json(json_object_get(record, "types")),
        .largest = count_from_json(json_object_get(record, "largest")),
    };
    keep_first_reason(&read.skip_reason, json_member_text(record, "skip_reason"));
    keep_first_reason(&read.decline_reason, json_member_text(record, "decline_reason"));
    for (int status = 0; status < STATUS_COUNT; status++) {
        read.tally.counts[status] = count_from_json(json_object_get(counts, status_names[status]));
    }
    size_t index = 0;
    json_array_foreach(json_object_get(record, "ranks"), index, each) {
        if (count_from_json(each) <= MAX_RANK) read.ranks |= 1U << count_from_json(each);
    }
    const char *name = NULL;
    json_object_foreach(json_object_get(record, "extents"), name, each) {
        coverage_add_extent(&read, name, count_from_json(json_array_get(each, 0)));
        coverage_add_extent(&read, name, count_from_json(json_array_get(each, 1)));
    }
    return read;
}

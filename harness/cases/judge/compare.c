#include "harness/cases/judge/judge.h"

#include <inttypes.h>

compared_part compared_part_of(const output_spec *spec, int64_t count) {
    const int64_t all = desc_count(&spec->desc);
    if (!spec->is_cut || all == 0) return (compared_part){1, all, all};
    int64_t inner = 1;
    for (int axis = spec->cut_axis + 1; axis < spec->desc.rank; axis++) {
        inner *= spec->desc.shape[axis];
    }
    const int64_t length = spec->desc.shape[spec->cut_axis];
    return (compared_part){all / (length * inner), CLAMP(count, 0, length) * inner, length * inner};
}

static bool is_close(double a, double b, double atol) {
    return real_is_same(a, b) || fabs(a - b) <= atol;
}

static bool elements_match(const output_spec *spec, line got, line wanted, int64_t i, double atol) {
    if (spec->keeps_bits) return memcmp(line_at(got, i), line_at(wanted, i), (size_t)got.step) == 0;
    const number a = line_get(got, i), b = line_get(wanted, i);
    return a.integer == b.integer && is_close(a.real, b.real, atol) &&
           is_close(a.imaginary, b.imaginary, atol);
}

static difference find_difference(const output_spec *spec, compared_part part, line got,
                                  line wanted, double atol, bool stops_early) {
    difference found = {.compared = part.blocks * part.kept};
    for (int64_t start = 0; start < part.blocks * part.pitch; start += part.pitch) {
        const size_t bytes = (size_t)(part.kept * got.step);
        if (memcmp(line_at(got, start), line_at(wanted, start), bytes) == 0) continue;
        for (int64_t i = start; i < start + part.kept; i++) {
            if (elements_match(spec, got, wanted, i, atol)) continue;
            if (found.wrong++ == 0) found.first = i;
            if (stops_early) return found;
        }
    }
    return found;
}

static void append_element(GString *text, const output_spec *spec, line along, int64_t i) {
    const number x = line_get(along, i);
    number_append(text, along.type, x);
    if (spec->keeps_bits && number_is_nan(x)) {
        g_string_append_printf(text, " (0x%" PRIx64 ")", bits_load(along.type, line_at(along, i)));
    }
}

char *difference_describe(const output_spec *spec, difference found, line got, line wanted,
                          const char *before, const char *margin) {
    GString *text = g_string_new(spec->name);
    if (!spec->is_count) desc_append_position(text, &spec->desc, found.first);
    const bool is_unwritten =
        before && !spec->is_in_place &&
        memcmp(before + found.first * got.step, line_at(got, found.first), (size_t)got.step) == 0;
    if (is_unwritten) {
        g_string_append(text, " was not written");
    } else {
        g_string_append(text, " is ");
        append_element(text, spec, got, found.first);
    }
    g_string_append(text, ", expected ");
    append_element(text, spec, wanted, found.first);
    if (!spec->is_count) {
        g_string_append_printf(text, "%s; %" PRId64 " of %" PRId64 " wrong", margin, found.wrong,
                               found.compared);
    }
    return g_string_free(text, false);
}

bool outputs_match(const request *call, const launched *observed, const tensor *expected,
                   double atol, verdict *outcome) {
    output_spec specs[MAX_OUTPUTS];
    const int outputs = request_outputs(call, specs);
    const bool has_count = specs[outputs - 1].is_count;
    const int64_t count =
        has_count ? (int64_t)line_get(tensor_flat(&expected[outputs - 1]), 0).integer : 0;
    for (int step = 0; step < outputs; step++) {
        const int i = (step + outputs - has_count) % outputs; /* a count comes first */
        const line got = tensor_flat(&observed->outputs[i]), wanted = tensor_flat(&expected[i]);
        const difference found = find_difference(&specs[i], compared_part_of(&specs[i], count), got,
                                                 wanted, atol, outcome == NULL);
        if (found.wrong == 0) continue;
        if (outcome == NULL) return false;
        g_autofree char *text =
            difference_describe(&specs[i], found, got, wanted, observed->before[i], "");
        return verdict_set(outcome, STATUS_FAIL, "%s", text);
    }
    return true;
}

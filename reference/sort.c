/* sort: each row ordered by key, with the values following their keys. Ties keep their input
 * order, descending too, and every element keeps its bits. */
#include "reference/reference.h"

#include <stdlib.h>

ordering ordering_of(const seam_call *call) {
    return (ordering){
        .descending = seam_int(call, "descending") != 0,
        .nans_tie = !seam_is(call, "nan", "by_sign"),
        .zeros_tie = seam_is(call, "zeros", "equal"),
    };
}

static uint64_t ascending_rank(const ordering *order, seam_type type, const void *key) {
    const uint64_t bits = bits_load(type, key), sign = UINT64_C(1) << (type_bits(type) - 1);
    if (seam_is_integer(type)) return seam_is_signed(type) ? bits ^ sign : bits;
    const number x = number_load(type, key);
    if (order->nans_tie && number_is_nan(x)) return UINT64_MAX;
    if (order->zeros_tie && number_is_zero(x)) return sign;
    /* IEEE 754's total order: the negatives by falling magnitude, then the positives. */
    return bits & sign ? ~bits & (sign - 1) : bits | sign;
}

uint64_t sort_rank(const ordering *order, seam_type type, const void *key) {
    const uint64_t rank = ascending_rank(order, type, key);
    return order->descending ? ~rank : rank;
}

/* A tie goes to the left half, which keeps the input order. `spare` holds that half. */
static void merge_sort(ranked *entries, int64_t count, ranked *spare) {
    if (count < 2) return;
    const int64_t half = count / 2;
    merge_sort(entries, half, spare);
    merge_sort(entries + half, count - half, spare);
    memcpy(spare, entries, (size_t)half * sizeof *entries);
    for (int64_t left = 0, right = half, to = 0; left < half; to++) {
        const bool takes_right = right < count && entries[right].rank < spare[left].rank;
        const ranked *const heads[] = {&spare[left], &entries[right]};
        entries[to] = *heads[takes_right];
        right += takes_right;
        left += !takes_right;
    }
}

void sort_ranked(ranked *entries, int64_t count) { merge_sort(entries, count, entries + count); }

/* The entries hold each key and its value, so that the outputs may lie over the inputs. */
static void sort_row(const seam_call *call, const ordering *order, int64_t r, ranked *entries) {
    const line keys = row_of(&call->inputs[0], r);
    const line values = row_of(&call->inputs[call->input_count - 1], r);
    for (int64_t i = 0; i < keys.length; i++) {
        const char *key = line_at(keys, i), *value = line_at(values, i);
        entries[i] = (ranked){sort_rank(order, keys.type, key),
                              {bits_load(keys.type, key), bits_load(values.type, value)}};
    }
    sort_ranked(entries, keys.length);
    for (int output = 0; output < call->output_count; output++) {
        const line out = row_of(&call->outputs[output], r);
        for (int64_t i = 0; i < out.length; i++) line_set_integer(out, i, entries[i].bits[output]);
    }
}

seam_status reference_sort(const seam_call *call) {
    const DLTensor *keys = &call->inputs[0];
    if (seam_element_count(keys) == 0) return SEAM_OK;
    const size_t length = (size_t)keys->shape[keys->ndim - 1];
    ranked *entries = malloc((length + length / 2) * sizeof *entries);
    if (entries == NULL) return SEAM_OUT_OF_MEMORY;
    const ordering order = ordering_of(call);
    for (int64_t r = 0; r < row_count(keys); r++) sort_row(call, &order, r, entries);
    free(entries);
    return SEAM_OK;
}

#include "model.h"

#include <stdlib.h>

enum { DIGITS = 256, LONGEST_INSERTION = 32 };

uint64_t rank_of(line keys, int64_t i, struct ordering ordering) {
    const uint64_t sign = sign_bit(keys.type), all = all_bits(keys.type);
    uint64_t rank = get_bits(keys, i);
    if (is_floating(keys.type)) {
        if (rank == sign && ordering.zeros_tie) rank = 0;
        rank ^= rank & sign ? all : sign;
        if (ordering.nans_tie && isnan(get(keys, i).f)) rank = all;
    } else if (seam_is_signed(keys.type)) {
        rank ^= sign;
    }
    return ordering.descending ? rank ^ all : rank;
}

static void insertion_sort(item *items, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        const item moving = items[i];
        int64_t at = i;
        for (; at > 0 && items[at - 1].rank > moving.rank; at--) items[at] = items[at - 1];
        items[at] = moving;
    }
}

static void radix_pass(const item *from, item *to, int64_t count, int shift) {
    int64_t next[DIGITS + 1] = {0};
    for (int64_t i = 0; i < count; i++) next[(from[i].rank >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
    for (int64_t i = 0; i < count; i++) to[next[(from[i].rank >> shift) % DIGITS]++] = from[i];
}

void sort_items(item *items, item *spare, int64_t count) {
    if (count <= LONGEST_INSERTION) {
        insertion_sort(items, count);
        return;
    }
    uint64_t varying = 0;
    for (int64_t i = 0; i < count; i++) varying |= items[i].rank ^ items[0].rank;
    item *from = items;
    for (int shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift) % DIGITS == 0) continue;
        item *to = from == items ? spare : items;
        radix_pass(from, to, count, shift);
        from = to;
    }
    if (from != items) memcpy(items, from, count * sizeof *items);
}

void order_line(const struct job *job, item *items, item *spare) {
    const bool pairs = job->call->input_count == 2, numbered = job->indices.at != NULL;
    for (int64_t i = 0; i < job->keys.length; i++) {
        const uint64_t rank =
            job->hooks->rank ? job->hooks->rank(job, i) : rank_of(job->keys, i, job->ordering);
        const uint64_t value = pairs ? get_bits(job->in, i) : numbered ? (uint64_t)i : 0;
        items[i] = (item){rank, get_bits(job->keys, i), value};
    }
    if (job->hooks->arrange) {
        job->hooks->arrange(job, items, spare);
    } else {
        sort_items(items, spare, job->keys.length);
    }
}

static void sort_line(const struct job *job) {
    const int64_t n = job->keys.length;
    const bool pairs = job->call->input_count == 2;
    item *items = allocate(job, 2 * n + 1, sizeof *items);
    if (items == NULL) return;
    order_line(job, items, items + n);
    for (int64_t i = 0; i < n; i++) {
        put_bits(job->out_keys, i, items[i].key);
        if (pairs) put_bits(job->out, i, items[i].value);
    }
    free(items);
}

void model_sort(struct job *job) {
    const seam_call *call = job->call;
    const DLTensor *in = call->inputs, *out = call->outputs;
    job->axis = in->ndim - 1;
    job->ordering = (struct ordering){.descending = seam_int(call, "descending"),
                                      .stable = seam_int(call, "stable"),
                                      .nans_tie = seam_is(call, "nan", "greatest"),
                                      .zeros_tie = !seam_is(call, "zeros", "signed")};
    const binding bindings[] = {
        {&job->keys, in}, {&job->out_keys, out}, {&job->in, in + 1}, {&job->out, out + 1}};
    each_line(job, sort_line, bindings, 2 * call->input_count);
}

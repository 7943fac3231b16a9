/* sort: a stable radix sort from the lowest digit up. Each pass counts the digits of every chunk,
 * scans the counts, and scatters; a row of one chunk does all three in one launch. No step uses an
 * atomic, as each work-item has counters of its own. Short rows are ranked directly instead.
 *
 * Keys move with their bits intact: the order is that of rank_bits(), worked out on each read. */
#include "params/sort.h"
typedef sort_params params;
#include "blocks/sum.cl"

#include "blocks/order.cl"
#include "blocks/scan_totals.cl"

INLINE ulong rank_bits(const task *t, ulong key) {
    return rank_of(t->input.format, t->params.order, key);
}

INLINE int digit_of(const task *t, ulong key) {
    return rank_bits(t, key) >> t->params.shift & (t->params.radix - 1);
}

/* One key to a work-item, which counts the keys that go before it. */
kernel void rank_rows(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    local ulong *row = (local ulong *)t.shared + t.lane * t.frame.grid.span;
    const int length = t.active && t.slot < t.end ? t.end : 0;
    ulong key = 0, value = 0;
    if (length > 0) {
        key = load_bits(t.input, t.slot);
        if (t.params.has_values) value = bits_or_position(t.side_input, t.slot);
        row[t.slot] = rank_bits(&t, key);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); /* the output may be the input */
    if (length > 0) {
        const ulong own = row[t.slot];
        int rank = 0;
        for (int i = 0; i < length; i++) rank += i < t.slot ? row[i] <= own : row[i] < own;
        if (rank > t.params.last_place) return;
        store_bits(t.output, rank, key);
        if (t.params.has_values) store_bits(t.side_output, rank, value);
    }
}

/* Local memory: where each digit's next key goes, then a counter per digit and slot. */
INLINE local long *places(const task *t) { return (local long *)after_spine(t); }
INLINE local uint *counters(const task *t) { return (local uint *)(places(t) + t->params.radix); }
INLINE local uint *own_counter(const task *t, int digit) {
    return counters(t) + digit * t->frame.grid.span + t->slot;
}

INLINE void clear_own_counters(const task *t) {
    for (int digit = 0; digit < t->params.radix; digit++) *own_counter(t, digit) = 0;
}

/* Leaves in places() how often each digit occurs in the chunk, up to `stop`. */
INLINE void count_digits(const task *t, long stop) {
    const int span = t->frame.grid.span;
    clear_own_counters(t);
    for (long i = t->begin + t->slot; i < stop; i += span) {
        ++*own_counter(t, digit_of(t, load_bits(t->input, i)));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int digit = t->slot; digit < t->params.radix; digit += span) {
        uint count = 0;
        for (int slot = 0; slot < span; slot++) count += counters(t)[digit * span + slot];
        places(t)[digit] = count;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE global partial *digit_total(const task *t, int digit) {
    return totals(t) + digit * t->frame.grid.chunks + t->chunk;
}

kernel void total_chunks(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    count_digits(&t, t.end);
    for (int digit = t.slot; digit < t.params.radix; digit += t.frame.grid.span) {
        *digit_total(&t, digit) = places(&t)[digit];
    }
}

INLINE void find_places(const task *t) {
    const bool whole_row = t->frame.grid.chunks == 1;
    count_digits(t, whole_row ? t->end : t->begin);
    if (t->slot == 0) {
        long before = 0;
        for (int digit = 0; digit < t->params.radix; digit++) {
            const long count = places(t)[digit];
            places(t)[digit] = whole_row ? before : *digit_total(t, digit);
            before += count;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void move_pair(const task *t, long place, long i, ulong key) {
    if (place > t->params.last_place) return;
    store_bits(t->output, place, key);
    if (t->params.has_values) store_bits(t->side_output, place, bits_or_position(t->side_input, i));
}

kernel void scatter_lines(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    find_places(&t);
    for (long i = t.begin; i < t.end; i++) {
        const ulong key = load_bits(t.input, i);
        move_pair(&t, places(&t)[digit_of(&t, key)]++, i, key);
    }
}

/* Lists the tile's positions in `order`, by digit and then by position. Scanning the counters in
 * digit-major order tells each work-item where its keys of each digit start. */
INLINE void order_tile(const task *t, local const uchar *digits, int count, local ushort *order) {
    const int from = t->slot * t->frame.grid.items,
              to = min(from + (int)t->frame.grid.items, count);
    clear_own_counters(t);
    for (int i = from; i < to; i++) ++*own_counter(t, digits[i]);
    barrier(CLK_LOCAL_MEM_FENCE);

    local uint *stretch = counters(t) + t->slot * t->params.radix;
    uint own = 0;
    for (int i = 0; i < t->params.radix; i++) own += stretch[i];
    partial total;
    uint before = group_scan(t, own, &total);
    for (int i = 0; i < t->params.radix; i++) {
        const uint here = stretch[i];
        stretch[i] = before;
        before += here;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = from; i < to; i++) order[(*own_counter(t, digits[i]))++] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* After order_tile: how many of the tile's keys have a lower digit. */
INLINE long keys_below(const task *t, int digit) {
    return digit == 0 ? 0 : counters(t)[digit * t->frame.grid.span - 1];
}

/* Orders each tile in local memory first, so that neighbouring work-items store side by side. */
kernel void scatter_tiles(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const int span = t.frame.grid.span;
    local ushort *order = (local ushort *)(counters(&t) + t.params.radix * span);
    local uchar *digits = (local uchar *)(order + tile_length(&t));
    find_places(&t);
    long start = t.begin;
    do {
        const int count = stop_of(&t, start, tile_length(&t)) - start;
        for (int i = t.slot; i < count; i += span) {
            digits[i] = digit_of(&t, load_bits(t.input, start + i));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        order_tile(&t, digits, count, order);
        for (int rank = t.slot; rank < count; rank += span) {
            const int i = order[rank], digit = digits[i];
            const long place = places(&t)[digit] + rank - keys_below(&t, digit);
            move_pair(&t, place, start + i, load_bits(t.input, start + i));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int digit = t.slot; digit < t.params.radix; digit += span) {
            places(&t)[digit] += keys_below(&t, digit + 1) - keys_below(&t, digit);
        }
        start += tile_length(&t);
    } while (start < t.end);
}

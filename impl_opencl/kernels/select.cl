/* select: count each chunk's flags, scan the counts, then compact each chunk to its place.
 * Only the one-byte flags are read twice. The input is the flags, the side input the values, and
 * the side output the count. */
typedef long params;
#include "blocks/sum.cl"

INLINE bool is_kept(const task *t, long i) { return load_bits(t->input, i) != 0; }
INLINE partial element(const task *t, long i, long stop) { return is_kept(t, i); }

#include "blocks/scan_totals.cl"
#include "blocks/total_chunks.cl"

/* How many are kept before `chunk`, among the chunks of this launch. */
INLINE long kept_before(const task *t, long chunk) {
    return totals(t)[chunk] - totals(t)[t->frame.grid.first_chunk];
}

INLINE void store_count(const task *t) {
    if (t->chunk == 0 && t->slot == 0) {
        store_bits(t->side_output, 0, totals(t)[t->frame.grid.chunks]);
    }
}

/* Storing every value and advancing only past the kept ones leaves no branch to mispredict.
 * The loop ends with the last kept value, so it never touches the next chunk's places. */
kernel void compact_lines(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const long stop = kept_before(&t, t.chunk + 1);
    for (long i = t.begin, place = kept_before(&t, t.chunk); place < stop; i++) {
        const long kept = is_kept(&t, i);
        move_element(t.output, place, t.side_input, i);
        place += kept;
    }
    store_count(&t);
}

/* Lists a tile's kept positions in local memory, so that the values move in coalesced order. */
kernel void compact_tiles(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const int span = t.frame.grid.span, items = t.frame.grid.items;
    local ushort *kept = (local ushort *)after_spine(&t);
    local uchar *flags = (local uchar *)(kept + span * items);
    long place = kept_before(&t, t.chunk);
    store_count(&t);
    long start = t.begin;
    do {
        const int count = stop_of(&t, start, span * items) - start;
        for (int i = t.slot; i < count; i += span) flags[i] = is_kept(&t, start + i);
        barrier(CLK_LOCAL_MEM_FENCE);

        const int from = t.slot * items, to = min(from + items, count);
        partial own = 0, total;
#pragma unroll 1
        for (int i = from; i < to; i++) own += flags[i];
        partial rank = group_scan(&t, own, &total);
        for (int i = from; i < to; i++) {
            if (flags[i]) kept[rank++] = i;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int i = t.slot; i < total; i += span) {
            move_element(t.output, place + i, t.side_input, start + kept[i]);
        }
        place += total;
        start += span * items;
    } while (start < t.end);
}

/* In place, a batch of chunks is compacted into scratch, and this brings it home. */
kernel void move_batch(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const long base = totals(&t)[t.frame.grid.first_chunk], stop = kept_before(&t, t.chunk + 1);
    for (long i = kept_before(&t, t.chunk) + t.slot; i < stop; i += t.frame.grid.span) {
        move_element(t.output, base + i, t.side_input, i);
    }
}

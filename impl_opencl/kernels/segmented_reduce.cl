/* segmented_reduce, by merge path: a line's elements and the ends of its segments form one sequence
 * of steps, which is split evenly. So one huge segment, or a million empty ones, fills the device
 * just as any other input does. The values are read once, and the side input is the offsets.
 *
 * A work-item stores the segments that lie wholly in its steps. The first that it ends began
 * earlier, and gets the rest of its value from a scan: across the work-group, or in join_chunks. */
#include "blocks/segmented.cl"

#include "blocks/fold.cl"

INLINE long offset(const task *t, long segment) { return load_bits(t->side_input, segment); }

/* How many segments end in the steps before `step`, given that it is from `least` to `most`. */
INLINE long ends_before(const task *t, long step, long least, long most) {
    most = min(most, t->params.segments);
    while (least < most) {
        const long middle = (least + most) >> 1;
        if (offset(t, middle + 1) + middle < step) {
            least = middle + 1;
        } else {
            most = middle;
        }
    }
    return least;
}

INLINE void store_segment(const task *t, long segment, acc value) {
    const bool empty = offset(t, segment) == offset(t, segment + 1);
    store_result(t, segment, empty ? acc_from_bits(t->params.empty) : combine(t, seed(t), value));
}

/* Takes the steps from `from` up to `to`, which start in `segment`. Returns the value after the
 * last end, and how many ends there were. `first` gets the value before the first of them. */
INLINE partial walk(const task *t, long segment, long from, long to, acc *first) {
    partial own = identity(t);
    const long beyond = min(segment + (to - from), t->params.segments);
    for (; from < to && segment < beyond; segment++, own.heads++) {
        const long end = offset(t, segment + 1), stop = min(end, to - segment);
        partial folded = fold_range(t, max(from - segment, offset(t, segment)), stop, ALONG);
        if (commutes(t)) folded = join_components(t, folded);
        if (end + segment >= to) return pair(folded.value, own.heads);
        if (own.heads == 0) {
            *first = folded.value;
        } else {
            store_segment(t, segment, folded.value);
        }
        from = end + segment + 1;
    }
    return own;
}

/* A chunk has two totals: the value before its first end, then the one after its last. */
kernel void reduce_segments(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const long first_segment = ends_before(&t, t.begin, 0, t.begin);
    partial carry = identity(&t);
    long start = t.begin;
    do {
        const long from = start + t.slot * t.frame.grid.items;
        const long to = stop_of(&t, from, t.frame.grid.items), ended = first_segment + carry.heads;
        const long segment = ends_before(&t, from, ended, ended + (from - start));
        acc first = neutral(&t);
        partial total;
        const partial own = walk(&t, segment, from, to, &first);
        const partial before = join(&t, carry, group_scan(&t, own, &total));
        if (own.heads != 0) {
            const acc value = combine(&t, before.value, first);
            if (before.heads == 0 && t.frame.grid.chunks > 1) {
                totals(&t)[2 * t.chunk] = pair(value, 0);
            } else {
                store_segment(&t, segment, value);
            }
        }
        carry = join(&t, carry, total);
        keep_in_step();
        start += tile_length(&t);
    } while (start < t.end);

    if (t.active && t.slot == 0 && t.frame.grid.chunks > 1) {
        if (carry.heads == 0) totals(&t)[2 * t.chunk] = identity(&t);
        totals(&t)[2 * t.chunk + 1] = pair(carry.value, carry.heads);
    }
}

/* Stores the first segment that ends in each chunk. */
kernel void join_chunks(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    long from, to;
    partial total;
    partial running = group_scan(&t, fold_totals(&t, &from, &to), &total);
#pragma unroll 1
    for (long i = from; i < to; i++) {
        const partial next = totals(&t)[i];
        if (next.heads != 0) store_segment(&t, running.heads, running.value);
        running = join(&t, running, next);
    }
}

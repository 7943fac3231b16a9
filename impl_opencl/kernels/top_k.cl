/* top_k: each work-group keeps the best k of its chunk, in their order, so that ties still go to
 * the lower index. Rounds of this shrink a line of any length to about k, which sort.cl then
 * orders.
 *
 * The k-th rank is found a digit at a time, from the highest, while the chunk is in the cache. The
 * side input is the indices, which the first round lacks, and the side output those kept. */
#include "params/order.h"
typedef ranking_params params;
#include "blocks/sum.cl"

#include "blocks/group.cl"
#include "blocks/order.cl"

/* All whose rank, less its last `shift` bits, is below `prefix` are kept, and the first `ties` of
 * those where it is equal. */
typedef struct {
    ulong prefix;
    int shift;
    uint ties;
    word bound; /* at least k ranks are no higher, so any that are may be passed over */
} threshold;

INLINE words ranks_at(const task *t, long i) {
    return rank_of(t->input.format, t->params.order, load_words(t->input, i, ALONG));
}

#if ALONG == 1
INLINE ulong rank_at(const task *t, long i) { return ranks_at(t, i); }
INLINE word find_bound(const task *t) { return 0; }
INLINE long skip(const task *t, threshold bar, long i, long stop) { return i; }
#else
INLINE ulong rank_at(const task *t, long i) {
    return rank_of(t->input.format, t->params.order, (word)load_bits(t->input, i)).s0;
}

/* The highest of the lowest ranks in k or more separate parts of the chunk. */
INLINE word find_bound(const task *t) {
    const long blocks = (t->params.k + ALONG - 1) / ALONG;
    const long size = (t->end - t->begin) / (blocks * ALONG) * ALONG;
    words bound = 0;
    for (long block = 0, i = t->begin; block < blocks; block++) {
        words lowest = ~(words)0;
        for (const long stop = i + size; i < stop; i += ALONG)
            lowest = LOWER(t, lowest, ranks_at(t, i));
        bound = HIGHER(t, bound, lowest);
    }
    return JOIN_COMPONENTS(bound, HIGHER, t).s0;
}

/* Passes over whole vectors that are beyond the bound. */
INLINE long skip(const task *t, threshold bar, long i, long stop) {
    if (i % ALONG != 0) return i;
    for (; i + ALONG <= stop; i += ALONG) {
        words ranks = ranks_at(t, i);
        if (JOIN_COMPONENTS(ranks, LOWER, t).s0 <= bar.bound) break;
    }
    return i;
}
#endif

/* Local memory: a counter for each digit, then what narrow() tells the whole work-group. */
INLINE local uint *counters(const task *t) { return (local uint *)after_spine(t); }
enum { CHOSEN_DIGIT = SELECT_RADIX, CHOSEN_TIES, CHOSEN_COUNT };

INLINE void count_next_digits(const task *t, threshold bar) {
    const int span = t->frame.grid.span;
    for (int digit = t->slot; digit < SELECT_RADIX; digit += span) counters(t)[digit] = 0;
    meet_slots();
    for (long i = t->begin + t->slot; (i = skip(t, bar, i, t->end)) < t->end; i += span) {
        const ulong digits = rank_at(t, i) >> (bar.shift - SELECT_BITS);
        if (digits >> SELECT_BITS != bar.prefix) continue;
        local uint *counter = counters(t) + (digits & (SELECT_RADIX - 1));
        if (span == 1) {
            ++*counter;
        } else {
            atomic_inc(counter);
        }
    }
    meet_slots();
}

/* Adds a digit to the threshold. Returns whether another could still tell its ties apart. */
INLINE bool narrow(const task *t, threshold *bar) {
    count_next_digits(t, *bar);
    local uint *counts = counters(t);
    long from = 0, to = SELECT_RADIX;
    take_slice(t, &from, &to);
    partial own = 0, total;
    for (int digit = from; digit < to; digit++) own += counts[digit];
    uint before = group_scan(t, own, &total);
    for (int digit = from; digit < to && before < bar->ties; before += counts[digit++]) {
        if (before + counts[digit] < bar->ties) continue;
        counts[CHOSEN_DIGIT] = digit;
        counts[CHOSEN_TIES] = bar->ties - before;
        counts[CHOSEN_COUNT] = counts[digit];
    }
    meet_slots();
    bar->prefix = bar->prefix << SELECT_BITS | counts[CHOSEN_DIGIT];
    bar->shift -= SELECT_BITS;
    bar->ties = counts[CHOSEN_TIES];
    return (bar->ties < counts[CHOSEN_COUNT]) & (bar->shift > 0);
}

/* One scan counts both those below the threshold and its ties. */
#define BELOW 1UL
#define TIE (1UL << 32)

INLINE partial standing(const task *t, threshold bar, long i) {
    const ulong prefix = rank_at(t, i) >> bar.shift;
    return prefix < bar.prefix ? BELOW : prefix == bar.prefix ? TIE : 0;
}

/* Stores what is kept of a range, given the standings before it, and gives those through it. */
INLINE partial keep_range(const task *t, threshold bar, partial before, long from, long to) {
    for (long i = from; (i = skip(t, bar, i, to)) < to; i++) {
        const partial own = standing(t, bar, i);
        if (own == 0) continue;
        const uint below = before, ties = before / TIE;
        if (own == BELOW || ties < bar.ties) {
            const long place = t->chunk * t->params.k + below + min(ties, bar.ties);
            store_bits(t->output, place, load_bits(t->input, i));
            store_bits(t->side_output, place, bits_or_position(t->side_input, i));
        }
        before += own;
    }
    return before;
}

kernel void keep_best(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    threshold bar = {0, 8 * t.input.format.size, min(t.params.k, t.end - t.begin), find_bound(&t)};
#pragma unroll 1
    while (narrow(&t, &bar)) continue;

#if ALONE
    keep_range(&t, bar, 0, t.begin, t.end);
#else
    partial carry = 0;
    long start = t.begin;
    do {
        const long from = start + t.slot * t.frame.grid.items;
        const long to = min(from + t.frame.grid.items, t.end);
        partial own = 0, total;
#pragma unroll 1
        for (long i = from; i < to; i++) own += standing(&t, bar, i);
        keep_range(&t, bar, carry + group_scan(&t, own, &total), from, to);
        carry += total;
        meet_slots();
        start += tile_length(&t);
    } while (start < t.end);
#endif
}

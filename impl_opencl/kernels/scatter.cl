/* scatter: updates post claims on cells in scratch, with atomics, and then each cell settles its
 * claim against its old value. So an element of any size is written once, whole, by one work-item,
 * and a sum of 16-bit floats is rounded once.
 *
 * A claim is a sum, or else the position of the update that wins, plus one. No claim is all zeros.
 * The side input is the updates, and the side output the claims. */
#include "params/indexed.h"
typedef scatter_params params;
#include "blocks/order.cl"

INLINE long update_offset(const task *t, long i, long position) {
    return i * t->side_input.step + position * t->params.update_stride;
}

#if SUMS && defined(REAL_BYTES)
#include "blocks/number.cl"
typedef real claim;

#if REAL_BYTES == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong claim_bits;
#define AS_BITS as_ulong
#define COMPARE_AND_SWAP atom_cmpxchg
#else
typedef uint claim_bits;
#define AS_BITS as_uint
#define COMPARE_AND_SWAP atomic_cmpxchg
#endif

INLINE claim claim_of(const task *t, long i, long position) {
    return real_at(t->side_input, update_offset(t, i, position));
}

INLINE claim merge(const task *t, long i, claim a, claim b) { return a + b; }

INLINE void post(const task *t, long i, long cell, claim own) {
    global claim_bits *sum = (global claim_bits *)t->side_output.start + cell;
    for (claim_bits seen = 0, expected = 1; seen != expected;) {
        expected = seen;
        seen = COMPARE_AND_SWAP(sum, expected, AS_BITS(real_from_bits(expected) + own));
    }
}

INLINE void settle(const task *t, long i, ulong sum) {
    store_number(t->output, i, load_number(t->input, i) + real_from_bits(sum));
}
#elif SUMS
typedef ulong claim;

INLINE claim claim_of(const task *t, long i, long position) {
    return bits_at(t->side_input, update_offset(t, i, position));
}

INLINE claim merge(const task *t, long i, claim a, claim b) { return a + b; }

/* 64 bits are added as two halves. Whoever wraps the lower half passes the carry on. */
INLINE void post(const task *t, long i, long cell, claim own) {
    const bool wide = t->side_output.format.size == 8;
    global uint *halves = (global uint *)t->side_output.start + (cell << wide);
    const uint low = own, sum = atomic_add(halves, low) + low, high = (own >> 32) + (sum < low);
    if (wide && high != 0) atomic_add(halves + 1, high);
}

INLINE void settle(const task *t, long i, ulong sum) {
    store_bits(t->output, i, load_bits(t->input, i) + sum);
}
#else
typedef uint claim;

INLINE claim claim_of(const task *t, long i, long position) { return position + 1; }

INLINE ulong rank_of_claim(const task *t, long i, claim own) {
    const ulong bits = bits_at(t->side_input, update_offset(t, i, own - 1));
    return rank_of(t->side_input.format, t->params.order, bits);
}

INLINE claim merge(const task *t, long i, claim a, claim b) {
    return !t->params.any_wins && rank_of_claim(t, i, b) < rank_of_claim(t, i, a) ? b : a;
}

INLINE void post(const task *t, long i, long cell, claim own) {
    global claim *winner = (global claim *)t->side_output.start + cell;
    for (claim expected = 0;;) {
        const claim seen = atomic_cmpxchg(winner, expected, own);
        if (seen == expected || merge(t, i, seen, own) == seen) return;
        expected = seen;
    }
}

INLINE void settle(const task *t, long i, claim winner) {
    if (t->params.any_wins ||
        rank_of_claim(t, i, winner) <
            rank_of(t->input.format, t->params.order, load_bits(t->input, i))) {
        move_at(t->output, i * t->output.step, t->side_input, update_offset(t, i, winner - 1));
    } else {
        move_element(t->output, i, t->input, i);
    }
}
#endif

/* The input is the indices. A work-item merges the claims that it makes on one cell in a row, so
 * indices that all collide cost it one atomic. */
kernel void post_claims(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const long first_position = locate(t.params.positions, t.line);
    const long stop = own_end(&t), span = t.frame.grid.span;
    long i = t.begin + t.slot;
    while (i < stop) {
        const long first = i, index = load_bits(t.input, i);
        claim own = claim_of(&t, i, first_position + i * t.params.position_step);
        for (i += span; t.params.position_step != 0 && i < stop && load_bits(t.input, i) == index;
             i += span) {
            own = merge(&t, first, own, claim_of(&t, i, i));
        }
        post(&t, first, first * t.side_output.step + index * t.params.cell_stride, own);
    }
}

/* The input is the values. */
kernel void settle_claims(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    HOT_LOOP
    for (long i = t.begin + t.slot; i < own_end(&t); i += t.frame.grid.span) {
        const ulong claimed = load_bits(t.side_output, i);
        if (claimed == 0) {
            move_element(t.output, i, t.input, i);
        } else {
            settle(&t, i, claimed);
        }
    }
}

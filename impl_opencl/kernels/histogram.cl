/* histogram: each work-group counts its chunk in local memory, then adds what it found to the
 * output. Neighbouring samples use different copies of the counters, so a crowded bin does not
 * make them queue. Bytes are counted by value, and only the 256 values are put in bins. Where bins
 * outnumber samples or overflow local memory, samples go straight to the output. */
#include "params/histogram.h"
typedef histogram_params params;
#include "blocks/task.cl"

/* bin_at() gives the bin of the sample at an offset, or `bins` if it is not counted. */
#ifdef REAL_BYTES
#include "blocks/reals.cl"

INLINE bool counts_by_value(const task *t) { return false; }
INLINE long bin_of_bits(const task *t, ulong bits) { return 0; }

INLINE words bins_of(const task *t, reals x) {
    const real_bins b = t->params.real;
    const real lowest = real_from_bits(b.min), highest = real_from_bits(b.max);
    const real shrink = real_from_bits(b.shrink);
    const reals raised = x > lowest ? x : lowest, inside = raised < highest ? raised : highest;
    const reals place = (inside * shrink - lowest * shrink) * real_from_bits(b.scale);
#if WIDTH == 1
    const words bin = (long)place;
#else
    const words bin = TO_WORDS(WIDE(convert_int)(place)); /* these bins fit in local memory */
#endif
    const words none = (word)t->params.bins;
    const mask in_range = t->params.open ? x == inside && x != highest : x == inside;
    return (t->params.clamps ? x == x : in_range) ? (bin < none ? bin : none - 1) : none;
}

#if ALONG == 1
INLINE long bin_at(const task *t, long offset) { return bins_of(t, real_at(t->input, offset)); }
#endif
#else
INLINE bool counts_by_value(const task *t) { return t->input.format.size == 1; }

/* Exact, with no division: the fixed-point numbers are long enough never to cross a bin's edge. */
INLINE long bin_of_bits(const task *t, ulong bits) {
    const integer_bins b = t->params.integer;
    const ulong sample = bits ^ t->input.format.sign, distance = sample - b.lowest;
    if (sample < b.lowest) return t->params.clamps ? 0 : t->params.bins;
    if (sample > b.highest) return t->params.bins - t->params.clamps;
    ulong carry = 0;
#pragma unroll
    for (int word = 0; word < MAX_FRACTION_WORDS; word++) {
        if (word < b.fraction_words) {
            const ulong product = distance * b.slope.fraction[word], sum = product + carry;
            carry = mul_hi(distance, b.slope.fraction[word]) + (sum < product) +
                    (sum + b.intercept.fraction[word] < sum);
        }
    }
    return min((long)(distance * b.slope.whole + b.intercept.whole + carry), t->params.bins - 1);
}

INLINE long bin_at(const task *t, long offset) { return bin_of_bits(t, bits_at(t->input, offset)); }
#endif

INLINE void add_to_bin(const task *t, long bin, uint count) {
    if (bin < t->params.bins) atomic_add((global uint *)t->output.start + bin, count);
}

#if ALONG > 1
/* Bins are found a vector at a time, and only the increments are left to do one by one. */
INLINE void count_vector(const task *t, local uint *counters, long i, int count) {
    const word copies = t->params.copies;
    const words bins = bins_of(t, load_reals(t->input, i, count));
    word entries[WIDTH];
    STORE_COMPONENTS(bins * copies + ((words)COMPONENTS & (copies - 1)), entries);
    for (int k = 0; k < count; k++) counters[entries[k]]++;
}

INLINE void count_chunk(const task *t, local uint *counters) {
    long i = t->begin;
    for (; i + ALONG <= t->end; i += ALONG) count_vector(t, counters, i, ALONG);
    if (i < t->end) count_vector(t, counters, i, t->end - i);
}
#else
INLINE void count_chunk(const task *t, local uint *counters) {
    const int span = t->frame.grid.span, copies = t->params.copies;
    for (long i = t->begin + t->slot; i < t->end; i += span) {
        const long offset = locate(t->params.samples, i);
        const long entry = counts_by_value(t) ? t->input.start[offset] : bin_at(t, offset);
        local uint *counter = counters + entry * copies + (i & (copies - 1));
        if (span == 1) {
            ++*counter;
        } else {
            atomic_inc(counter);
        }
    }
}

kernel void count_globally(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    for (long i = t.begin + t.slot; i < own_end(&t); i += t.frame.grid.span) {
        add_to_bin(&t, bin_at(&t, locate(t.params.samples, i)), 1);
    }
}
#endif

kernel void count_locally(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const int span = t.frame.grid.span, entries = t.params.entries, copies = t.params.copies;
    local uint *counters = (local uint *)t.shared;
    for (int i = t.slot; i < entries * copies; i += span) counters[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    count_chunk(&t, counters);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int entry = t.slot; entry < entries; entry += span) {
        uint count = 0;
#pragma unroll 1
        for (int copy = 0; copy < copies; copy++) count += counters[entry * copies + copy];
        if (count != 0) add_to_bin(&t, counts_by_value(&t) ? bin_of_bits(&t, entry) : entry, count);
    }
}

/* arg_reduce: a reduction of (rank, index) pairs to the lowest. Ties go to the lower index, which
 * makes the join commute, so the elements can be read in whatever order memory likes. Nothing
 * branches on the data. */
#include "params/order.h"
typedef ranking_params params;
#include "blocks/order.cl"

typedef WIDE(PASTE(u, SIGNED_INDEX)) indices;
#define FOR_INDICES WIDE(PASTE(convert_, SIGNED_INDEX))

typedef struct {
    words rank;
    indices index;
} partial;

/* If no element has a lower rank than this, all tie, and the first is the answer. */
INLINE partial identity(const task *t) { return (partial){~(words)0, (indices)0}; }
INLINE bool commutes(const task *t) { return true; }

INLINE partial join(const task *t, partial a, partial b) {
    const indices index = FOR_INDICES(b.rank < a.rank) != 0 ? b.index : a.index;
    return (partial){LOWER(t, a.rank, b.rank),
                     FOR_INDICES(a.rank == b.rank) != 0 ? LOWER(t, a.index, b.index) : index};
}

INLINE partial append(const task *t, partial a, partial later) {
    const words rank = LOWER(t, a.rank, later.rank);
    return (partial){rank, FOR_INDICES(rank == a.rank) != 0 ? a.index : later.index};
}
#define APPEND append

INLINE partial join_components(const task *t, partial x) {
    words rank = x.rank;
    rank = JOIN_COMPONENTS(rank, LOWER, t);
    indices index = FOR_INDICES(rank == x.rank) != 0 ? x.index : ~(indices)0;
    return (partial){rank, JOIN_COMPONENTS(index, LOWER, t)};
}

/* What pads a vector repeats its last element at a higher index, and so never wins. */
INLINE partial element(const task *t, long i, long stop) {
    const words bits = load_words(t->input, i, filled(t, i, stop));
    indices index = (PASTE(u, SIGNED_INDEX))i;
#if ALONG > 1
    index += (indices)COMPONENTS;
#endif
    return (partial){rank_of(t->input.format, t->params.order, bits), index};
}

INLINE void finish(const task *t, partial best) {
    PASTE(u, SIGNED_INDEX) found[WIDTH];
    STORE_COMPONENTS(best.index, found);
    for (int line = 0; line < own_lines(t); line++) {
        const long from = line * t->input.pitch + found[line] * t->input.step;
        move_at(t->output, line * t->output.pitch, t->input, from);
        set_bits_at(t->side_output, line * t->side_output.pitch, found[line]);
    }
}

#include "blocks/reduce_passes.cl"

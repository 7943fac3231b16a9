/* Partial results of a fold that starts afresh with each run of keys, and its first pass.
 * The runs have been marked already, by runs.cl. */
#include "segmented.cl"

INLINE partial seeded(const task *t) { return pair(seed(t), 0); }

/* The head bits of the ALONG elements from `i` on. */
INLINE uint heads_at(const task *t, long i) {
    const uint byte = t->scratch[t->params.heads + (i >> 3)];
    return ALONG == 8 ? byte : byte >> (i & 7) & 1;
}

INLINE partial lift(const task *t, long i, acc value) {
    const bool head = heads_at(t, i);
    return pair(head ? combine(t, seed(t), value) : value, head);
}

#include "fold.cl"

/* Only a chunk's last run reaches the next chunk, so with short runs this reads almost nothing. */
kernel void total_chunks(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    global const run_mark *mark = (global const run_mark *)(t.scratch + t.params.marks) + t.chunk;
    const acc tail = fold_chunk(&t, max(t.begin, mark->last_head)).value;
    if (t.active && t.slot == 0) {
        const acc value = mark->heads != 0 ? combine(&t, seed(&t), tail) : tail;
        totals(&t)[t.chunk] = pair(value, mark->heads);
    }
}

/* Partial results of a fold that starts afresh with each run of keys, and its first pass.
 * The runs have been marked already, by runs.cl. */
#include "accumulator.cl"

/* The value of the last run so far, and how many runs have started. */
DEFINE_PAIR(heads)

INLINE partial identity(const task *t) { return pair(acc_from_bits(t->params.identity), 0); }
INLINE partial seeded(const task *t) { return pair(seed(t), 0); }
INLINE partial element(const task *t, long i) { return pair(load_input(t, i), 0); }

INLINE partial join(const task *t, partial a, partial b) {
    return pair(b.heads != 0 ? b.value : combine(t, a.value, b.value), a.heads + b.heads);
}

INLINE uint head_byte(const task *t, long i) { return t->scratch[t->params.heads + (i >> 3)]; }
INLINE bool is_head(const task *t, long i) { return head_byte(t, i) >> (i & 7) & 1; }

INLINE partial lift(const task *t, long i, acc value) {
    const bool head = is_head(t, i);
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

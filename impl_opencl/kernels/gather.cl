/* gather: one pass along the output's memory, so stores coalesce whatever the axis, and so do loads
 * where whole slices are taken. The side input is the indices, repeated to the output's shape. */
#include "params/indexed.h"
typedef gather_params params;
#include "blocks/task.cl"

INLINE void take(const task *t, long i, long index) {
    move_at(t->output, i * t->output.step, t->input,
            i * t->input.step + index * t->params.value_stride);
}

kernel void gather(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const long first = t.begin + t.slot, stop = own_end(&t), span = t.frame.grid.span;
    if (t.side_input.step == 0) {
        /* One index serves the line, which makes this a plain copy. */
        const long index = load_bits(t.side_input, 0);
        HOT_LOOP
        for (long i = first; i < stop; i += span) take(&t, i, index);
    } else {
        HOT_LOOP
        for (long i = first; i < stop; i += span) take(&t, i, load_bits(t.side_input, i));
    }
}

/* copy: 16 bytes at a time, on every compute unit. A CPU driver's own copy uses only one. */
typedef long params;
#include "blocks/task.cl"

kernel void copy(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    global const uint4 *restrict from = (global const uint4 *)t.input.start;
    global uint4 *restrict to = (global uint4 *)t.output.start;
    for (long i = t.begin + t.slot; i < t.end; i += t.frame.grid.span) to[i] = from[i];
}

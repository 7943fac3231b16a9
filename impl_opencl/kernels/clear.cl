/* Sets an output to zero. The driver's own fill would do, but Oclgrind loses track of which bytes
 * it has set, and then reports every use of them. */
typedef long params;
#include "blocks/task.cl"

kernel void clear(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    for (long i = t.begin + t.slot; i < t.end; i += t.frame.grid.span) set_bits_at(t.output, i, 0);
}

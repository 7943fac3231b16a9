#include "task.h"

extern const char clear_source[];

void clear_elements(task *t, operand elements, i64 count) {
    const i64 no_params = 0;
    if (count == 0) return;
    task clearing = subtask(t);
    use_program(&clearing, clear_source, 0, &no_params, sizeof no_params);
    clearing.grid = single_line(&t->tuning, count);
    clearing.output = elements;
    launch(&clearing, "clear", 0);
    t->status = clearing.status;
}

void clear_output(task *t, const DLTensor *output) {
    clear_elements(t, each_element(output), seam_element_count(output));
}

#include "task.h"

extern const char clear_source[];

void clear_output(task *t, const DLTensor *output) {
    const i64 count = seam_element_count(output), no_params = 0;
    if (count == 0) return;
    task clearing = subtask(t);
    use_program(&clearing, clear_source, 0, &no_params, sizeof no_params);
    clearing.grid = single_line(&t->tuning, count);
    clearing.output = each_element(output);
    launch(&clearing, "clear", 0);
    t->status = clearing.status;
}

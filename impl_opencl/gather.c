#include "kernels/params/indexed.h"
#include "strided.h"
#include "task.h"

extern const char gather_source[];

void run_gather(task *t, const seam_call *call) {
    const int axis = (int)seam_int(call, "axis");
    const strided values = strided_of(&call->inputs[0]), out = strided_of(&call->outputs[0]);
    if (count_of(out) == 0) return;
    const gather_params params = {values.strides[axis] * format_of(&call->inputs[0]).parts};
    use_program(t, gather_source, count_of(out), &params, sizeof params);

    const int inner = inner_axis(out);
    t->grid = make_grid(&t->tuning, strided_request(out, inner));
    t->input = strided_lines(broadcast(first_slice(values, axis), out), inner);
    t->side_input = strided_lines(broadcast(indices_of(call, axis), out), inner);
    t->output = strided_lines(out, inner);
    launch(t, "gather", 0);
}
